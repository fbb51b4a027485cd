// The light that matte lobes get from the photons of hot spots. It falls off too steeply for the filter, so it is
// smoothed as a ratio to that of a few clusters of the photons, which has no noise.
#pragma once

#include "trace/indirect/hot_spots.h"

// `gathered` has the weight of each surfel's rays, and those with any are sampled. `sums` is used up.
bool hot_light_find(const HotSpots *spots, const Work *work, const RatioSums *gathered,
                    const Sparseness *sparseness, RatioSums *sums, vec4 *lights, Error *error);
