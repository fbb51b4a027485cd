// An affine transform taken apart into what people set: it stretches, then turns, then moves.
#pragma once

#include "base/vec.h"

typedef struct Placement {
  Vec3 position;
  Vec3 rotation;  // degrees about X, then Y, then Z
  Vec3 scale;
  Vec3 shear;  // how far the tip of Y leans along X, and that of Z along X and along Y
} Placement;

static inline Placement placement_identity(void) { return (Placement){.scale = v3_all(1)}; }
// Exact for any transform, also one that flattens space. A mirror shows as a negative scale along X.
Placement placement_from_affine(const Affine *transform);
Affine placement_to_affine(const Placement *placement);
