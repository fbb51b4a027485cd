// Clustered light culling (Olsson et al. 2012): the view is cut into tiles and depth slices, and each cluster lists
// the lights whose range touches it.
#pragma once

#include "raster/lights.h"

// If that is worth it, fills `lists`, and describes them in the array.
void clusters_build(GpuBuffer *lists, const GpuLimits *limits, const Viewpoint *view, const Visible *visible,
                    LightArray *array);
