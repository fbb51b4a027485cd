// Soft shadows in screen space. They take many taps and change slowly, so they are worked out for fewer pixels, and
// smoothed, before any surface is lit. A surface that the masks do not show works out its own.
#pragma once

#include "raster/prepass.h"
#include "raster/shadows.h"

// A zeroed one is empty.
typedef struct MaskStore {
  Prepass prepass;
  Target sums, blurred[2];
  // An array. Its first layer is the prepass, and one follows for each soft light, and for the environment.
  GLuint masks, framebuffer;
  int width, height, layers;
  uint64_t key;  // of what it holds
} MaskStore;

// `inputs` has the shadow maps, and gets the masks. It uses the frame block, which must be filled again afterwards.
bool shadow_masks_update(MaskStore *store, const Painter *painter, const Visible *visible,
                         const ShadowSources *sources, uint64_t shadows_key, GpuBuffer *frame_block,
                         ShaderInputs *inputs, Error *error);
