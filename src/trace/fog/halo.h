// The light of glowing things that fog scatters once into a ray. It is marched through the GlowField, without
// shadows, in steps that shorten near a source.
#pragma once

#include "trace/fog/lamp_light.h"
#include "trace/glow/field.h"

// Adds it to the march's lights, times `gain`.
void halo_march(const LitWorld *lit, const GlowField *field, March *march, vec3 gain);

typedef struct HaloShadow {
  vec3 part, whole;  // the light that is neither blocked nor dimmed on its way to the ray, and all of it
} HaloShadow;

// By one shadow ray. Both are 0 if that tells nothing.
HaloShadow halo_sample_shadow(const LitWorld *lit, const GlowField *field, const Ray *ray, vec4 random);
