#include "rays/point.h"

static inline vec3 corner_normal(const Point *point, int corner) {
  return transform_vector(point->transform->normal_axes,
                          point->mesh->attributes[ATTRIBUTE_NORMAL] + 3 * (size_t)point->vertices[corner]);
}

// What all points of the triangle share, seen from the front.
static inline void describe_triangle(const World *world, const Hit *hit, Point *point) {
  const StageObject *object = &world->stage->objects[hit->object];
  const Transform *transform = point->transform = &world->geometry.transforms[hit->object];
  const Mesh *mesh = point->mesh = object->mesh;
  point->material = &world->materials.all[object->material];
  point->vertices = mesh->indices + 3 * (size_t)hit->triangle;
  vec3 extent = splat(0);
  for (int i = 0; i < 3; i++) {
    const float *position = mesh->attributes[ATTRIBUTE_POSITION] + 3 * (size_t)point->vertices[i];
    point->corners[i] = transform_point(transform, position);
    extent = lanes_max(extent, lanes_abs(vec_at(position)));
  }
  vec3 face =
      normalize_any_size(cross(point->corners[1] - point->corners[0], point->corners[2] - point->corners[0]));
  point->face = face * transform->handedness;
  point->side = 1;
  // Rounding goes by each coordinate's own size, so a level floor of any width needs next to no margin.
  vec3 sizes = lanes_abs(transform->axes[0]) * extent[0] + lanes_abs(transform->axes[1]) * extent[1] +
               lanes_abs(transform->axes[2]) * extent[2] + lanes_abs(transform->position);
  point->plane_margin = 0x1p-20F * dot(lanes_abs(face), sizes);
}

// On the side of `face`.
static inline void blend_normals(const Hit *hit, Point *point) {
  vec3 normals[3];
  for (int i = 0; i < 3; i++)
    normals[i] = vec_at(point->mesh->attributes[ATTRIBUTE_NORMAL] + 3 * (size_t)point->vertices[i]);
  vec3 along_u = normals[1] - normals[0], along_v = normals[2] - normals[0];
  vec3 normal = normals[0] + along_u * hit->u + along_v * hit->v;
  vec3 smooth = transform_vector(point->transform->normal_axes, (const float[]){normal[0], normal[1], normal[2]});
  float agreement = dot(smooth, point->face), squared = dot(smooth, smooth);
  point->is_flat = total(lanes_abs(along_u) + lanes_abs(along_v)) == 0;
  bool is_face =
      square(agreement) <= 1e-4F * squared || (point->is_flat && square(agreement) > 0.999999F * squared);
  point->smooth = is_face ? point->face : normalize_any_size(smooth) * copysignf(1, agreement);
}

static inline void settle(Point *point, const Hit *hit, vec3 position) {
  point->hit = *hit;
  point->position = position;
  point->margin = point->plane_margin + 0x1p-22F * largest(lanes_abs(position)) + 1e-30F;
}

void point_on_triangle(const World *world, const Hit *hit, Point *point) {
  describe_triangle(world, hit, point);
  blend_normals(hit, point);
  const vec3 *corners = point->corners;
  settle(point, hit, corners[0] + (corners[1] - corners[0]) * hit->u + (corners[2] - corners[0]) * hit->v);
}

// The ray gives the place, since u and v are too coarse on a huge triangle. The plane then takes its error away.
static inline void meet(const Ray *ray, const Hit *hit, Point *point) {
  vec3 position = ray->origin + ray->direction * hit->distance;
  settle(point, hit, position - point->face * dot(point->face, position - point->corners[0]));
  float turn = -copysignf(1, dot(point->face, ray->direction));
  point->side *= turn;
  point->face *= turn;
  point->smooth *= turn;
}

void point_of_hit(const World *world, const Ray *ray, const Hit *hit, Point *point) {
  describe_triangle(world, hit, point);
  blend_normals(hit, point);
  meet(ray, hit, point);
}

void point_move_to_hit(const World *world, const Ray *ray, const Hit *hit, Point *point) {
  if (hit->object != point->hit.object || hit->triangle != point->hit.triangle)
    return point_of_hit(world, ray, hit, point);
  if (!point->is_flat) blend_normals(hit, point);
  meet(ray, hit, point);
}

vec3 point_normal_change(const Point *point, vec3 step) {
  if (point->is_flat) return splat(0);
  vec3 along_u = point->corners[1] - point->corners[0], along_v = point->corners[2] - point->corners[0];
  float area = dot(cross(along_u, along_v), point->face);
  if (!(fabsf(area) > 1e-30F)) return splat(0);
  vec3 first = normalize_any_size(corner_normal(point, 0));
  vec3 change = (normalize_any_size(corner_normal(point, 1)) - first) * dot(cross(step, along_v), point->face) +
                (normalize_any_size(corner_normal(point, 2)) - first) * dot(cross(along_u, step), point->face);
  return (change - point->smooth * dot(change, point->smooth)) * (copysignf(1, dot(first, point->smooth)) / area);
}

vec3 point_lift(const Point *point) {
  const float weights[3] = {1 - point->hit.u - point->hit.v, point->hit.u, point->hit.v};
  vec3 lift = splat(0);
  for (int i = 0; i < 3; i++) {
    vec3 normal = normalize_any_size(corner_normal(point, i));
    normal *= copysignf(1, dot(normal, point->face));
    lift += normal * (weights[i] * maxf(dot(point->corners[i] - point->position, normal), 0));
  }
  return lift;
}
