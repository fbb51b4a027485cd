// The curves of shaders/display/tonemap.glsl, on the CPU.
#pragma once

#include "scene/settings.h"

// From exposed light to display light between 0 and 1, both linear, in place. Each pixel starts with its RGB, and
// they lie `stride` floats apart.
void formula_tonemap(Tonemap curve, float *pixels, size_t count, int stride);
