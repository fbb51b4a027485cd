// The classic mistakes that replace one small shader file. Those of decoding are the stage's, and those of encoding
// the picture's.
#pragma once

#include "base/glsl.h"
#include "scene/settings.h"

// Zeroed unless the settings' fault is one of them.
GlslSwap fault_swap(const Settings *settings);
