// The glow that a lens or an eye spreads around bright things.
#pragma once

#include "image/image.h"

// Moves this share of each pixel's light into a glow, whose size goes with the picture's. The sum is kept. The
// image is RGB floats, or premultiplied RGBA.
Image *bloom_spread(const Image *linear, double share, Error *error);
