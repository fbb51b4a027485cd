// A clear sky from the scattering of sunlight in the air (Nishita et al. 1993), with ozone, and with light that has
// scattered many times as Hillaire (2020) estimates it. The sun's own disc is not in it.
#pragma once

#include "image/image.h"

// A panorama with the sun at this elevation over +X, in radians. Its radiance is for a sun that would give 1 lux,
// and be white, if it stood overhead.
Image *sky_panorama(double elevation, Error *error);
