// Figures about linear images.
#pragma once

#include "base/vec.h"
#include "image/image.h"

typedef struct Difference {
  double rmse, largest;  // over red, green and blue; a difference in alpha adds to each
  double psnr;           // in dB, for a peak of 1; infinite for equal images
  int largest_x, largest_y;
} Difference;

// `map`, if not NULL, gets the absolute differences.
bool image_compare(const Image *a, const Image *b, Difference *difference, Image **map, Error *error);
Vec3 image_mean(const Image *image);
Vec3 image_max(const Image *image);
