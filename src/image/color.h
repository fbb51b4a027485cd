// Colours are linear, with sRGB's primaries.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/vec.h"

// The piecewise curve of IEC 61966-2-1.
double srgb_encode(double linear);
double srgb_decode(double encoded);
// The same for 8-bit codes, by table.
const float *srgb_code_table(void);
uint8_t srgb_nearest_code(float linear);

static inline double color_luminance(Vec3 color) { return v3_dot(color, v3(0.2126, 0.7152, 0.0722)); }
Vec3 color_from_hex(uint32_t rrggbb);
// "#rrggbb", "#rgb" or a CSS name.
bool color_from_text(const char *text, Vec3 *color, Error *error);
// A black body from 1000 to 15000 K, at luminance 1.
Vec3 color_from_kelvin(double kelvin);
