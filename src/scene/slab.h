// An object's own box, turned and scaled with it.
#pragma once

#include "base/vec.h"

// The box as the space between its two broadest sides.
typedef struct Slab {
  Vec3 normal;
  Vec3 sides[2];  // a point of each; the normal points out of the second
} Slab;

Slab slab_of_box(Bounds box, const Affine *world);
bool box_contains(Bounds box, const Affine *world, Vec3 point);
