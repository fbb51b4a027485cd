// What objects, lights and the camera share: a place in the tree.
#pragma once

#include "base/thing.h"

typedef enum NodeRole { NODE_OBJECT, NODE_LIGHT, NODE_CAMERA } NodeRole;

typedef struct Node Node;
struct Node {
  Thing thing;
  NodeRole role;
  char *name;
  Node *parent;  // owned; a parent does not own its children
  bool visible, removed;
  Vec3 position;
  GQueue children;
  Node *listed_under;  // whose `children` holds `sibling_link`
  GList sibling_link, scene_link;
};

// Loops over a GQueue.
#define EACH(Type, item, queue)                                                         \
  for (GList *item##_link = (queue).head; item##_link; item##_link = item##_link->next) \
    for (Type *item = item##_link->data; item; item = NULL)

enum { NODE_NAME, NODE_PARENT, NODE_VISIBLE, NODE_FIELD_COUNT };

extern const FieldType field_parent;

// The first rows of the objects' and the lights' tables.
#define NODE_FIELDS                                                                                               \
  {FIELD(Node, name, field_text), .help = "For --set, the panel and the probe."},                                 \
      {FIELD(Node, parent, field_parent), .help = "An object, a light or the camera, which it then moves with."}, \
  {                                                                                                               \
    FIELD(Node, visible, field_bool), "true", .help = "False hides it and its children."                          \
  }

// One row of a family's table of types. The file that uses it defines `fields`, `check`, `settle` and `advise`.
#define NODE_TYPE(Struct, family_name, which, type_name, help_text) \
  [which] = {.name = (type_name),                                   \
             .family = (family_name),                               \
             .help = (help_text),                                   \
             .size = sizeof(Struct),                                \
             .fields = fields,                                      \
             .field_count = G_N_ELEMENTS(fields),                   \
             .kind = (which),                                       \
             .check = check,                                        \
             .settle = settle,                                      \
             .advise = advise}

// NULL for a thing that is no node.
Node *thing_node(const Thing *thing);
// For the `settle` hook of every node type.
void node_settle(Node *node);
// Takes it and its descendants out of the scene. Handles to them stay safe, and say that they were removed.
void node_remove(Node *node);
// Walks `root` and its descendants, parents first; NULL after the last.
Node *node_next(const Node *node, const Node *root);

// From its own space to its parent's, and to the world.
Affine node_local(const Node *node);
Affine node_world(const Node *node);
Affine node_parent_world(const Node *node);
