// Wavefront material libraries: MTL files.
#pragma once

#include "import/model_build.h"

// Adds the library's materials to the model's.
bool wavefront_read_library(Model *model, const char *path, Error *error);
// The same from its text, which this changes.
void wavefront_parse_library(Model *model, const char *path, char *text);
