// The classic mistakes. Most replace one small shader file; the rest change how often a map is decoded.
#pragma once

#include "base/glsl.h"
#include "scene/material.h"
#include "scene/settings.h"

// Zeroed unless the settings' fault lies in the display pass, or with `in_display` false, before it.
GlslSwap fault_swap(const Settings *settings, bool in_display);
// How often a map's codes pass through the sRGB curve.
int map_decodes(const Settings *settings, MapRole role);
