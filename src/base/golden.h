// Steps of these sizes never repeat, and leave points as evenly spread as can be, however many there are.
#pragma once

#include <stdint.h>

#define GOLDEN_SHARE 0.6180339887498949  // of the way from 0 to 1, or of a turn
#define GOLDEN_ANGLE 2.399963229728653   // in radians

// Where that many steps of GOLDEN_SHARE lead, from 0 up to 1.
static inline float golden_fraction(uint32_t steps) { return (float)(steps * 0x9e3779b9U >> 8) * 0x1p-24F; }
