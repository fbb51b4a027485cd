// See-through surfaces, in the right order at each pixel. Depth peeling (Everitt 2001) finds their depths from the
// nearest layer on; the layers are then shaded from the farthest, each over what lies behind it.
#pragma once

#include "raster/frame.h"

enum { MOST_LAYERS = 16 };  // any behind those are blended in the order of their objects' centres

// A zeroed one is empty.
typedef struct LayerStore {
  Target depths[MOST_LAYERS];
  Target overview;  // of a picture that is drawn in several tiles: its opaque objects, for glass to refract
  GLuint behind;    // what glass refracts, with mipmaps
  GLuint framebuffer, query;
} LayerStore;

typedef struct LayerCanvas {
  const Aim *aim;
  GLuint color, opaque_depth;  // textures of one sample a pixel
  bool is_whole_picture;
} LayerCanvas;

// Call it once for a pass over a picture of several tiles, before the first of them.
bool layers_draw_overview(LayerStore *store, const Frame *frame, const MaterialPass *forward, Error *error);
// Leaves the canvas as the framebuffer, with its opaque depth.
bool layers_draw(LayerStore *store, const Frame *frame, const MaterialPass *forward, const LayerCanvas *canvas,
                 Error *error);
