// Findings about objects and the camera.
#include "check/check.h"

static bool normals_oppose_faces(const Mesh *mesh) {
  double agreement = 0, area = 0;
  for (size_t i = 0; i < mesh->index_count; i += 3) {
    Vec3 face = mesh_face_normal(mesh, i);
    agreement += v3_dot(face, v3_from_floats(mesh_at(mesh, ATTRIBUTE_NORMAL, mesh->indices[i])));
    area += v3_length(face);
  }
  return agreement < -0.3 * area;
}

// Whether it shows the camera its inside: no front face at all, or a closed surface turned inside out.
static bool faces_away(const PlacedObject *placed, Vec3 camera) {
  const Mesh *mesh = placed->object->mesh;
  Affine from_world = affine_inverse(&placed->world);
  Vec3 eye = affine_point(&from_world, camera), opening = v3_all(0);
  double volume = 0, area = 0;
  bool any_front = false;
  for (size_t i = 0; i < mesh->index_count; i += 3) {
    Vec3 face = mesh_face_normal(mesh, i), corner = mesh_position(mesh, mesh->indices[i]);
    any_front |= v3_dot(face, v3_sub(eye, corner)) > 0;
    volume += v3_dot(face, v3_sub(corner, bounds_centre(mesh->bounds)));
    opening = v3_add(opening, face);
    area += v3_length(face);
  }
  return !any_front ||
         (v3_length(opening) < 1e-4 * area && volume < -1e-3 * area * v3_length(bounds_size(mesh->bounds)) &&
          bounds_distance(mesh->bounds, eye) > 0);
}

static void check_normals(Check *check, const PlacedObject *placed, GHashTable *seen) {
  const Object *object = placed->object;
  const Thing *thing = &object->node.thing;
  if (object_kind(object) >= OBJECT_MESH && g_hash_table_add(seen, object->mesh) &&
      normals_oppose_faces(object->mesh))
    check_report(check, "inverted_normals", thing,
                 "the normals of %s point against its triangles, so it is lit from the wrong side; negate them, "
                 "leave them out, or list the indices counter-clockwise",
                 check_name(check, thing));
  bool hand_made = object_kind(object) == OBJECT_MESH || object_kind(object) == OBJECT_PLANE;
  if (hand_made && !placed->material->double_sided && faces_away(placed, check->scene->camera->node.position))
    check_report(check, "inverted_normals", thing,
                 "%s faces away from the camera, and its back is not drawn; list its indices counter-clockwise, "
                 "turn it, or set double_sided = true",
                 check_name(check, thing));
}

static bool is_fraction_of_pi(double angle) {
  double twelfths = fabs(angle) / (M_PI / 12);
  return twelfths > 0.5 && twelfths < 24.5 && fabs(twelfths - round(twelfths)) < 1e-9;
}

static void check_units(Check *check, Object *object) {
  const Thing *thing = &object->node.thing;
  for (int i = 0; i < 3; i++)
    if (is_fraction_of_pi(object->rotation.at[i]))
      check_report(check, "unit_mismatch", thing,
                   "a rotation of %.4g looks like radians, but angles are in degrees; write %.4g",
                   object->rotation.at[i], degrees(object->rotation.at[i]));
  if (object_kind(object) != OBJECT_MODEL && object_kind(object) != OBJECT_MESH) return;
  const Camera *camera = check->scene->camera;
  Bounds bounds = node_bounds(&object->node);
  double size = v3_largest(bounds_size(bounds)), view = camera->ortho_height != 0
                                                            ? camera->ortho_height
                                                            : v3_distance(camera->node.position, camera->target);
  bool is_all = object_kind(object) == OBJECT_MODEL || check->layout.objects->len == 1,
       is_solid = bounds_size(bounds).y > size / 100;
  if (is_all && size > 0 &&
      ((size > 25 * view && is_solid && !thing_has(&camera->node.thing, CAMERA_POSITION)) ||
       (size > 150 * view && is_solid) || size < view / 250))
    check_report(check, "unit_mismatch", thing,
                 "%s is %.3g m across, and the camera is set for about %.3g m; units are metres, so scale it, as a "
                 "model's fit = %.3g does, or call ml.camera {}:frame(it)",
                 check_name(check, thing), size, view, view / 2);
}

void check_shapes(Check *check) {
  const Camera *camera = check->scene->camera;
  if (camera->ortho_height != 0 &&
      camera->node.thing.set & field_mask(&camera_type, type_find_field(&camera_type, "fov")))
    check_report(check, "field_has_no_effect", &camera->node.thing,
                 "fov does nothing while ortho_height is set; leave one out");
  if (camera->ortho_height == 0 && camera->fov < M_PI / 2 && camera->fov != 1)
    check_report(check, "unit_mismatch", &camera->node.thing,
                 "fov = %.3g looks like radians, but angles are in degrees; try fov = %.3g", camera->fov,
                 degrees(camera->fov));
  EACH (Object, object, check->scene->objects) {
    if (object->node.visible && object_has_id(object)) check_units(check, object);
  }
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < check->layout.objects->len; i++)
    check_normals(check, layout_object(&check->layout, i), seen);
}
