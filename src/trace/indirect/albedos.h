// What a place gives back of the light that lands on it.
#pragma once

#include "rays/cast.h"

// Whether what it throws shows from all round, as a highlight on something curved or rough does. Else that makes an
// image.
static inline bool point_glints(const Point *point) {
  return !point->is_flat || point->material->staged->row.roughness > 0.3F;
}

typedef struct Albedos {
  vec3 near, far;     // of light from its own side, and from behind
  vec3 gloss, sheen;  // the parts of `near` that leave by those lobes; the former has the coat's too
  vec3 thrown;        // the part of `gloss` that photons carry, for the sources that send any
  vec3 sunk;          // the share of the light that goes in under its surface
  float alpha, grazing_gain, sheen_roughness;  // as a GlossLobe has them
  bool glints;                                 // see point_glints
} Albedos;

// As it is seen from V.
Albedos albedos_seen_from(const World *world, const Point *point, vec3 V);

#define TYPICAL_COSINE 0.6F  // of the angle at which most light leaves

// From that angle.
static inline Albedos albedos_at(const World *world, const Point *point) {
  vec3 along = basis_about(point->smooth).x * sqrtf(1 - square(TYPICAL_COSINE));
  return albedos_seen_from(world, point, point->smooth * TYPICAL_COSINE + along);
}
