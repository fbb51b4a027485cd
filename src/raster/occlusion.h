// Screen-space ambient occlusion. It is found for the whole picture at once, so tiles show no seams.
#pragma once

#include "raster/aim.h"
#include "raster/batches.h"

// A zeroed one is empty.
typedef struct OcclusionStore {
  Target surfaces, noisy, smooth;
  GpuBuffer instances;
  uint64_t key;  // of what `smooth` holds
} OcclusionStore;

// Adds the result to `inputs`. It uses the frame block, which must be filled again afterwards.
bool occlusion_update(OcclusionStore *store, const Painter *painter, const Visible *visible, GpuBuffer *frame_block,
                      ShaderInputs *inputs, Error *error);
