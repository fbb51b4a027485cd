// Equirectangular images, and the generated ones that an environment can name instead of a file.
#pragma once

#include "base/vec.h"
#include "image/image.h"

extern const char *const panorama_names[];  // NULL-terminated

Image *panorama_make(int index, Error *error);
// The inverse of u = atan2(z, x) / 2π + 0.5 and v = acos(y) / π, with v from the top row.
Vec3 panorama_direction(double u, double v);
