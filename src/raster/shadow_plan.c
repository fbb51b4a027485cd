#include "raster/shadow_plan.h"

#include "raster/material_program.h"
#include "raster/shadow_face.h"
#include "raster/view_volume.h"

enum {
  MOST_LEVELS = 4,
  MOST_SOFT_LEVELS = 3,
  BORDER_TEXELS = 6,
  FEWEST_SLICES = 4,
  MOST_LAYERS = 128,
  BUDGET_BYTES = 1 << 30
};

// Of all the shadows that reach into `within`, cut to it.
static Bounds shaded_region(const Face *face, Bounds within) {
  Bounds region = bounds_empty();
  for (guint i = 0; i < face->stage->object_count; i++)
    region = bounds_union(region, overlap(face->shadows[i], within));
  return region;
}

// How far the light through the region's middle travels before it leaves the bounds; -∞ if it misses them.
static double depth_through(const Face *face, Bounds region, Bounds bounds) {
  Vec3 middle = bounds_centre(region), start = affine_point(&face->map.frame, v3(middle.x, middle.y, 0)),
       way = face->map.frame.axis[2];
  double enters = -INFINITY, leaves = INFINITY;
  for (int i = 0; i < 3; i++) {
    double a = (bounds.min.at[i] - start.at[i]) / (way.at[i] + 1e-300),
           b = (bounds.max.at[i] - start.at[i]) / (way.at[i] + 1e-300);
    enters = greater(enters, lesser(a, b));
    leaves = lesser(leaves, greater(a, b));
  }
  return enters <= leaves ? leaves : -INFINITY;
}

// A distant light's blur grows with the throw to the farthest receiver, which on a large floor is not its far
// corner.
static double widest_blur(const Face *face, Bounds region) {
  const Stage *stage = face->stage;
  // A wider margin would cost more sharpness than it is worth: that of a finer level, or that of the contacts.
  double most = (face->map.level ? 0.2 : shadow_source_is_coarse(face->source) ? 2 : 16) * breadth(region);
  double softness = face->source->softness, farthest = region.max.z;
  if (face->source->taps <= SHARP_TAPS) return 0;
  if (face->map.perspective) return lesser(lesser(softness / region.min.z, 2 * face->source->angle), most);
  for (guint i = 0; i < stage->object_count; i++) {
    if (bounds_is_empty(overlap(face->footprints[i], region))) continue;
    bool is_large = breadth(face->footprints[i]) > 4 * breadth(region);
    farthest = greater(farthest, is_large ? depth_through(face, region, stage->objects[i].bounds) + breadth(region)
                                          : face->footprints[i].max.z);
  }
  return lesser(softness * (farthest - region.min.z), most);
}

static Bounds window_around(Bounds region, double blur, int texels) {
  Vec3 centre = bounds_centre(region), size = bounds_size(region);
  for (int i = 0; i < 2; i++) {
    double half = (greater(size.at[i], greater(breadth(region) / 8, 1e-20)) / 2 + blur) * texels /
                  (texels - 2 * BORDER_TEXELS);
    region.min.at[i] = centre.at[i] - half;
    region.max.at[i] = centre.at[i] + half;
  }
  return region;
}

// Casters nearer than the window are clamped onto its front, so they still block.
static void add_level(Face *face, Bounds region) {
  ShadowMap map = face->map;
  map.finer = map.row;
  map.blur = widest_blur(face, region);
  map.window = window_around(region, map.blur, map.side);
  for (CasterKind kind = 0; kind < CASTER_KIND_COUNT; kind++)
    map.casters[kind] = g_array_new(false, false, sizeof(Item));
  double near = INFINITY, far = -INFINITY;
  for (guint i = 0; i < face->stage->object_count; i++) {
    if (bounds_is_empty(face->shadows[i]) || bounds_is_empty(overlap(face->footprints[i], map.window))) continue;
    g_array_append_vals(map.casters[face_caster_kind(face, &face->stage->objects[i])], &(Item){.object = i}, 1);
    near = lesser(near, face->shadows[i].min.z);
    far = greater(far, face->shadows[i].max.z);
  }
  far = lesser(far, region.max.z);
  if (near > far) near = far = region.max.z;
  if (!map.perspective) near = greater(near, far - 1e3 * breadth(map.window));
  double slack = map.perspective ? 0.01 * far : 0.01 * greater(far - near, breadth(map.window));
  map.window.min.z = map.perspective ? greater(0.99 * near, far * 1e-3) : near - slack;
  map.window.max.z = far + slack;
  if (map.level) g_array_index(face->plan->maps, ShadowMap, face->plan->maps->len - 1).finer = map.row;
  g_array_append_val(face->plan->maps, map);
  face->map.level++;
}

static Bounds view_footprint(const Face *face, double near, double far) {
  Vec3 points[MOST_VOLUME_POINTS];
  int count =
      bounds_is_empty(face->seen) ? 0 : view_volume_corners(&face->stage->viewpoint, near, far, face->seen, points);
  return face_footprint(face, points, count, far * 1e-6);
}

static bool has_room(const Face *face, int level) {
  int levels = shadow_source_is_coarse(face->source) ? MOST_SOFT_LEVELS : MOST_LEVELS;
  return level < levels && face->plan->row_count < MOST_SHADOW_MAPS && face->plan->spare_layers >= 1;
}

// A coarse source's maps are half as wide, so four share a layer.
static double layers_per_map(const ShadowSource *source) { return shadow_source_is_coarse(source) ? 0.25 : 1; }

