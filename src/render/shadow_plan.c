#include "render/shadow_plan.h"

#include "render/looks.h"
#include "render/view_volume.h"

enum { MOST_MAPS = 128, MOST_SLABS = 8, BORDER_TEXELS = 6, VIEW_SLICES = 4 };
#define WIDEST_SINGLE_FACE 60.0  // degrees; a wider spot gets a cube

typedef struct Face {
  ShadowPlan *plan;
  const Frame *frame;
  const PlacedLight *light;
  const ShadowSource *source;
  ShadowMap map;       // what its levels share
  double reach;        // how far its plane extends from the middle
  Bounds *footprints;  // of every object
  bool *casts;
  Bounds seen;  // of all that is in view, in the world
} Face;

static Bounds overlap(Bounds a, Bounds b) {
  Bounds both = {v3(greater(a.min.x, b.min.x), greater(a.min.y, b.min.y), a.min.z),
                 v3(lesser(a.max.x, b.max.x), lesser(a.max.y, b.max.y), a.max.z)};
  return bounds_is_empty(both) || bounds_is_empty(b) ? bounds_empty() : both;
}

static double breadth(Bounds b) { return greater(b.max.x - b.min.x, b.max.y - b.min.y); }

// Where the hull of some points falls on the face. Perspective cuts it at `near`.
static Bounds footprint_of(const Face *face, const Vec3 *world_points, int count, double near) {
  Vec3 points[MOST_VOLUME_POINTS];
  Bounds footprint = bounds_empty();
  for (int i = 0; i < count; i++) points[i] = frame_point(&face->map.frame, world_points[i]);
  for (int i = 0; i < count; i++) {
    Vec3 p = points[i];
    if (!face->map.perspective || p.z >= near)
      footprint = bounds_add(footprint, face->map.perspective ? v3(p.x / p.z, p.y / p.z, p.z) : p);
    for (int k = 0; face->map.perspective && p.z < near && k < count; k++) {
      if (points[k].z < near) continue;
      Vec3 cut = v3_lerp(p, points[k], (near - p.z) / (points[k].z - p.z));
      footprint = bounds_add(footprint, v3(cut.x / near, cut.y / near, near));
    }
  }
  return overlap(footprint, (Bounds){v3_all(-face->reach), v3_all(face->reach)});
}

static void corners_of(const PlacedObject *placed, Vec3 corners[8]) {
  for (int i = 0; i < 8; i++)
    corners[i] = affine_point(&placed->world, bounds_corner(placed->object->mesh->bounds, i));
}

static void find_footprints(Face *face) {
  const Layout *layout = frame_layout(face->frame);
  const Light *light = face->light->light;
  for (guint i = 0; i < layout->objects->len; i++) {
    const PlacedObject *placed = layout_object(layout, i);
    Vec3 corners[8];
    corners_of(placed, corners);
    double distance = bounds_distance(placed->bounds, face->light->position),
           size = v3_largest(bounds_size(placed->bounds));
    bool matters = size > 0 && size < 1e30 && !(light->range > 0 && distance > light->range);
    face->footprints[i] =
        matters ? footprint_of(face, corners, 8, greater(distance / (1 + 2 * face->reach), size * 1e-6))
                : bounds_empty();
    face->casts[i] = !bounds_is_empty(face->footprints[i]) && object_blocks_light(placed, light) &&
                     placed->material->opacity > 0;
  }
}

// The outward normal and a point of the slab's broad side that faces the light. False if neither does.
static bool lit_side(const Face *face, const PlacedObject *placed, Vec3 *normal, Vec3 *point) {
  Slab slab = slab_of(placed);
  for (int side = 0; side < 2; side++) {
    *normal = v3_scale(slab.normal, side ? 1 : -1);
    *point = slab.sides[side];
    if (v3_dot(*normal, face->map.perspective ? v3_sub(face->light->position, *point)
                                              : v3_scale(face->light->direction, -1)) > 0)
      return true;
  }
  return false;
}

static bool shows_only_outside(const Frame *frame, guint object) {
  const PlacedObject *placed = layout_object(frame_layout(frame), object);
  bool can_be_entered = look_lets_light_through(frame_look(frame, object)) || frame->scene->camera->near != 0 ||
                        box_holds(placed, frame->viewpoint.frame.origin);
  return !placed->object->mesh->closed || !can_be_entered;
}

