// The light in fog that does not come straight from lamps, glowing things or the environment's peaks: that of its
// dim part, of surfaces, and of the fog itself. It changes slowly across the picture, so the path tracer finds it
// for a coarse grid.
#pragma once

#include "trace/estimate/work.h"

enum { GLOW_SIDE = 40 };  // the most columns and rows

typedef struct FogGlow {
  vec3 values[GLOW_SIDE * GLOW_SIDE];    // the luminance that the fog would show, if it hid all that is behind it
  float stopped[GLOW_SIDE * GLOW_SIDE];  // the mean share of its rays' light that the fog stops
  vec3 mean;
  int columns, rows;
  // A wide lens is drawn as several faces. Each has the grid of the whole picture, so that they agree.
  RayCamera camera;
  bool is_face;
  float stride;  // in that camera's pixels
  float pixels_per_cell;
  bool is_dark, is_traced;
} FogGlow;

// Whether it needs paths, and so all of the world's light.
static inline bool fog_glow_is_traced(const Stage *stage) {
  return stage->fog_count && (stage->is_indirect || v3_largest(stage->environment.color) > 0);
}

void fog_glow_find(FogGlow *glow, const Work *work, const SurfelGrid *grid);
// At a cell, whose ray has this direction and this share of its light stopped; or 0, if that is not known.
vec3 fog_glow_at(const FogGlow *glow, int x, int y, vec3 direction, float stopped);
