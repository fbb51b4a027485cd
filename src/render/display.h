// From the radiance target's samples to a picture's pixels: the mean, exposure, tone mapping and encoding.
#pragma once

#include "render/frame.h"

// Names of functions in shaders/display.frag.
typedef struct DisplaySteps {
  const char *each_sample, *the_mean;
} DisplaySteps;

// Runs the steps from `source` into the target being drawn to, with the result times `weight`.
bool display_run(const Frame *frame, const Target *source, DisplaySteps steps, float weight, Error *error);
// Adds one of several passes to the sums that the picture's faces need.
bool display_accumulate(const Frame *frame, const Picture *picture, int pass, int passes, Error *error);
// Fills the tile's part of the picture, from those sums or straight from the radiance.
bool display_read(const Frame *frame, Tile tile, Picture *picture, bool accumulated, Error *error);
