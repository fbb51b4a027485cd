// An FBX file's objects and the connections between them, without their long lists of numbers. Assimp reads those,
// but loses the weights of morph targets and how textures wrap, which are looked up here.
#pragma once

#include "base/arena.h"
#include "base/error.h"

enum { FBX_MOST_ARGUMENTS = 8 };

typedef struct FbxRecord {
  const char *name;
  const char *arguments[FBX_MOST_ARGUMENTS];  // as text; "" past the last
  const char *label;                          // an object's own name
  struct FbxRecord *first_child, *next;
} FbxRecord;

typedef struct FbxOutline {
  Arena arena;
  bool is_binary;
  FbxRecord root;
  GHashTable *objects;  // by id, and by "Kind name"
  GHashTable *inputs;   // from an object's id to a GPtrArray of the connections that lead to it
} FbxOutline;

// Clear it also after a failure.
bool fbx_outline_read(FbxOutline *outline, const GString *file, Error *error);
void fbx_outline_clear(FbxOutline *outline);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FbxOutline, fbx_outline_clear)

// All of these accept NULL for an object, and give NULL, nothing or the fallback for what is missing.
// `kind` is a record's name: "Model", "Material", "Texture", "Geometry" or "Deformer".
const FbxRecord *fbx_object(const FbxOutline *outline, const char *kind, const char *name);
// The objects of a kind that are connected to it, in order; with `property`, only to that. The caller frees the
// list.
GPtrArray *fbx_inputs(const FbxOutline *outline, const FbxRecord *object, const char *kind, const char *property);
const FbxRecord *fbx_child(const FbxRecord *record, const char *name);
// One of the numbers of an object's property.
double fbx_property(const FbxRecord *object, const char *name, int component, double fallback);
