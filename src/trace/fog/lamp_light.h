// The light of a lamp that fog scatters once, into a ray. The path tracer takes one sample of this integral for
// each path, and the rasteriser a row of them.
#pragma once

#include "rays/sampler.h"
#include "trace/lit_world.h"

enum { MAX_MARCH_STOPS = 4 };

typedef struct March {
  Ray ray;
  vec4 random;      // the first is where each sample lies within its step
  Sampler sampler;  // of the path, if it has one
  int steps;        // for each lamp and each fog
  // An estimate follows the rasteriser's rules for shadows, and finds the extinction only at every few steps.
  bool is_estimate;
  bool has_photon_beams;   // they carry what glass bends, and the rest passes it in a straight line
  float blur, blur_slope;  // in metres at the ray's origin, and for each metre: a lamp's glow is no sharper
  int stop_count;
  float stops[MAX_MARCH_STOPS];  // distances along the ray
  // The results, which are added to: the light that is scattered before each stop, and the variance of the total
  // of its channels, for all of the ray.
  vec3 lights[MAX_MARCH_STOPS];
  float variance;
  bool is_in_shadow;  // anywhere
  bool meets_shadow;  // the edge of one, or a wisp's

} March;

void march_lamp(March *march, const LitWorld *lit, const Lamp *lamp, float gain);
// Whether the ray passes close to its beam where that is narrower than the blur, so that the rays around may all
// miss it.
bool march_skirts_thin_beam(const March *march, const Lamp *lamp);
// One of the lamps, by its likely share. `random` is from 0 to below 1.
void march_picked_lamp(March *march, const LitWorld *lit, float random);
static inline void march_each_lamp(March *march, const LitWorld *lit) {
  for (int i = 0; i < lit->lamps.count; i++) march_lamp(march, lit, &lit->lamps.all[i], 1);
}
