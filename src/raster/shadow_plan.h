// Decides which shadow maps the sources need, and fits each to what can cast a shadow in it.
#pragma once

#include "raster/shadow_sources.h"

// How casters are drawn into a map. All but the last are opaque.
typedef enum CasterKind {
  CASTERS_PUSHED,       // a little deeper, so that they leave a crease with a neighbour clean
  CASTERS_IN_PLACE,     // with the light on one side and the camera on the other, where pushing would leak
  CASTERS_DOUBLED,      // walls like that, also drawn a little towards their lit side, so that no lifted point gets
                        // through
  CASTERS_SEE_THROUGH,  // they tint the light
  CASTER_KIND_COUNT
} CasterKind;

typedef struct ShadowMap {
  int row;       // in the shaders' table
  int finer;     // the row of the next map within it, or its own
  int level;     // 0 for the widest of its face
  Affine frame;  // of the face
  bool perspective;
  Bounds window;  // x and y in the face's plane, which in perspective is z = 1; z from near to far
  double blur;    // the widest, in the plane
  int side;       // in texels
  GArray *casters[CASTER_KIND_COUNT];  // of Item
} ShadowMap;

typedef struct ShadowPlan {
  GArray *maps;                         // of ShadowMap
  int first_rows[MOST_SHADOW_SOURCES];  // each face has a row for its widest map, whether or not it needs one
  int row_count;
  int layer_side;       // in texels; a soft source's maps are half as wide
  double spare_layers;  // that finer maps may still take
} ShadowPlan;

void shadow_plan_make(ShadowPlan *plan, const Stage *stage, const Visible *visible, const ShadowSources *sources);
void shadow_plan_clear(ShadowPlan *plan);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ShadowPlan, shadow_plan_clear)
