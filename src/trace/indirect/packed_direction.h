// A direction in three bytes, to within half a degree.
#pragma once

#include "rays/vectors.h"

typedef struct PackedDirection {
  int8_t at[3];
} PackedDirection;

static inline PackedDirection direction_pack(vec3 direction) {
  vec3 scaled = direction * 127;
  return (PackedDirection){{(int8_t)scaled[0], (int8_t)scaled[1], (int8_t)scaled[2]}};
}

static inline vec3 direction_unpack(PackedDirection packed) {
  return normalize(vec(packed.at[0], packed.at[1], packed.at[2]));
}
