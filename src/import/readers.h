// The readers of the model formats. Each fills an empty Model from a file's bytes, which it may change.
#pragma once

#include "import/model_build.h"

bool read_fbx(Model *model, GString *file, Error *error);
bool read_gltf(Model *model, GString *file, Error *error);  // and GLB
bool read_obj(Model *model, GString *file, Error *error);
bool read_ply(Model *model, GString *file, Error *error);
bool read_stl(Model *model, GString *file, Error *error);
