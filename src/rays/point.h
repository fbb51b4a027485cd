// A place on a triangle, and the surface that is there.
#pragma once

#include "rays/ray.h"
#include "rays/world.h"

typedef struct Point {
  vec3 position;
  vec3 face;    // the triangle's normal, on the side that the ray came from
  vec3 smooth;  // the vertices' normals, blended, on that side too
  vec3 corners[3];
  float side;          // 1 on the front, -1 on the back
  float margin;        // more than rounding can move it, or a ray's hit, off the triangle's plane
  float plane_margin;  // the part of that which is the triangle's
  bool is_flat;        // its corners have the same normal
  Hit hit;
  const Mesh *mesh;
  const uint32_t *vertices;
  const Transform *transform;
  const RayMaterial *material;
} Point;

// By the hit's u and v, seen from the front.
void point_on_triangle(const World *world, const Hit *hit, Point *point);
void point_of_hit(const World *world, const Ray *ray, const Hit *hit, Point *point);
// The same, for a point that is there already. It is quicker where that lies on the same triangle.
void point_move_to_hit(const World *world, const Ray *ray, const Hit *hit, Point *point);

static inline float point_triangle_area(const Point *point) {
  vec3 doubled = cross(point->corners[1] - point->corners[0], point->corners[2] - point->corners[0]);
  return (float)v3_length(vec_to_doubles(doubled)) / 2;
}

static inline float point_longest_edge(const Point *point) {
  const vec3 *corners = point->corners;
  return largest(
      vec(length(corners[1] - corners[0]), length(corners[2] - corners[0]), length(corners[2] - corners[1])));
}

// To be seen from its other side.
static inline void point_turn_over(Point *point) {
  point->side = -point->side;
  point->face = -point->face;
  point->smooth = -point->smooth;
}

// How its smooth normal changes with a small step along the triangle.
vec3 point_normal_change(const Point *point, vec3 step);

// From a flat triangle up to the curved surface that its normals stand for (Hanika 2021).
vec3 point_lift(const Point *point);

// The material with its maps, seen from V. The physical shadings have yet to be prepared.
void point_surface(const Point *point, vec3 V, Surface *s);
// The same as data views show it: with its occlusion map, and with normals that may face away from V.
void point_surface_as_mapped(const Point *point, vec3 V, Surface *s);
// The texel that is seen from V, of one of the material's maps or of one like it.
vec4 point_texel(const Point *point, vec3 V, const Texture *texture);
// The mesh's first set, before the material's uv_scale.
vec2 point_mesh_uv(const Point *point);
static inline bool point_runs_shader(const Point *point) {
  return point->material->own && point->material->own->surface;
}
// point_surface for those of up to BUNDLE points that run a shader, which is several times as quick for many at
// once.
void points_run_shaders(const Point *const *points, const vec3 *views, Surface *const *surfaces, int count);
// That of a material with a shader, by itself and without its maps: at the origin, and seen head-on from +Z.
void material_surface(const RayMaterial *material, Surface *s);
// The chance that a ray meets it.
float point_opacity(const Point *point);
// The luminance that it gives out towards V.
vec3 point_emission(const Point *point, vec3 V);
// The same, where the surface is at hand.
vec3 surface_emission(const Point *point, const Surface *s);
