// Clustered light culling (Olsson et al. 2012): the view is cut into tiles and depth slices, and each cluster lists
// the lights whose range touches it.
#pragma once

#include "render/frame.h"

// Sets frame->clustered, and if so binds the lists.
void clusters_build(Frame *frame);
