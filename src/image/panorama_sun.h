// Parts a panorama into its suns, or small lamps, and the rest. Together they have the panorama's light.
#pragma once

#include "base/vec.h"
#include "image/image.h"

enum { MAX_PANORAMA_SUNS = 4 };

typedef struct PanoramaSun {
  Vec3 direction;
  Vec3 illuminance;  // head-on
} PanoramaSun;

// Dims the brightest small spots of these RGB floats in place, and gives what that took of each. It takes only
// those that are a good part of all the light, and returns their number.
int panorama_take_suns(Image *panorama, PanoramaSun suns[MAX_PANORAMA_SUNS]);
