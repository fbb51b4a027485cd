// No ray can meet a lamp without a size. So where a chain has been turned sharply, it takes the share of its cell
// that the lamp's image fills.
#pragma once

#include "trace/path_state.h"

// After the turn, for a path that has its cell. Even the smoothest lobe has some width: `spread`, in radians.
void path_add_lamp_images(Path *path, float spread);
