// Shadow maps: drawn only when their content has changed, and described to the shaders.
#pragma once

#include "raster/batches.h"
#include "raster/shadow_sources.h"

// What lasts from one picture to the next. A zeroed one is empty.
typedef struct ShadowStore {
  GLuint depths, tints;  // texture arrays; the second holds what see-through casters let pass
  GLuint framebuffer, comparing_sampler, nearest_sampler;
  int side, layers, tint_layers;
  GHashTable *contents;  // a key for each map that the arrays hold, with its place in them
  uint64_t plan_key;     // of all that the last plan was made from
  bool has_tints, has_finer_maps;
  int map_count, first_rows[MOST_SHADOW_SOURCES];
  GpuBuffer source_block, map_block, instances;
} ShadowStore;

// Adds what the readers of the maps need to `inputs`.
bool shadows_update(ShadowStore *store, const Painter *painter, const Visible *visible,
                    const ShadowSources *sources, ShaderInputs *inputs, Error *error);
// For when the programs that drew them have changed.
void shadows_forget(ShadowStore *store);
