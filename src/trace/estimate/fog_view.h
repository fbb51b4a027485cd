// The fog between the camera and each surfel. The lamps' light is marched along the rays of a sparser grid, whose
// steps interleave, and each surfel takes it from those nearby that end about as deep in the fog as it lies.
#pragma once

#include "trace/estimate/fog_glow.h"
#include "trace/estimate/fog_shafts.h"

// They get ESTIMATE_FOG and ESTIMATE_FOG_BEYOND.
bool fog_view_find(const Work *work, const SurfelGrid *grid, FogShafts *shafts, vec4 *to_surfels, vec4 *beyond,
                   Error *error);
