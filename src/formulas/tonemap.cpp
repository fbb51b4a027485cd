#include <glib.h>

#include "formulas/lanes.h"

extern "C" {
#include "formulas/tonemap.h"
}

namespace {

GLSL_FUNCTIONS
#include "display/tonemap.glsl"

// The upper bound keeps the curves' squares within a float.
template <vec3 Curve(vec3)>
void apply(float *pixels, size_t count, int stride) {
  for (size_t i = 0; i < count; i++, pixels += stride) {
    vec3 shown = clamp(Curve(clamp(vec3(pixels[0], pixels[1], pixels[2]), 0, 1e15F)), 0, 1);
    for (int c = 0; c < 3; c++) pixels[c] = shown.lanes[c];
  }
}

}  // namespace

void formula_tonemap(Tonemap curve, float *pixels, size_t count, int stride) {
  switch (curve) {
    case TONEMAP_NONE: return apply<tonemap_none>(pixels, count, stride);
    case TONEMAP_NEUTRAL: return apply<tonemap_neutral>(pixels, count, stride);
    case TONEMAP_ACES: return apply<tonemap_aces>(pixels, count, stride);
    case TONEMAP_AGX: return apply<tonemap_agx>(pixels, count, stride);
    case TONEMAP_REINHARD: return apply<tonemap_reinhard>(pixels, count, stride);
  }
}
