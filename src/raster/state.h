// The rasteriser's lasting state, for the files that implement raster.h.
#pragma once

#include "raster/darkroom.h"
#include "raster/raster.h"
#include "raster/tile.h"

// A picture under way.
typedef struct Job {
  Stage *stage;
  FrameRequest request;
  Frame frame;
  bool is_prepared;  // `frame` is what the stores hold
  ShaderInputs pass_inputs;
  int lit_pass;  // that those are for, or -1
  Wanted wanted;
  int tile_side;  // the longest that is allowed
  Tiling tiling;
  Sums sums;
  Image *nearest;  // an id pass, if the picture is to be blurred by depth
} Job;

struct Raster {
  Backend backend;
  Device device;
  Estimator *estimator;
  FrameStore frames;
  TileStore tiles;
  Job job;
  Sum linear, toned, ids;
  Darkroom darkroom;
  Target answers;  // of the probe and the BRDF
  GpuBuffer directions;
  bool is_warm;  // a picture with estimates has been drawn
};

// Starts afresh in a new context if the present one will not do for this stage. That ends the picture under way.
bool raster_make_ready(Raster *raster, const Stage *stage, Error *error);

// For whoever uses the stores between the steps of the picture.
static inline void raster_interrupt(Raster *raster) {
  gpu_use(raster->device.context);
  raster->job.is_prepared = false;
}