// A box or a plane never shades its own outside, so the map need only hold it where something lies behind it. That
// is what keeps a small object's shadow sharp on a very large floor.
static Bounds slab_footprint(const Face *face, guint slab) {
  const Layout *layout = frame_layout(face->frame);
  Vec3 normal, point, corners[8];
  if (!lit_side(face, layout_object(layout, slab), &normal, &point)) return face->footprints[slab];
  Bounds behind = bounds_empty();
  for (guint i = 0; i < layout->objects->len; i++) {
    if (i == slab || bounds_is_empty(face->footprints[i])) continue;
    corners_of(layout_object(layout, i), corners);
    double lowest = 0, tolerance = 1e-6 * v3_distance(corners[0], corners[7]);
    for (int c = 0; c < 8; c++) lowest = lesser(lowest, v3_dot(v3_sub(corners[c], point), normal));
    if (lowest < -tolerance) behind = bounds_union(behind, face->footprints[i]);
  }
  return overlap(face->footprints[slab], behind);
}

// Also clears `casts` for slabs that have nothing behind them.
static Bounds find_cast_region(Face *face) {
  const Layout *layout = frame_layout(face->frame);
  double largest = 0;
  for (guint i = 0; i < layout->objects->len; i++)
    if (face->casts[i]) largest = greater(largest, v3_largest(bounds_size(layout_object(layout, i)->bounds)));
  Bounds region = bounds_empty();
  for (guint i = 0, slabs = 0; i < layout->objects->len; i++) {
    const PlacedObject *placed = layout_object(layout, i);
    if (!face->casts[i]) continue;
    bool is_slab = placed->object->mesh->fills_bounds && shows_only_outside(face->frame, i) &&
                   v3_largest(bounds_size(placed->bounds)) > largest / 8 && slabs++ < MOST_SLABS;
    Bounds footprint = is_slab ? slab_footprint(face, i) : face->footprints[i];
    face->casts[i] = !bounds_is_empty(footprint);
    region = bounds_union(region, footprint);
  }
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
  const Layout *layout = frame_layout(face->frame);
  double most = (face->map.level ? 0.2 : 16) * breadth(region);  // more margin would undo what a finer level gains
  if (face->map.perspective || face->source->softness == 0) return lesser(face->source->softness, most);
  double farthest = region.max.z;
  for (guint i = 0; i < layout->objects->len; i++) {
    if (bounds_is_empty(overlap(face->footprints[i], region))) continue;
    bool is_large = breadth(face->footprints[i]) > 4 * breadth(region);
    farthest =
        greater(farthest, is_large ? depth_through(face, region, layout_object(layout, i)->bounds) + breadth(region)
                                   : face->footprints[i].max.z);
  }
  return lesser(face->source->softness * (farthest - region.min.z), most);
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
  map.blur = widest_blur(face, region);
  map.window = window_around(region, map.blur, face->plan->size);
  map.casters = g_array_new(false, false, sizeof(Item));
  double near = INFINITY, far = -INFINITY;
  for (guint i = 0; i < frame_layout(face->frame)->objects->len; i++) {
    if (!face->casts[i] || bounds_is_empty(overlap(face->footprints[i], map.window))) continue;
    g_array_append_vals(map.casters, &(Item){.object = i}, 1);
    near = lesser(near, face->footprints[i].min.z);
    far = greater(far, face->footprints[i].max.z);
  }
  far = lesser(far, region.max.z);
  if (near > far) near = far = region.max.z;
  double slack = map.perspective ? 0.01 * far : 0.01 * greater(far - near, breadth(map.window));
  map.window.min.z = map.perspective ? greater(0.99 * near, far * 1e-3) : near - slack;
  map.window.max.z = far + slack;
  g_array_append_val(face->plan->maps, map);
  face->map.level++;
}

static Bounds view_footprint(const Face *face, double near, double far) {
  Vec3 points[MOST_VOLUME_POINTS];
  int count =
      bounds_is_empty(face->seen) ? 0 : view_volume_corners(&face->frame->viewpoint, near, far, face->seen, points);
  return footprint_of(face, points, count, far * 1e-6);
}

