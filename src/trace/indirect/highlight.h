// A site or a photon has one luminance, as a matte surface does. Its gloss and its sheen favour some directions,
// though, so each ray that takes its light asks how much brighter or dimmer it looks from there.
#pragma once

#include "trace/indirect/albedos.h"

// One of the directions that light arrives from, picked by how much of it is given back. Across many sites, that
// comes to the same as a highlight for each.
typedef struct Incidence {
  vec3 direction;
  float thrown;  // how far photons carry the gloss of that light, from 0 to 1
  float sum, random;
} Incidence;

static inline void incidence_add(Incidence *incidence, vec3 direction, vec3 given_back, float thrown) {
  if (!reservoir_takes(&incidence->sum, &incidence->random, total(given_back))) return;
  incidence->direction = direction;
  incidence->thrown = thrown;
}

// A zeroed one looks the same from all sides.
typedef struct Highlight {
  float alpha, grazing_gain, sheen_roughness;
  float normal[3], to_light[3];
  float uneven[3];           // the share of the luminance that the two lobes stand for
  float gloss[3], sheen[3];  // and each one's, over its albedo
} Highlight;

// `luminance` is the total of all that the place gives back. What did not come by `incidence` leaves evenly.
Highlight highlight_of(const Albedos *albedos, vec3 normal, const Incidence *incidence, float luminance);

// For a ray that arrives in this direction.
vec3 highlight_gain(const Highlight *highlight, vec3 direction);
