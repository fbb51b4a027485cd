// glTF's JSON. Assimp reads the geometry and the tree; materials and lamps are read here, since it loses parts of
// them.
#pragma once

#include "import/model_build.h"

typedef struct Gltf {
  Model *model;
  Value root;
  GPtrArray *buffers;  // of GBytes
  Value *images;       // each as the start of a map, once it has been asked for
  // The file as Assimp is to see it: nodes and materials are named by their index, so that they can be matched
  // again.
  GBytes *for_assimp;
} Gltf;

bool gltf_open(Gltf *gltf, Model *model, GBytes *file, Error *error);
void gltf_clear(Gltf *gltf);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Gltf, gltf_clear)

// Buffer N is offered to Assimp under this prefix followed by N.
#define GLTF_BUFFER_PREFIX "moonlit-buffer-"

// Lookups that give NULL, or the fallback, for anything missing or of the wrong type.
const Value *gltf_item(const Value *list, const Value *index);
const Value *gltf_named_item(const Gltf *gltf, const char *list, const char *index_as_name);
const Value *gltf_extension(const Value *owner, const char *name);
double gltf_number(const Value *owner, const char *key, double fallback);
const char *gltf_string(const Value *owner, const char *key, const char *fallback);

// Assimp has it only as floats. Leaves `position` alone if the node, which may be NULL, gives none.
void gltf_exact_position(const Value *node, Vec3 *position);
// The start of a map's table; nil for a missing file.
bool gltf_image(Gltf *gltf, const Value *index, Value *map, Error *error);
// `material` is NULL for glTF's default one.
bool gltf_material(Gltf *gltf, const Value *material, Value *fields, Error *error);
// False if the node has no lamp.
bool gltf_light(const Gltf *gltf, const Value *node, ModelNode *light);
