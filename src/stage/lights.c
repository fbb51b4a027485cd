#include "base/limits.h"
#include "image/asset.h"
#include "image/color.h"
#include "stage/building.h"

LightRow stage_light_row(const StageLight *light, Vec3 origin) {
  LightRow row = light->row;
  v3_store(light->is_distant ? light->frame.axis[2] : v3_sub(light->frame.origin, origin), row.place);
  return row;
}

static LightShape shape_of(const Light *light) {
  if (light_kind(light) == LIGHT_AREA) return light->shape == AREA_DISC ? LIGHT_SHAPE_DISC : LIGHT_SHAPE_RECTANGLE;
  return light->radius > 0 ? LIGHT_SHAPE_BALL : LIGHT_SHAPE_POINT;
}

static void describe_cone(const Light *light, LightRow *row) {
  row->edge = (float)light->edge;
  row->cos_outer = (float)cos(radians(light->outer));
  // Equal angles give a hard edge.
  row->cone_scale = (float)(1 / greater(cos(radians(light->inner)) - cos(radians(light->outer)), 1e-12));
  if (light->gobo) row->gobo_scale = (float)(1 / greater(tan(radians(light->outer)), 1e-9));
}

static void fill_row(const PlacedLight *placed, LightRow *row) {
  const Light *light = placed->light;
  bool distant = light_is_distant(light);
  row->is_nearby = distant ? 0 : 1;
  row->absorption = (float)light->absorption;
  row->cos_outer = -2;
  row->cone_scale = 2;
  row->shape = (float)shape_of(light);
  row->pattern = -1;
  v3_store(v3_mul(placed->strength, light->diffuse), row->diffuse);
  v3_store(v3_mul(placed->strength, light->specular), row->specular);
  v3_store(v3_mul(placed->strength, light->ambient), row->ambient);
  v3_store(distant ? v3(0, 0, 1) : light->attenuation, row->attenuation);
  v3_store(placed->direction, row->direction);
  v3_store(placed->frame.axis[0], row->right);
  for (int i = 0; i < 2; i++)
    row->half_size[i] = (float)(light_kind(light) == LIGHT_AREA ? light->size[i] / 2 : light->radius);
  if (light->range > 0)
    row->inverse_range_squared =
        (float)(lesser(1 / (light->range * light->range), 1e30) * (light->range_window == WINDOW_GLTF ? -1 : 1));
  if (light_kind(light) == LIGHT_SPOT) describe_cone(light, row);
}

// A gobo's see-through texels pass no light, since its colours are premultiplied.
static Image *make_pattern(const Light *light, const Image *original, Error *error) {
  g_autoptr(Image) stored = image_resolve(original, light->gobo ? IMAGE_AS_COLOR : IMAGE_AS_DATA, error);
  g_autoptr(Image) linear = stored ? image_to_linear(stored, error) : NULL;
  Image *pattern = linear ? image_new(linear->width, linear->height, light->gobo ? 3 : 1, PIXELS_F32, error) : NULL;
  float gain = light->gobo ? 1 : (float)(1 / greater(original->peak_candela, 1e-30));
  for (int y = 0; pattern && y < pattern->height; y++) {
    for (int x = 0; x < pattern->width; x++) {
      float rgba[4];
      image_get(linear, x, y, rgba);
      for (int c = 0; c < 3; c++) rgba[c] = isfinite(rgba[c]) && rgba[c] > 0 ? rgba[c] * gain : 0;
      image_set(pattern, x, y, rgba);
    }
  }
  return pattern;
}

static bool resolve_pattern(Building *building, const Light *light, StageLight *resolved) {
  enum { AS_PATTERN = 'p' };
  const Image *original = light->gobo ? light->gobo : light->file;
  if (!original) return true;
  Image *pattern = derived_find(building->derived, original, AS_PATTERN);
  if (!pattern) {
    pattern = make_pattern(light, original, building->error);
    if (!pattern) return error_at(building->error, light->node.thing.file, light->node.thing.line);
    derived_add(building->derived, original, AS_PATTERN, pattern, resource_unref);
  }
  resolved->pattern = stage_keep(building->stage, pattern);
  return true;
}

static void resolve_light(const PlacedLight *placed, StageLight *resolved) {
  const Light *light = placed->light;
  const Node *parent = light->node.parent;
  const Object *holder = parent && parent->role == NODE_OBJECT ? (const Object *)parent : NULL;
  LightKind kind = light_kind(light);
  resolved->frame = placed->frame;
  resolved->strength = placed->strength;
  resolved->shape = shape_of(light);
  resolved->is_distant = light_is_distant(light);
  resolved->shadows = light_has_shadows(light);
  if (resolved->shadows) resolved->shadow_map = light->shadow_map;
  resolved->range = light->range;
  resolved->reach = kind == LIGHT_SPOT ? light->outer : kind == LIGHT_AREA ? 90 : 180;
  resolved->softness = resolved->shape == LIGHT_SHAPE_POINT ? light->softness : 0;
  resolved->parent_number = holder ? holder->node.thing.number : -1;
  resolved->parent_model_id = holder && holder->file ? holder->id : -1;
  fill_row(placed, &resolved->row);
}

bool stage_resolve_lights(Building *building) {
  Stage *stage = building->stage;
  stage->light_count = building->layout.lights->len;
  stage->lights = stage_array(stage, stage->light_count, sizeof *stage->lights);
  g_autoptr(GHashTable) patterns = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < stage->light_count; i++) {
    const PlacedLight *placed = layout_light(&building->layout, i);
    resolve_light(placed, &stage->lights[i]);
    stage->lights[i].shadows |= stage->is_indirect;
    stage->lights[i].is_sized =
        stage->lights[i].shape != LIGHT_SHAPE_POINT ||
        (stage->is_indirect && stage->lights[i].is_distant && stage->lights[i].softness > 0);
    if (stage->is_indirect) v3_store(v3_all(0), stage->lights[i].row.ambient);
    if (!resolve_pattern(building, placed->light, &stage->lights[i])) return false;
    if (stage->lights[i].pattern) g_hash_table_add(patterns, stage->lights[i].pattern);
    if (g_hash_table_size(patterns) > LIMIT_LIGHT_PATTERNS)
      return fail(building->error, "more different gobos and IES files than the limit of %d",
                  LIMIT_LIGHT_PATTERNS) ||
             error_at(building->error, placed->light->node.thing.file, placed->light->node.thing.line);
  }
  return true;
}
