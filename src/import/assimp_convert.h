// Assimp's meshes, and the materials and lamps of the formats that have no reader of their own here.
#pragma once

#include <assimp/scene.h>

#include "import/model_build.h"

// NULL, without failing, for points and lines. glTF's vertex colours are linear; other formats hold sRGB codes.
bool assimp_mesh(const struct aiMesh *source, bool linear_colors, Mesh **mesh, Error *error);
const char *assimp_material_name(Model *model, const struct aiMaterial *material);
bool assimp_material(Model *model, const struct aiScene *scene, const struct aiMaterial *material, Value *fields,
                     Error *error);
// False if the node has no lamp.
bool assimp_light(Model *model, const struct aiScene *scene, const struct aiNode *node, ModelNode *light);
Affine assimp_transform(const struct aiMatrix4x4 *matrix);
// From an FBX file's axes and unit to ours; the identity for other formats.
Affine assimp_conventions(const struct aiScene *scene);
