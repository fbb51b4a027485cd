// Frustum culling: the objects that may be in view, and near and far planes that are fitted to them.
#pragma once

#include "stage/stage.h"

// An object to draw.
typedef struct Item {
  guint object;  // in the stage
  bool in_view, seen_from_outside;
  double depth, farthest;  // of its centre, and of its bounds
} Item;

typedef struct Visible {
  GArray *items;  // of Item; without object_culling, those out of view too
  double near, far;
} Visible;

Visible frustum_cull(const Stage *stage);
