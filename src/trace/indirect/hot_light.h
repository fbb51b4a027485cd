// The light that matte lobes get from the photons of hot spots. It falls off too steeply for the filter, so it is
// smoothed as a ratio to that of their guide.
#pragma once

#include "trace/indirect/hot_spots.h"

// What the matte rays have found.
typedef struct Gathered {
  const RatioSums *sums;  // the surfels that have any weight in these are sampled
  const Sparseness *sparseness;
  const vec4 *lights;  // smoothed
} Gathered;

// `sums` is used up.
bool hot_light_find(const HotSpots *spots, const Work *work, Gathered gathered, RatioSums *sums, vec4 *lights,
                    Error *error);
