// Decides which shadow maps a frame needs, and fits each to what can cast a shadow in it.
#pragma once

#include "render/frame.h"

typedef struct ShadowSource {
  Affine frame;  // +Z is the way the light travels, unless it is a cube
  bool perspective, cube;
  double softness;  // as a tangent
} ShadowSource;

typedef struct ShadowMap {
  int light, face, level;
  Affine frame;  // of the face
  bool perspective;
  Bounds window;    // x and y in the face's plane, which in perspective is z = 1; z from near to far
  double blur;      // the widest, in the plane
  GArray *casters;  // of Item
} ShadowMap;

typedef struct ShadowPlan {
  ShadowSource sources[LIMIT_SHADOW_LIGHTS];
  GArray *maps;  // of ShadowMap; the index is the layer
  int size;      // texels a side
} ShadowPlan;

void shadow_plan_make(ShadowPlan *plan, const Frame *frame);
void shadow_plan_clear(ShadowPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShadowPlan, shadow_plan_clear)
