// A model file as plain data, and its use in a scene as a tree of parts.
#pragma once

#include "scene/light.h"
#include "scene/object.h"

typedef struct ModelNode {
  int parent;    // an earlier node, or -1
  Value fields;  // of the part, or of the light
  Mesh *mesh;
  int material;
  bool is_light;
  LightKind light_kind;
} ModelNode;

// Cached, and shared by every scene that names the file.
typedef struct Model {
  Resource resource;
  char *path;
  Arena arena;
  GArray *nodes;        // of ModelNode
  Value materials;      // a list of tables of fields
  GPtrArray *assets;    // the meshes and embedded images that the above point to
  GPtrArray *warnings;  // of strings
  Sources *sources;     // the file and those that it names
} Model;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, resource_unref)

// One ml.model's own materials.
struct ModelUse {
  Resource resource;
  Model *model;
  GPtrArray *materials;
};

extern const FieldType field_model;  // ModelUse *

Model *model_new(const char *path);
bool model_check(const Object *object, Error *error);
// Makes or resizes the parts, after the fields in `touched` were assigned.
bool model_unfold(Object *object, FieldMask touched, Error *error);
Material *model_part_material(const Object *object);
// Both list the names on a miss.
Node *model_find(const Object *object, const char *name, Error *error);
int model_material_slot(const ModelUse *use, const char *name, Error *error);
const char *model_material_name(const ModelUse *use, int slot);
