// Parts a panorama into its sun and the rest. Together they have the panorama's light.
#pragma once

#include "base/vec.h"
#include "image/image.h"

typedef struct PanoramaSun {
  Vec3 direction;
  Vec3 illuminance;  // head-on
} PanoramaSun;

// Dims the brightest small spot of these RGB floats in place, and returns what that took. It takes nothing unless
// that is a good part of all the light.
PanoramaSun panorama_take_sun(Image *panorama);
