// What a ray meets, and how much light gets along a shadow ray.
#pragma once

#include "trace/point.h"
#include "trace/sampler.h"

// Which surfaces a ray can meet.
typedef struct Sieve {
  Sampler sampler;  // with `step`, it decides where a surface is see-through
  uint32_t step;
  bool by_half;      // in place of that, a surface is there if it is at least half opaque
  bool culls_backs;  // those that the rasteriser does not draw
  bool skips_object;
  unsigned object;
} Sieve;

bool rays_first_hit(const World *world, const Ray *ray, const Sieve *sieve, Hit *hit);

// Raises the start of a grazing ray by point_lift, without which a coarse ball would shadow itself in facets.
// Where another surface is in the way it stays as it is, or light would leak through a floor.
vec3 rays_lifted(const World *world, const Point *point, vec3 start);

// Where a ray along `way` starts: clear of the triangle, on the side that the smooth surface sends it to.
static inline vec3 rays_start(const World *world, const Point *point, vec3 way) {
  float side = copysignf(1, dot(way, point->smooth));
  vec3 start = point->place + point->face * (side * point->margin);
  return side > 0 && dot(way, point->face) < 0.05F ? rays_lifted(world, point, start) : start;
}

// Another object's surface that lies in the same place as this point, as where water fills a glass. Rounding
// decides which of the two a ray finds first, and it then starts again beyond both. The margins of both are widened
// for that.
bool rays_touching(const World *world, const Sieve *sieve, Point *point, Point *other);

typedef struct Shadowing {
  vec3 absorption;         // of what the ray starts in
  const StageLight *lamp;  // NULL for other light
  Sampler sampler;         // of the path
  float clear_for;         // the distance that the path's own ray has come already
  bool passes_backdrops;
  bool passes_glass;      // in a straight line; it passes clear sheets in any case
  bool is_line_of_sight;  // it goes on from glass that the camera looks through
} Shadowing;

// For a lamp's shadow ray. The camera sees all glass, and so a lamp only as that bends and dims it.
static inline bool shadowing_ignores(const World *world, const Shadowing *shadowing, unsigned object) {
  return !stage_blocks_light(&world->stage->objects[object], shadowing->lamp) &&
         !(shadowing->is_line_of_sight && world_material(world, object)->is_glass);
}

vec3 rays_transmittance(const World *world, const Ray *ray, const Shadowing *shadowing);
