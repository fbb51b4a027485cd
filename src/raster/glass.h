// What the glass in view needs of the picture behind it.
#pragma once

#include "raster/frustum.h"

typedef enum Refraction { REFRACTION_NONE, REFRACTION_SHARP, REFRACTION_BLURRED } Refraction;

Refraction glass_refraction(const Stage *stage, const Visible *visible);
// Glass looks its light up in the picture, where it must not find what stands in front of it. These are the opaque
// items that are left without such things; NULL if there is nothing to leave out.
GArray *glass_background(const Stage *stage, const Visible *visible);