// The widest level holds every shadow and ignores the camera, so it stays cached. Where its texels would show as
// larger than pixels, finer levels cover the shadows in ever nearer parts of the view, as cascades do.
static void add_finer_levels(Face *face, Bounds region) {
  const Viewpoint *view = &face->stage->viewpoint;
  double far = face->visible->far, near = greater(face->visible->near, far * 1e-12);
  int slices = view->orthographic ? 1 : MAX(FEWEST_SLICES, (int)ceil(log(far / near) / log(4)));
  double ratio = pow(far / near, 1.0 / slices), coarsest = shadow_source_is_coarse(face->source) ? 6 : 1.5;
  for (int slice = 0; slice < slices && has_room(face, face->map.level); slice++, far /= ratio) {
    Bounds seen = view_footprint(face, near, far), finer = shaded_region(face, overlap(seen, region));
    if (bounds_is_empty(finer)) return;
    finer.max.z = lesser(finer.max.z, greater(seen.max.z, finer.min.z));
    double texel = breadth(region) / face->map.side * (face->map.perspective ? finer.max.z : 1);
    double pixel = 2 * view->half_height / view->height * (view->orthographic ? 1 : far / ratio);
    // The last level is saved for the nearest slice that holds a shadow.
    bool saves_last = !has_room(face, face->map.level + 1) && slice < slices - 1 &&
                      !bounds_is_empty(shaded_region(face, view_footprint(face, near, far / ratio)));
    if (texel < coarsest * pixel || breadth(finer) > 0.6 * breadth(region) || saves_last) continue;
    face->map.row = face->plan->row_count++;
    face->plan->spare_layers -= layers_per_map(face->source);
    add_level(face, finer);
    region = finer;
  }
}

static Affine cube_face(const Affine *cube, int face) {
  int axis = face / 2;
  return (Affine){
      {cube->axis[(axis + 1) % 3], cube->axis[(axis + 2) % 3], v3_scale(cube->axis[axis], face % 2 ? -1 : 1)},
      cube->origin};
}

static void plan_source(Face face, int first_row) {
  const ShadowSource *source = face.source;
  double seen = source->faces == 1 ? tan(radians(greater(source->light->reach, 0.01))) : 1;
  // A lamp's cone starts from its centre, so from a point beside that it looks wider.
  double aside = source->faces == 1 && source->softness > 0 ? 3 * source->angle : 0;
  face.reach = source->faces ? seen * 1.02 + lesser(source->angle, seen / 3) + aside : INFINITY;
  for (int i = 0; i < shadow_source_faces(source); i++) {
    if (i == 5 && source->light->reach <= 90) break;  // it does not shine backwards
    face.map = (ShadowMap){.row = first_row + i,
                           .frame = source->faces == 6 ? cube_face(&source->frame, i) : source->frame,
                           .perspective = source->faces > 0,
                           .side = face.plan->layer_side / (shadow_source_is_coarse(source) ? 2 : 1)};
    face_find_shadows(&face);
    Bounds region = shaded_region(&face, (Bounds){v3_all(-INFINITY), v3_all(INFINITY)});
    if (bounds_is_empty(region)) continue;
    add_level(&face, region);
    add_finer_levels(&face, region);
  }
}

static void map_clear(void *map) {
  for (CasterKind kind = 0; kind < CASTER_KIND_COUNT; kind++) g_array_unref(((ShadowMap *)map)->casters[kind]);
}

// Every face gets its widest map. Finer ones, and larger layers, are for what the budget leaves.
static void share_budget(ShadowPlan *plan, const Stage *stage, const ShadowSources *sources) {
  double layers = 0, texel_bytes = 4;
  for (int i = 0; i < sources->count; i++) {
    plan->first_rows[i] = plan->row_count;
    plan->row_count += shadow_source_faces(&sources->list[i]);
    layers += shadow_source_faces(&sources->list[i]) * layers_per_map(&sources->list[i]);
  }
  for (guint i = 0; i < stage->material_count; i++)
    if (material_is_layered(&stage->materials[i])) texel_bytes = 4 + 8;  // with the tints
  bool is_large = MAX(stage->viewpoint.width, stage->viewpoint.height) > 1600 && plan->row_count <= 32;
  plan->layer_side = is_large && 2 * layers * texel_bytes * 2048 * 2048 <= BUDGET_BYTES ? 2048 : 1024;
  plan->spare_layers =
      lesser(BUDGET_BYTES / texel_bytes / plan->layer_side / plan->layer_side, MOST_LAYERS) - layers;
}

void shadow_plan_make(ShadowPlan *plan, const Stage *stage, const Visible *visible, const ShadowSources *sources) {
  share_budget(plan, stage, sources);
  plan->maps = g_array_new(false, false, sizeof(ShadowMap));
  g_array_set_clear_func(plan->maps, map_clear);
  g_autofree Bounds *footprints = g_new(Bounds, 2 * (size_t)stage->object_count + 1);
  Face face = {.plan = plan,
               .stage = stage,
               .visible = visible,
               .footprints = footprints,
               .shadows = footprints + stage->object_count,
               .seen = bounds_empty()};
  for (guint i = 0; i < visible->items->len; i++) {
    const Item *item = &g_array_index(visible->items, Item, i);
    if (item->in_view) face.seen = bounds_union(face.seen, stage->objects[item->object].bounds);
  }
  for (int i = 0; i < sources->count; i++) {
    face.source = &sources->list[i];
    plan_source(face, plan->first_rows[i]);
  }
}

void shadow_plan_clear(ShadowPlan *plan) { g_clear_pointer(&plan->maps, g_array_unref); }
