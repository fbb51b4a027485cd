// Shadow rays from surfels to one lamp.
#pragma once

#include "trace/estimate/work.h"

typedef struct LampRays {
  const Work *work;
  Lamp lamp;
  Shadowing shadowing;
} LampRays;

// Light that the glass round a lamp has bent still comes from about there. So glossy lobes take it in a straight
// line, and not by photons.
bool glass_holds_light(const Stage *stage, const StageObject *object, const StageLight *light);
bool light_is_in_glass(const Stage *stage, const StageLight *light);

LampRays lamp_rays_of(const Work *work, const StageLight *light);
// The sine of its angular radius from there; 0 unless it is sized.
float lamp_rays_breadth(const LampRays *rays, vec3 position);
// False if no part of the lamp can light the surfel, or the fragments around it.
bool lamp_rays_reach(const LampRays *lamp, uint32_t index);
// Whether it is sure that nothing comes between the lamp and a flat tile.
bool lamp_rays_are_clear(const LampRays *lamp, const TileBounds *tile);
// The ray from `origin` on a surfel to a point of the lamp. Returns its weight in the surfel's irradiance, up to a
// factor; with 0, there is no ray.
float lamp_rays_aim(const LampRays *rays, uint32_t index, vec3 origin, vec2 random, Ray *ray);
// `surfels` has the one that each ray starts from. The rays may be changed. The last lane of `passing` has the
// share that no glass has bent.
void lamp_rays_cast(const LampRays *lamp, Ray *rays, const uint32_t *surfels, int count, vec3 *passing);
