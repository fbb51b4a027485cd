// The light of glowing things that fog scatters once into a ray. It is marched through the GlowField, in steps that
// shorten near a source.
#pragma once

#include "trace/fog/lamp_light.h"
#include "trace/glow/field.h"

enum { MAX_HALO_SHADOWS = 16 };

// Shadow rays from places along the ray, which are picked by their light.
typedef struct HaloShadows {
  const vec4 *points;  // the random numbers of each
  int count;
  // These are added to: each one's weight, and the part of that which gets to the ray.
  vec3 wholes[MAX_HALO_SHADOWS], parts[MAX_HALO_SHADOWS];
} HaloShadows;

// Adds it to the march's lights, times `gain`. `shadows` may be NULL.
void halo_march(const LitWorld *lit, const GlowField *field, March *march, vec3 gain, HaloShadows *shadows);
