#include "raster/shadow_face.h"

#include "raster/material_program.h"
#include "raster/view_volume.h"
#include "scene/slab.h"

enum { MOST_SLABS = 8, MOST_WALL_TRIANGLES = 64 };

Bounds face_footprint(const Face *face, const Vec3 *world_points, int count, double near) {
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

static void corners_of(const StageObject *object, Vec3 corners[8]) {
  for (int i = 0; i < 8; i++) corners[i] = affine_point(&object->world, bounds_corner(object->mesh->bounds, i));
}

static void find_footprints(Face *face) {
  const StageLight *light = face->source->light;
  for (guint i = 0; i < face->stage->object_count; i++) {
    const StageObject *object = &face->stage->objects[i];
    Vec3 corners[8];
    corners_of(object, corners);
    double distance = bounds_distance(object->bounds, face->map.frame.origin),
           size = v3_largest(bounds_size(object->bounds));
    bool matters = size > 0 && size < 1e30 && !(light && light->range > 0 && distance > light->range);
    double near = greater(distance / (1 + 2 * face->reach), size * (object->is_refined ? 1e-12 : 1e-6));
    face->footprints[i] = matters ? face_footprint(face, corners, 8, near) : bounds_empty();
    bool casts = (light ? stage_blocks_light(object, light) : object->casts_shadow) &&
                 stage_material(face->stage, i)->row.opacity > 0;
    face->shadows[i] = casts ? face->footprints[i] : bounds_empty();
  }
}

// Not of unit length.
static Vec3 towards_light(const Face *face, Vec3 point) {
  const Affine *light = &face->map.frame;
  return face->map.perspective ? v3_sub(light->origin, point) : v3_scale(light->axis[2], -1);
}

// The outward normal and a point of the slab's broad side that faces the light. False if neither does.
static bool lit_side(const Face *face, const StageObject *object, Vec3 *normal, Vec3 *point) {
  Slab slab = slab_of_box(object->mesh->bounds, &object->world);
  for (int side = 0; side < 2; side++) {
    *normal = v3_scale(slab.normal, side ? 1 : -1);
    *point = slab.sides[side];
    if (v3_dot(*normal, towards_light(face, *point)) > 0) return true;
  }
  return false;
}

static bool holds(const StageObject *object, Vec3 point) {
  return bounds_distance(object->bounds, point) == 0 && box_contains(object->mesh->bounds, &object->world, point);
}

static bool shows_only_outside(const Stage *stage, const StageObject *object) {
  const StageMaterial *m = &stage->materials[object->material];
  bool can_be_entered = material_is_layered(m) || m->has_cutouts || m->features & FEATURE_SUBSURFACE ||
                        stage->near != 0 || holds(object, stage->viewpoint.frame.origin);
  return !object->mesh->closed || !can_be_entered;
}

// A box or a plane never shades its own outside, so the map need only hold it where something lies behind it. That
// is what keeps a small object's shadow sharp on a very large floor.
static Bounds slab_shadow(const Face *face, guint slab) {
  const StageObject *objects = face->stage->objects;
  Vec3 normal, point, corners[8];
  if (!lit_side(face, &objects[slab], &normal, &point)) return face->footprints[slab];
  Bounds behind = bounds_empty();
  for (guint i = 0; i < face->stage->object_count; i++) {
    if (i == slab || bounds_is_empty(face->footprints[i])) continue;
    corners_of(&objects[i], corners);
    double lowest = 0, tolerance = 1e-6 * v3_distance(corners[0], corners[7]);
    for (int c = 0; c < 8; c++) lowest = lesser(lowest, v3_dot(v3_sub(corners[c], point), normal));
    if (lowest < -tolerance) behind = bounds_union(behind, face->footprints[i]);
  }
  Bounds shadow = overlap(face->footprints[slab], behind);
  if (bounds_is_empty(shadow)) return shadow;
  // A floor's far corners would use up the precision of the map's depth.
  shadow.max.z = clamp(behind.max.z, shadow.min.z, shadow.max.z);
  if (!face->map.perspective) shadow.min.z = clamp(behind.min.z - 50 * breadth(behind), shadow.min.z, shadow.max.z);
  return shadow;
}

static void trim_slabs(Face *face) {
  const Stage *stage = face->stage;
  double largest = 0;
  for (guint i = 0; i < stage->object_count; i++)
    if (!bounds_is_empty(face->shadows[i]) && stage->objects[i].mesh->fills_bounds)
      largest = greater(largest, v3_largest(bounds_size(stage->objects[i].bounds)));
  for (guint i = 0, slabs = 0; i < stage->object_count && slabs < MOST_SLABS; i++) {
    const StageObject *object = &stage->objects[i];
    if (bounds_is_empty(face->shadows[i]) || !object->mesh->fills_bounds ||
        v3_largest(bounds_size(object->bounds)) <= largest / 8 || !shows_only_outside(stage, object))
      continue;
    face->shadows[i] = slab_shadow(face, i);
    slabs++;
  }
}

void face_find_shadows(Face *face) {
  find_footprints(face);
  trim_slabs(face);
}

// A wall or a floor: a few triangles, of which the camera sees only the sides that the light does not reach.
static bool hides_its_lit_side(const Face *face, const StageObject *object) {
  const Mesh *mesh = object->mesh;
  if (mesh->closed || mesh->index_count > 3 * (size_t)MOST_WALL_TRIANGLES) return false;
  for (size_t i = 0; i < mesh->index_count; i += 3) {
    Vec3 corners[3];
    for (size_t c = 0; c < 3; c++)
      corners[c] = affine_point(&object->world, mesh_position(mesh, mesh->indices[i + c]));
    Vec3 normal = v3_cross(v3_sub(corners[1], corners[0]), v3_sub(corners[2], corners[0]));
    Vec3 to_light = towards_light(face, corners[0]);
    if (v3_dot(normal, to_light) * v3_dot(normal, v3_sub(face->stage->viewpoint.frame.origin, corners[0])) > 0)
      return false;
  }
  return true;
}

CasterKind face_caster_kind(const Face *face, const StageObject *object) {
  const StageMaterial *material = &face->stage->materials[object->material];
  if (material_is_layered(material)) return CASTERS_SEE_THROUGH;
  if (hides_its_lit_side(face, object))
    return material->features & (FEATURE_TRANSLUCENCY | FEATURE_SUBSURFACE) ? CASTERS_IN_PLACE : CASTERS_DOUBLED;
  bool holds_light = face->map.perspective && holds(object, face->map.frame.origin);
  return holds(object, face->stage->viewpoint.frame.origin) && !holds_light ? CASTERS_IN_PLACE : CASTERS_PUSHED;
}
