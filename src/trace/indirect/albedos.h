// What a place gives back of the light that lands on it.
#pragma once

#include "rays/cast.h"

typedef struct Albedos {
  vec3 near, far;     // of light from its own side, and from behind
  vec3 gloss, sheen;  // the parts of `near` that leave by those lobes; the former has the coat's too
  vec3 thrown;        // the part of `gloss` that photons carry, for the sources that send any
  vec3 sunk;          // the share of the light that goes in under its surface
  float alpha, grazing_gain, sheen_roughness;  // as a GlossLobe has them
} Albedos;

// As it is seen from V.
Albedos albedos_seen_from(const World *world, const Point *point, vec3 V);

#define TYPICAL_COSINE 0.6F  // of the angle at which most light leaves

// From that angle.
static inline Albedos albedos_at(const World *world, const Point *point) {
  vec3 along = basis_about(point->smooth).x * sqrtf(1 - square(TYPICAL_COSINE));
  return albedos_seen_from(world, point, point->smooth * TYPICAL_COSINE + along);
}
