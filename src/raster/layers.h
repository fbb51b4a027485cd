// See-through surfaces, in the right order at each pixel. Depth peeling (Everitt 2001) finds their depths from the
// nearest layer on; the layers are then shaded from the farthest, each over what lies behind it.
#pragma once

#include "raster/frame.h"

enum { MOST_LAYERS = 16 };  // any behind those are blended in the order of their objects' centres

// A zeroed one is empty.
typedef struct LayerStore {
  Target depths[MOST_LAYERS];
  Target overview, background;     // see CanvasKind and glass_background
  Target behind[MOST_LAYERS + 1];  // what glass refracts; for an overview, one for each of its layers
  int count, overview_count;       // of the layers that the last canvas had, and the last overview
  GLuint framebuffer, query;
} LayerStore;

// Glass may show any part of the picture, so the tiles of a picture refract an overview of all of it.
typedef enum CanvasKind { CANVAS_PICTURE, CANVAS_OVERVIEW, CANVAS_TILE } CanvasKind;

typedef struct LayerCanvas {
  CanvasKind kind;
  const Aim *aim;
  GLuint color, opaque_depth;  // textures of one sample a pixel
} LayerCanvas;

// Call it once for a pass over a picture of several tiles, before the first of them.
bool layers_draw_overview(LayerStore *store, const Frame *frame, const MaterialPass *forward, int longest_side,
                          Error *error);
// Leaves the canvas as the framebuffer, with its opaque depth.
bool layers_draw(LayerStore *store, const Frame *frame, const MaterialPass *forward, const LayerCanvas *canvas,
                 Error *error);