// The widest level holds every shadow and ignores the camera, so it stays cached. Where its texels would show as
// larger than pixels, finer levels cover ever nearer parts of the view, as cascades do.
static void add_finer_levels(Face *face, Bounds region) {
  const Viewpoint *view = &face->frame->viewpoint;
  double far = face->frame->far, near = greater(face->frame->near, far * 1e-7),
         ratio = pow(far / near, 1.0 / VIEW_SLICES);
  for (int slice = 0; slice < (view->orthographic ? 1 : VIEW_SLICES); slice++, far /= ratio) {
    Bounds seen = view_footprint(face, near, far), finer = overlap(region, seen);
    if (bounds_is_empty(finer) || face->map.level == MOST_SHADOW_LEVELS || face->plan->maps->len >= MOST_MAPS)
      return;
    finer.max.z = lesser(finer.max.z, greater(seen.max.z, finer.min.z));
    double texel = breadth(region) / face->plan->size * (face->map.perspective ? finer.max.z : 1);
    double pixel = 2 * view->half_height / view->height * (view->orthographic ? 1 : far / ratio);
    bool saves_last = face->map.level == MOST_SHADOW_LEVELS - 1 && slice < VIEW_SLICES - 1;
    if (texel < 1.5 * pixel || breadth(finer) > 0.6 * breadth(region) || saves_last) continue;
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

// A distant light's frame is centred among the objects that are not floors, where precision matters.
static Vec3 middle_of_things(const Layout *layout) {
  Vec3 sum = v3_all(0);
  double weights = 0;
  for (guint i = 0; i < layout->objects->len; i++) {
    Bounds bounds = layout_object(layout, i)->bounds;
    double weight = 1 / greater(v3_largest(bounds_size(bounds)), 1e-9);
    sum = v3_step(sum, bounds_centre(bounds), weight);
    weights += weight;
  }
  return weights > 0 ? v3_scale(sum, 1 / weights) : sum;
}

static ShadowSource source_of(const Frame *frame, const PlacedLight *placed) {
  const Light *light = placed->light;
  ShadowSource source = {.perspective = !light_is_distant(light), .softness = tan(radians(light->softness))};
  source.cube =
      light_kind(light) == LIGHT_POINT || (light_kind(light) == LIGHT_SPOT && light->outer > WIDEST_SINGLE_FACE);
  source.frame =
      source.cube ? affine_identity() : affine_looking(v3_all(0), v3_scale(placed->direction, -1), v3(0, 1, 0));
  source.frame.origin = source.perspective ? placed->position : middle_of_things(frame_layout(frame));
  return source;
}

static void plan_light(Face face, int index) {
  const ShadowSource *source = face.source = &face.plan->sources[index];
  face.light = face.frame->lights->pdata[index];
  double seen = source->cube ? 1 : tan(radians(greater(face.light->light->outer, 0.01)));
  face.reach = source->perspective ? seen * 1.02 + lesser(source->softness, seen / 3) : INFINITY;
  for (int i = 0; i < (source->cube ? 6 : 1); i++) {
    face.map =
        (ShadowMap){index, i, 0, source->cube ? cube_face(&source->frame, i) : source->frame, source->perspective};
    find_footprints(&face);
    Bounds region = find_cast_region(&face);
    if (bounds_is_empty(region)) continue;
    add_level(&face, region);
    add_finer_levels(&face, region);
  }
}

static void map_clear(void *map) { g_array_unref(((ShadowMap *)map)->casters); }

void shadow_plan_make(ShadowPlan *plan, const Frame *frame) {
  guint objects = frame_layout(frame)->objects->len;
  int lights = frame->block.shadowed[1], faces = 0;
  for (int i = 0; i < lights; i++) {
    plan->sources[i] = source_of(frame, frame->lights->pdata[i]);
    faces += plan->sources[i].cube ? 6 : 1;
  }
  plan->size = MAX(frame->viewpoint.width, frame->viewpoint.height) > 1600 && faces <= 8 ? 2048 : 1024;
  plan->maps = g_array_new(false, false, sizeof(ShadowMap));
  g_array_set_clear_func(plan->maps, map_clear);
  g_autofree Bounds *footprints = g_new(Bounds, lights ? objects : 0);
  g_autofree bool *casts = g_new(bool, lights ? objects : 0);
  Bounds seen = bounds_empty();
  for (guint i = 0; lights && i < frame->items->len; i++) {
    const Item *item = &g_array_index(frame->items, Item, i);
    if (item->in_view) seen = bounds_union(seen, layout_object(frame_layout(frame), item->object)->bounds);
  }
  for (int i = 0; i < lights; i++)
    plan_light((Face){plan, frame, .footprints = footprints, .casts = casts, .seen = seen}, i);
}

void shadow_plan_clear(ShadowPlan *plan) { g_clear_pointer(&plan->maps, g_array_unref); }
