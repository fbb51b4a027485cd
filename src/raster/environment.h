// Light from all round, and the backdrop.
#pragma once

#include "raster/device.h"

typedef struct EnvironmentUse {
  bool lights, backdrop;
  bool parts_sun;  // the highlight of a sun in the map is shaded as a lamp's
} EnvironmentUse;

// Filters the map if this is its first use, and fills and binds the environment's block. Adds what is needed to the
// inputs of the shaders that light surfaces, and of the one that shows the backdrop.
bool environment_upload(GpuBuffer *buffer, Device *device, const StageEnvironment *environment, EnvironmentUse use,
                        ShaderInputs *surfaces, ShaderInputs *backdrop, Error *error);
