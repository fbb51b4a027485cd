// The textures that a map can name instead of a file.
#pragma once

#include "image/image.h"

extern const char *const pattern_names[];  // NULL-terminated

// Colour patterns hold sRGB codes and data patterns hold data, as their files would.
Image *pattern_make(int index, Error *error);
