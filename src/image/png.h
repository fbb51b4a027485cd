#pragma once

#include "image/image.h"

// Writes an 8-bit image, several times faster than stb or libpng do.
bool png_encode(const Image *image, GString *out, Error *error);
// The size that a PNG's header claims, however large. False if it is no PNG.
bool png_read_size(const uint8_t *bytes, size_t size, int *width, int *height);
