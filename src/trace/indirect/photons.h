// Caustics: the light that mirrors and glass throw onto matte surfaces, followed from the side of the lamps and of
// the environment's peaks. Of glass, photons carry only the share that glass_bent_share takes from shadow rays.
#pragma once

#include "trace/estimate/sky_directions.h"

typedef struct CausticPhoton {
  vec3 position, normal;
  vec4 flux;  // as in_half gives it
} CausticPhoton;

// Whether photons carry what it reflects of those sources.
static inline bool material_throws_photons(const StageMaterial *material) {
  return material_is_mirror_like(material) && !(material->features & FEATURE_TRANSMISSION);
}

// Those that have landed; `sky` may be NULL. Their order does not depend on the threads.
GArray *caustic_photons_trace(const Work *work, const SkyDirections *sky);
