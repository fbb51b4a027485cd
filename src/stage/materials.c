#include "base/hash.h"
#include "stage/building.h"

#define CLEAR_ROUGHNESS 0.045  // the least that the formulas tell from a mirror

static void store_float(float *stored, const double *value) { *stored = (float)*value; }
static void store_vec2(float (*stored)[2], const double (*value)[2]) {
  for (int i = 0; i < 2; i++) (*stored)[i] = (float)(*value)[i];
}
static void store_vec3(float (*stored)[3], const Vec3 *value) { v3_store(*value, *stored); }
#define STORE_VALUE(constant, glsl_type, name, ...) store_##glsl_type(&row->name, &material->name);

static void fill_row(MaterialRow *row, const Material *material) { MATERIAL_VALUES(STORE_VALUE) }

static bool has_fault(const Settings *settings, const char *name) {
  return g_strcmp0(settings_fault(settings), name) == 0;
}

// Three of the classic faults are mistakes in this count.
static int count_decodes(const Settings *settings, bool is_color) {
  if (!is_color) return has_fault(settings, "decode_data");
  if (has_fault(settings, "double_decode")) return 2;
  return settings->encoding != ENCODING_NONE && !has_fault(settings, "no_decode");
}

// `signs` mirror the directions that the map holds, as a negative uv_scale mirrors the map itself.
static void set_transform(StageMap *resolved, const Map *map, const double signs[2], double green_sign) {
  double c = cos(radians(map->rotation)), s = sin(radians(map->rotation));
  v3_store(v3(c * map->scale[0], -s * map->scale[1], map->offset[0]), resolved->uv_rows[0]);
  v3_store(v3(s * map->scale[0], c * map->scale[1], map->offset[1]), resolved->uv_rows[1]);
  double u = copysign(1, map->scale[0] * signs[0]), v = copysign(1, map->scale[1] * signs[1]);
  const double turn[2][2] = {{u * c, u * s * green_sign}, {-v * s, v * c * green_sign}};
  for (int i = 0; i < 4; i++) resolved->tangent_turn[i / 2][i % 2] = (float)turn[i / 2][i % 2];
  resolved->is_transformed = map->scale[0] != 1 || map->scale[1] != 1 || map->offset[0] != 0 ||
                             map->offset[1] != 0 || map->rotation != 0 || map->uv_set || u < 0 || v < 0 ||
                             green_sign < 0;
}

static StageMap *resolve_map(Stage *stage, const Map *map, bool is_color, const double signs[2],
                             double green_sign) {
  StageMap *resolved = stage_array(stage, 1, sizeof *resolved);
  *resolved = (StageMap){.image = stage_keep(stage, map->file),
                         .is_color = is_color,
                         .decodes = map->file->format == PIXELS_F32 ? 0 : count_decodes(stage->settings, is_color),
                         .wrap = {(Wrap)map->wrap, (Wrap)map->wrap_v},
                         .filter = (Filter)map->filter,
                         .min_filter = (MinFilter)map->min_filter,
                         .max_anisotropy = (float)map->max_anisotropy,
                         .compress = map->compress,
                         .uv_set = map->uv_set};
  set_transform(resolved, map, signs, green_sign);
  return resolved;
}

static void resolve_maps(Stage *stage, const Material *material, StageMaterial *resolved) {
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) {
    const Map *map = material->maps[role];
    if (!map || (role == MAP_OCCLUSION && stage->is_indirect)) continue;
    bool flips = material->normal_flip_y && (role == MAP_NORMAL || role == MAP_CLEARCOAT_NORMAL);
    StageMap *own = resolve_map(stage, map, map_role_is_color(role), material->uv_scale, flips ? -1 : 1);
    // A mask with a cutoff of 0 keeps every texel, so even those without alpha need their colours.
    bool hides_texels =
        material->alpha == ALPHA_BLEND || (material->alpha == ALPHA_MASK && material->alpha_cutoff > 0);
    own->premultiplies = role == MAP_DIFFUSE && hides_texels && image_has_alpha(map->file);
    own->grey_as_alpha = map_role_channel(role) == CHANNEL_alpha && !image_has_alpha(map->file);
    resolved->maps[role] = own;
    resolved->map_roles |= 1U << role;
  }
}

const StageMap *stage_sampler_map(Stage *stage, Image *image, bool is_color) {
  const Map plain = {.file = image, .max_anisotropy = 1, .scale = {1, 1}};
  StageMap *map = resolve_map(stage, &plain, is_color, plain.scale, 1);
  map->bottom_row_first = true;
  return map;
}

// Its row becomes that of the built-in material that is most like it.
static bool resolve_shader(Building *building, const Material *material, StageMaterial *resolved) {
  Stage *stage = building->stage;
  if (!stage_keep(stage, resolved->shader)) return true;
  resolved->given_row = memcpy(stage_array(stage, 1, sizeof resolved->row), &resolved->row, sizeof resolved->row);
  if (!stage_resolve_shader(building, resolved->shader, material->uniforms, &resolved->values))
    return error_at(building->error, material->thing.file, material->thing.line);
  stage_survey_shader(stage, resolved);
  return true;
}

