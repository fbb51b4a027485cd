// Materials from names, files and tables.
#pragma once

#include "scene/scene.h"

// As Importer.material.
Material *import_material(Scene *scene, const Value *base, const Value *overrides, const Origin *origin,
                          Error *error);
// Only what the files say, and not yet finished. `referrer` is the file that names it, or NULL.
Material *material_load(Scene *scene, const char *reference, const char *referrer, Error *error);
// Whether this is the path of a material, rather than a name to look up.
bool material_is_path(const char *reference);
// The one spelling of a path that Material.path has, however the script wrote it. The caller frees it.
char *material_file_name(const char *path);
