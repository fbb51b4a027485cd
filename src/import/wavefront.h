// Wavefront material libraries. Assimp drops map options and misreads Tr, so they are read here.
#pragma once

#include "import/model_build.h"

// Adds the library's materials to the model's.
bool wavefront_read_library(Model *model, const char *path, Error *error);
