// Hands what rays have found to the shaders; see shaders/light/surfel.glsl.
#pragma once

#include "gpu/list_texture.h"
#include "raster/lights.h"
#include "trace/estimates.h"

// A zeroed one is empty.
typedef struct EstimateStore {
  ListTexture words, planes;
  GArray *word_parts, *plane_parts;  // a key for each part of those lists, and for where it lies
  GpuBuffer block;
  const Estimates *latest;  // may be NULL; lasts until the estimator runs again
} EstimateStore;

// Whether the view has the light that fog scatters. In the others, it only dims.
static inline bool stage_shows_fog(const Stage *stage) {
  return stage->fog_count && (stage->settings->view == VIEW_COLOR || stage->settings->view == VIEW_FOG);
}

// `estimates` may be NULL. Adds what the readers need to `inputs`, and sets KEY_ESTIMATES.
bool estimates_upload(EstimateStore *store, Device *device, const Stage *stage, const Estimates *estimates,
                      const LightArray *lights, ShaderInputs *inputs, Error *error);
// The same inputs, with nothing in them yet. They are enough to compile programs with.
void estimates_offer_blank(EstimateStore *store, const Stage *stage, const EstimateKinds *kinds,
                           ShaderInputs *inputs);
void estimate_store_clear(EstimateStore *store);
