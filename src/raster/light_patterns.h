// Gobos and IES tables, as the layers of one texture.
#pragma once

#include "raster/lights.h"

// Gives the rows of the lights that have a pattern their layer.
void light_patterns_upload(LightStore *store, const GPtrArray *lights, LightRow *rows, ShaderInputs *inputs);
