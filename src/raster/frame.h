// One picture, prepared: what all of its passes read. Preparing runs the steps that do not depend on the pass.
#pragma once

#include "raster/aim.h"
#include "raster/batches.h"
#include "raster/estimates.h"
#include "raster/glass.h"
#include "raster/lights.h"
#include "raster/occlusion.h"
#include "raster/shadow_maps.h"

// What the steps keep on the GPU from one picture to the next. One frame uses it at a time. A zeroed one is empty.
typedef struct FrameStore {
  MaterialTable materials;
  LightStore lights;
  EstimateStore estimates;
  ShadowMapStore shadow_maps;
  OcclusionStore occlusion;
  GpuBuffer frame_block, environment_block, instances, background_instances;
} FrameStore;

typedef enum Purpose {
  PURPOSE_PICTURE,  // the view that the settings name
  PURPOSE_ID_PASS,  // which object is nearest
  PURPOSE_PROBE,    // one quantity of one object
} Purpose;

typedef struct FrameRequest {
  Purpose purpose;
  double nudge;  // see raster_id_pass
  bool is_draft;
} FrameRequest;

typedef struct Frame {
  Painter painter;
  FrameStore *store;
  Purpose purpose;
  bool shows_light;  // as against data, which takes the nearest surface at each pixel's centre
  bool needs_lights, shows_shadow_map, is_draft;
  int samples, passes;  // multisamples in each pass, and passes over each tile
  Visible visible;
  LightArray lights;
  Batches batches;
  Refraction refraction;
  Batches background;           // see glass_background; its list is NULL where that is
  ShaderInputs surface_inputs;  // for the shaders that light surfaces, but for what rays find
  ShaderInputs backdrop_inputs;
} Frame;

bool frame_prepare(Frame *frame, Device *device, FrameStore *store, const Stage *stage, FrameRequest request,
                   Error *error);
void frame_clear(Frame *frame);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Frame, frame_clear)
void frame_store_clear(FrameStore *store);

// The longest side that is drawn in one piece.
int frame_tile_side(const Frame *frame);
// Whether its passes look through different points of the lens, so that each needs rays of its own.
static inline bool frame_looks_through_lens(const Frame *frame) {
  return frame->painter.stage->viewpoint.lens_radius > 0 && frame->passes > 4;
}
static inline bool frame_needs_estimates(const Frame *frame) {
  return frame->needs_lights && !frame->shows_shadow_map && stage_needs_estimates(frame->painter.stage);
}
EstimateRequest frame_estimate_request(const Frame *frame, const Aim *aim);
// Has the rays cast for a pass, and gives all the inputs of the shaders that light surfaces in it.
bool frame_light_pass(const Frame *frame, Estimator *estimator, const Aim *aim, ShaderInputs *inputs, Error *error);
// How the forward shaders draw with those inputs.
MaterialPass frame_forward_pass(const Frame *frame, const ShaderInputs *inputs);
static inline void frame_aim(const Frame *frame, const Aim *aim) {
  aim_upload(&frame->store->frame_block, frame->painter.stage, &frame->visible, aim);
}
