// The mark on a field's row says how early in the making of a picture the field is read. Renderers keep work from
// one picture to the next by keys that are derived from the marks, so a row without one is never overlooked.
#pragma once

#include "base/thing.h"

typedef enum Affects {
  AFFECTS_VISIBILITY,  // the default: which surface is seen at each sample, and its texels and normal
  AFFECTS_SHADING,     // the light that leaves it
  AFFECTS_FINISH,      // which view of that is read, and how it is shown
  AFFECTS_NOTHING,
} Affects;

// Each key covers its own fields and those that are read before them.
typedef struct FieldKeys {
  uint64_t visibility, shading, finish;
} FieldKeys;

FieldKeys thing_keys(const Thing *thing);
