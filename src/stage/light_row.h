// A light as the formulas of shaders/light/reach.glsl read it, in both renderers.
#pragma once

#include "stage/shared_struct.h"

typedef enum LightShape { LIGHT_SHAPE_POINT, LIGHT_SHAPE_BALL, LIGHT_SHAPE_RECTANGLE, LIGHT_SHAPE_DISC } LightShape;

// The three colours hold the light's strength times its weight for that term.
// clang-format off
#define LIGHT_ROW(X) \
  X(vec3, place)                  /* or the way to a distant light */ \
  X(float, is_nearby)             /* 1, or 0 for a distant light */ \
  X(vec3, diffuse) \
  X(float, inverse_range_squared) /* 0 without a range; negative for glTF's window, which is not squared */ \
  X(vec3, specular) \
  X(float, absorption) \
  X(vec3, attenuation) \
  X(float, edge)                  /* a ConeEdge */ \
  X(vec3, direction)              /* the way that it shines */ \
  X(float, cos_outer)             /* below -1 without a cone */ \
  X(vec3, ambient) \
  X(float, cone_scale) \
  X(vec3, right)                  /* along its width */ \
  X(float, shape)                 /* a LightShape */ \
  X(vec2, half_size)              /* in metres; a ball's radius twice */ \
  X(float, gobo_scale)            /* 1 / tan(outer) if its pattern is a gobo; 0 if it is an IES table */ \
  X(float, pattern)               /* the renderer's own number for its pattern, or -1 without one */
// clang-format on

typedef struct LightRow {
  LIGHT_ROW(STD140_MEMBER)
} LightRow;
