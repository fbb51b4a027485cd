// No ray can meet a lamp without a size. So where a chain has been turned sharply, it takes the share of its cell
// that the lamp's image fills.
#pragma once

#include "trace/path_state.h"

enum { MAX_LAMPS_WITH_IMAGES = 64 };

// Whether the path knows its cell, and has few enough lamps to look at each.
static inline bool path_sees_lamp_images(const Path *path) {
  return path->differentials && !path->differentials->is_cone && path->lit->lamps.count <= MAX_LAMPS_WITH_IMAGES;
}

// After the turn. Even the smoothest lobe has some width: `spread`, in radians.
void path_add_lamp_images(Path *path, float spread);
