// Beside something bright, a level's detail is kept with all its noise, which shows as dents along the edge. So
// each value is drawn towards those pairs of opposite neighbours from which it differs by no more than noise. Those
// lie along the lines of even light.
#pragma once

#include "trace/estimate/pyramid.h"

// `values` are of this level's surfels; those whose last lane is 0 are not known. `dispersion` is the variance of
// this one's noise, over its value.
vec4 smoothed_along_isophotes(const Pyramid *pyramid, int level, const vec4 *values, uint32_t surfel,
                              float dispersion);
