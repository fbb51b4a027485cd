#pragma once

#include "import/model_build.h"
#include "scene/scene.h"

bool model_is_path(const char *path);
// As Importer.model: from the cache while none of its files has changed.
Model *import_model(Scene *scene, const char *path, Error *error);