Interpolation stage_interpolation(const Settings *settings, const Material *material) {
  bool is_overridden = material->shading != SHADING_UNLIT && thing_has(&settings->thing, SETTINGS_INTERPOLATION);
  return (Interpolation)(is_overridden ? settings->interpolation : material->interpolation);
}

static void resolve_shading(const Settings *settings, const Material *m, StageMaterial *resolved) {
  bool lit = m->shading != SHADING_UNLIT;
  resolved->shading =
      (Shading)(lit && thing_has(&settings->thing, SETTINGS_SHADING) ? settings->shading : m->shading);
  resolved->shader = m->shader;
  bool has_own = shader_has_shade(m->shader);
  resolved->features = resolved->shading == SHADING_PBR || has_own ? material_features(m) : 0;
  if (has_own) resolved->features &= ~FEATURE_SUBSURFACE;  // no light of its own goes under the surface
}

static void resolve_switches(const Stage *stage, const Material *m, StageMaterial *resolved) {
  resolved->interpolation = stage_interpolation(stage->settings, m);
  resolved->alpha = (AlphaMode)m->alpha;
  resolved->double_sided = m->double_sided;
  bool is_clear_sheet = resolved->features & FEATURE_THIN && resolved->row.roughness <= (float)CLEAR_ROUGHNESS;
  resolved->is_traced_glass = stage->is_indirect && resolved->features & FEATURE_TRANSMISSION && !is_clear_sheet;
  resolved->has_traced_subsurface =
      stage->is_indirect &&
      (resolved->features & (FEATURE_SUBSURFACE | FEATURE_TRANSMISSION)) == FEATURE_SUBSURFACE;
  resolved->has_traced_sheen = stage->is_indirect && !shader_has_shade(m->shader) &&
                               (resolved->features & (FEATURE_SHEEN | FEATURE_CLEARCOAT)) == FEATURE_SHEEN;
  resolved->reflects = shader_has_shade(m->shader)
                           ? own_lobes_have_highlight(&resolved->own_lobes)
                           : resolved->shading >= (stage->is_indirect ? SHADING_PHONG : SHADING_COOK_TORRANCE);
  resolved->specular_follows =
      !thing_has(&m->thing, MATERIAL_SPECULAR) && !m->maps[MAP_SPECULAR] && m->metallic > 0;
  resolved->blends = material_blends(m);
  resolved->has_cutouts = material_has_cutouts(m);
  resolved->needs_tangents = m->maps[MAP_NORMAL] || m->maps[MAP_HEIGHT] || m->maps[MAP_CLEARCOAT_NORMAL] ||
                             (m->shader && m->shader->reads_tangents) || resolved->features & FEATURE_ANISOTROPY;
}

// Some switches follow from fields that only shading reads, and yet decide what is seen.
static FieldKeys keys_of(const Stage *stage, const Material *material, const StageMaterial *resolved) {
  FieldKeys keys = thing_keys(&material->thing);
  const Shader *shader = resolved->shader;
  if (shader)
    keys.shading = hash_bytes(hash_word(keys.shading, resolved->values.key), &stage->time,
                              shader->reads_time ? sizeof stage->time : 0);
  if (shader && (shader->discards || shader_sets(shader, MATERIAL_OPACITY))) keys.visibility = keys.shading;
  const unsigned seen[] = {resolved->blends,
                           material->opacity == 0,
                           resolved->needs_tangents,
                           resolved->interpolation,
                           resolved->features & FEATURE_TRANSMISSION,
                           resolved->is_traced_glass};
  const unsigned shaded[] = {resolved->shading, resolved->specular_follows};
  keys.visibility = hash_bytes(keys.visibility, seen, sizeof seen);
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++)
    if (resolved->maps[role]) keys.visibility = hash_word(keys.visibility, (uint64_t)resolved->maps[role]->decodes);
  keys.finish = keys.shading = hash_bytes(hash_word(keys.shading, keys.visibility), shaded, sizeof shaded);
  return keys;
}

bool stage_resolve_material(Building *building, const Material *material, StageMaterial *resolved) {
  Stage *stage = building->stage;
  fill_row(&resolved->row, material);
  resolve_shading(stage->settings, material, resolved);
  if (!resolve_shader(building, material, resolved)) return false;
  resolve_switches(stage, material, resolved);
  resolve_maps(stage, material, resolved);
  resolved->name = material->name ? arena_string(&stage->arena, material->name) : NULL;
  resolved->file = material->thing.file ? arena_string(&stage->arena, material->thing.file) : NULL;
  resolved->line = material->thing.line;
  resolved->keys = keys_of(stage, material, resolved);
  return true;
}
