// An FBX file while Assimp's reading of it becomes a Model.
#pragma once

#include <assimp/scene.h>

#include "import/fbx/outline.h"
#include "import/model_maps.h"

// What the model has made of one of Assimp's nodes.
typedef struct FbxNode {
  const struct aiNode *source;
  int index;
  size_t first_weight, weight_count;
} FbxNode;

typedef struct Fbx {
  Model *model;
  Error *error;
  const struct aiScene *scene;
  const FbxOutline *outline;
  GHashTable *nodes;   // of FbxNode, by name
  GHashTable *images;  // by the name that a material gives; NULL for one that cannot be read
} Fbx;

// Gives the piece a mesh or a deformer; neither for points and lines.
bool fbx_read_mesh(const Fbx *fbx, const struct aiMesh *source, ModelNode *piece);
// Returns its slot.
int fbx_add_material(const Fbx *fbx, const struct aiMaterial *material);
void fbx_add_animation(const Fbx *fbx, const struct aiAnimation *source);

static inline Vec3 fbx_vector(struct aiVector3D v) { return v3(v.x, v.y, v.z); }
static inline Affine fbx_transform(struct aiMatrix4x4 m) {
  return (Affine){.axis = {v3(m.a1, m.b1, m.c1), v3(m.a2, m.b2, m.c2), v3(m.a3, m.b3, m.c3)},
                  .origin = v3(m.a4, m.b4, m.c4)};
}
