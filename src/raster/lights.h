// The light array, and what the light loop needs to know about it.
#pragma once

#include "raster/device.h"
#include "raster/frustum.h"

// What lasts from one picture to the next. A zeroed one is empty.
typedef struct LightStore {
  GpuBuffer rows, block, clusters;
  GLuint patterns, albedo_tables;
  uint64_t pattern_content;
  int albedo_table_count;
} LightStore;

typedef struct LightArray {
  // Of StageLight: those without a range, then the rest. The order does not depend on
  // culling, so neither does the rounding of their sum.
  GPtrArray *order;
  LightingBlock block;
  bool clustered;
  int max_per_pixel;  // that one pixel may loop over
} LightArray;

typedef struct LightRequest {
  bool lights;    // else the array is empty
  bool clusters;  // may be used
} LightRequest;

// Uploads and binds the array, and adds what its readers need to `inputs`.
LightArray lights_upload(LightStore *store, const Device *device, const Stage *stage, const Visible *visible,
                         LightRequest request, ShaderInputs *inputs);
void lights_bind_block(LightStore *store, const LightingBlock *block);
// The tables that the BRDF reads; lights_upload adds them too.
void lights_add_albedo_tables(LightStore *store, const Stage *stage, ShaderInputs *inputs);
