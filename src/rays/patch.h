// A part of a triangle, which has been quartered some number of times.
#pragma once

#include "rays/point.h"

typedef struct Patch {
  unsigned object, triangle;
  float u, v;     // of its first corner
  float scale;    // of its sides; negative if it is upside down
  uint32_t code;  // two bits for each quarter that was taken, from the top
  int depth;
} Patch;

// From two random numbers. It keeps even spreads even (Heitz 2019).
static inline Hit patch_place(const Patch *patch, float x, float y) {
  return (Hit){.u = patch->u + patch->scale * (y > x ? x / 2 : x - y / 2),
               .v = patch->v + patch->scale * (y > x ? y - x / 2 : y / 2),
               .object = patch->object,
               .triangle = patch->triangle};
}

static inline Hit patch_middle(const Patch *patch) { return patch_place(patch, 2 / 3.0F, 2 / 3.0F); }

// The first three lie at its corners.
static inline Patch patch_quarter(Patch patch, uint32_t which) {
  float half = patch.scale / 2;
  patch.u += which & 1 ? half : 0;
  patch.v += which & 2 ? half : 0;
  patch.scale = which == 3 ? -half : half;
  patch.code |= which << (30 - 2 * patch.depth++);
  return patch;
}
