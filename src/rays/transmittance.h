// How much light gets along a shadow ray.
#pragma once

#include "rays/cast.h"

typedef struct Shadowing {
  vec3 absorption;         // of what the ray starts in
  const StageLight *lamp;  // NULL for other light
  Sampler sampler;         // of the path
  float clear_for;         // the distance that the path's own ray has come already; for scattered rays only
  bool takes_mean;         // of what passes a partly opaque body, and leaves nothing to chance
  bool passes_backdrops;
  bool passes_glass;       // in a straight line; it passes clear sheets in any case
  bool leaves_bent_light;  // with that: except for glass_bent_share, which photons carry
  bool marks_bent_light;   // with that: it passes too, and the last lane has the share that is not bent
  bool ends_at_glow;       // with that: see glass_bends_glow
  bool stops_at_rough_glass;
  bool ignores_fog;
  bool is_in_body;        // the ray starts in one, where there is no fog
  bool is_line_of_sight;  // it goes on from glass that the camera looks through
} Shadowing;

// For a lamp's shadow ray. The camera sees all glass, and so a lamp only as that bends and dims it.
static inline bool shadowing_ignores(const World *world, const Shadowing *shadowing, unsigned object) {
  return !stage_blocks_light(&world->stage->objects[object], shadowing->lamp) &&
         !(shadowing->is_line_of_sight && world_material(world, object)->is_glass);
}

// What a face of glass lets through, seen from V.
vec3 glass_transmitted_share(const World *world, const Point *point, vec3 V);

// For the estimates of a source that rays can meet, whose light the path tracer refracts: what is left of a
// straight ray that leaves frosted glass here, since total reflection turns some of it back. `lamp` may be NULL.
float frost_passing(const World *world, const Point *point, const StageLight *lamp, vec3 direction);

// About how far a face of glass would turn a straight ray aside; and in the last lane, how widely it would spread
// it. The turns of two parallel faces cancel, unless they are so far apart that the ray would be shifted.
vec4 glass_turn(const World *world, const Point *point, vec3 direction);
// The sum of those, for light that meets a body here and goes straight on through it.
vec4 glass_body_turn(const World *world, Point point, vec3 to_source);
// The light of a glowing thing goes straight through a globe around it, and through frost, as in a light box. All
// of a scene's light may come that way, and photons would blur its shadows.
bool glass_bends_glow(const World *world, const Point *point, const Ray *to_glow);
// From the sum of a ray's turns: the share of its light that counts as refracted. The rest goes straight on, which
// keeps the shadows behind a clear pane or a lamp's globe sharp.
// Frost changes little of a source that is wider than its spread. `breadth` is its angular radius, as the glass
// sees it.
static inline float glass_bent_share(vec4 turn, float breadth) {
  return minf(maxf((length(turn) + maxf(turn[3] - breadth / 2, 0)) * 10 - 0.5F, 0), 1);
}
// That of a lamp's narrower side; 0 for NULL.
static inline float lamp_breadth(const StageLight *lamp, float distance) {
  return lamp ? minf(minf(lamp->row.half_size[0], lamp->row.half_size[1]) / maxf(distance, 1e-30F), 1) : 0;
}

void rays_transmittances(const World *world, const RayBatch *batch, const Shadowing *shadowings, vec3 *passing);
static inline vec3 rays_transmittance(const World *world, const Ray *ray, const Shadowing *shadowing) {
  vec3 passing;
  rays_transmittances(world, &(RayBatch){.rays = ray, .count = 1}, shadowing, &passing);
  return passing;
}
