#pragma once

#include "image/image.h"

// Writes an 8-bit image, several times faster than stb or libpng do.
bool png_encode(const Image *image, GString *out, Error *error);
