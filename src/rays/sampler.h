// A path's random numbers: Sobol points, shuffled and Owen-scrambled by hashing (Burley 2020). They depend only on
// the seed, the pixel and the path's number, so threads cannot change a picture.
#pragma once

#include "rays/vectors.h"

typedef struct Sampler {
  uint32_t seed;   // of the pixel
  uint32_t index;  // of the path in its pixel
} Sampler;

// Call once before the first draw.
void sampler_prepare(void);

static inline uint32_t mix_bits(uint32_t x) {
  x = (x ^ x >> 16) * 0x21f0aaadU;
  x = (x ^ x >> 15) * 0x735a2d97U;
  return x ^ x >> 15;
}

// Four numbers from 0 to below 1, which are evenly spread over the pixel's paths; the first two best. Each `seed`
// is another such spread. The parts of one seed are also evenly spread together.
enum { SAMPLER_PARTS = 4 };
vec4 sampler_part(uint32_t seed, uint32_t index, uint32_t part);
static inline vec4 sampler_point(uint32_t seed, uint32_t index) { return sampler_part(seed, index, SAMPLER_PARTS); }

// Several at once, which is quicker.
enum { MAX_DRAWS = 16 };
typedef struct Draws {
  uint32_t seeds[MAX_DRAWS], indices[MAX_DRAWS], parts[MAX_DRAWS];
} Draws;

static inline void draws_set(Draws *draws, int which, uint32_t seed, uint32_t index, uint32_t part) {
  draws->seeds[which] = seed;
  draws->indices[which] = index;
  draws->parts[which] = part;
}
void sampler_draw(const Draws *draws, int count, vec4 *points);

// What a step of a path draws random numbers for. Each lamp that is sampled by itself has one more.
typedef enum Purpose {
  FOR_CAMERA,
  FOR_HUE,
  FOR_OPACITY,
  FOR_BOUNDARY,
  FOR_BSDF,
  FOR_WALK,
  FOR_SKY,
  FOR_GLOW,
  FOR_DISTANT,
  FOR_NEARBY,
  FOR_LAMP,
  FOR_FOG = 4096,
  FOR_LAMP_IN_FOG,
  FOR_PANE_LAMP,
  FOR_PANE_RAY,
  FOR_ESCAPE,
} Purpose;

// A seed for one purpose at one scattering. Paths that skip a purpose still agree on the others.
static inline uint32_t sampler_seed(const Sampler *sampler, uint32_t step, uint32_t purpose) {
  return mix_bits(sampler->seed + (step * 8192 + purpose + 1) * 0x9e3779b9U);
}

// Plain random numbers, for the many steps of a walk.
static inline float next_random(uint32_t *state) {
  return (float)(mix_bits(*state += 0x9e3779b9U) >> 8) * 0x1p-24F;
}
