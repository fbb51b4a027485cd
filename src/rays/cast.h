// What a ray meets first.
#pragma once

#include "rays/point.h"
#include "rays/sampler.h"

// Which surfaces a ray can meet.
typedef struct HitFilter {
  Sampler sampler;  // with `step`, it decides where a surface is see-through
  uint32_t step;
  float min_opacity;  // unless it is 0: in place of that, a surface is there if it is at least this opaque
  float passed;       // see-through surfaces up to this distance are not there
  bool culls_backs;   // those that the rasteriser does not draw
  bool skips_object;
  unsigned object;
} HitFilter;

// Whether a path passes a surface of this opacity.
bool point_is_missed(const Sampler *sampler, uint32_t step, const Point *point, float opacity);

// Only the front of such a triangle is there; see Mesh.twin_count.
static inline bool hit_is_twin(const World *world, const Hit *hit) {
  return world->materials.any_twins && hit->triangle >= mesh_first_twin(world->stage->objects[hit->object].mesh);
}

void rays_first_hits(const World *world, const RayBatch *batch, const HitFilter *filters, Hit *hits);
static inline bool rays_first_hit(const World *world, const Ray *ray, const HitFilter *filter, Hit *hit) {
  rays_first_hits(world, &(RayBatch){.rays = ray, .count = 1}, filter, hit);
  return hit->object != NO_OBJECT;
}

// Raises the start of a grazing ray by point_lift, without which a coarse ball would shadow itself in facets.
// Where another surface is in the way it stays as it is, or light would leak through a floor.
vec3 rays_lifted(const World *world, const Point *point, vec3 start);

// Where a ray along `direction` starts: clear of the triangle, on the side that the smooth surface sends it to.
static inline vec3 rays_start(const World *world, const Point *point, vec3 direction) {
  float side = copysignf(1, dot(direction, point->smooth));
  vec3 start = point->position + point->face * (side * point->margin);
  return side > 0 && dot(direction, point->face) < 0.05F ? rays_lifted(world, point, start) : start;
}

// Another object's surface that lies in the same place as this point, as where water fills a glass. Rounding
// decides which of the two a ray finds first, and it then starts again beyond both. The margins of both are widened
// for that.
bool rays_touching(const World *world, const HitFilter *filter, Point *point, Point *other);
