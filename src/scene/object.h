#pragma once

#include "scene/material.h"
#include "scene/node.h"
#include "scene/placement.h"
#include "scene/shapes.h"

// The shapes come first, numbered as in Shape.
typedef enum ObjectKind {
  OBJECT_SPHERE,
  OBJECT_BOX,
  OBJECT_PLANE,
  OBJECT_CYLINDER,
  OBJECT_CONE,
  OBJECT_TORUS,
  OBJECT_SHADER_BALL,
  OBJECT_MESH,
  OBJECT_METER,  // regions go between OBJECT_MESH and OBJECT_MODEL
  OBJECT_FOG,
  OBJECT_MODEL,
  OBJECT_GROUP,
  OBJECT_PART,  // a node of a model
  OBJECT_KIND_COUNT,
} ObjectKind;

enum {
  OBJECT_POSITION = NODE_FIELD_COUNT,
  OBJECT_ROTATION,
  OBJECT_SCALE,
  OBJECT_MATRIX,
  OBJECT_MATERIAL,
  OBJECT_FILE,
  OBJECT_FIT,
  OBJECT_ANIMATION,
  OBJECT_ANIMATION_TIME,
  OBJECT_VARIANT,
  OBJECT_CAMERA,
  OBJECT_LIGHTS,
  OBJECT_POSITIONS,
  OBJECT_INDICES,
  OBJECT_NORMALS,
  OBJECT_UVS,
  OBJECT_COLORS,
  OBJECT_RADIUS,
  OBJECT_SEGMENTS,
  OBJECT_TUBE_RADIUS,
};

typedef struct NumberList NumberList;
typedef struct ModelUse ModelUse;

typedef struct FogFields {
  Vec3 size, color;
  double density, anisotropy, noise, noise_size;
  double falloff;  // 0 while not set
} FogFields;

typedef struct Object {
  Node node;
  Vec3 rotation, scale;
  Vec3 shear;             // see Placement
  struct Matrix *matrix;  // only while it is being assigned
  Material *material;
  bool casts_shadow;
  char *label, *class_name;
  double radius, height, tube_radius;
  Vec3 box_size;
  double plane_size[2];
  int segments, grid[2];
  FogFields fog;
  NumberList *positions, *indices, *normals, *uvs, *colors;
  ModelUse *file;
  double fit, animation_time;
  Document *animation, *camera, *lights;
  char *variant;

  int id;      // as the id view shows it; a model's parts have their model's, and a region has 0
  int part;    // as the part view shows it; 0 without a mesh
  Mesh *mesh;  // see scene_update_meshes
  // Of a skinned part whose own place has a scale of 0. Skinning has to undo that place, and cannot.
  bool mesh_is_in_holders_space;
  GList changing_link;
  ModelUse *unfolded;  // for a model, the `file` that its parts were made from
  ModelUse *part_of;   // for a part, with the place of its material in the file
  int material_slot;
  guint model_node;  // its place in the file, from 1
} Object;

extern const ThingType object_types[OBJECT_KIND_COUNT];

static inline ObjectKind object_kind(const Object *object) { return (ObjectKind)object->node.thing.type->kind; }
// Whether its `material` and `casts_shadow` reach its descendants.
static inline bool object_is_container(const Object *object) { return object_kind(object) >= OBJECT_MODEL; }
// A region is a part of space without a surface. It has a place and a size, but no triangles, material or id.
static inline bool object_is_region(const Object *object) {
  return object_kind(object) > OBJECT_MESH && object_kind(object) < OBJECT_MODEL;
}
// Whether it has a number of its own in the id view.
static inline bool object_has_id(const Object *object) {
  return object_kind(object) != OBJECT_PART && !object_is_region(object);
}
// Takes over the reference.
void object_replace_mesh(Object *object, Mesh *mesh);
// From its mesh's space to its own: a shape's size, or a mesh's origin. A region is a unit square or cube there.
Affine object_mesh_transform(const Object *object);
// Its own, or a container's above it, or its model file's. NULL where the default applies.
Material *object_material(const Object *object);
// Of the node's own triangles, or the region that it is, and its descendants' triangles, in the world.
Bounds node_bounds(Node *node);
// What shows of it; all of it, if it is itself hidden.
Bounds node_bounds_to_frame(Node *node);
// Of the visible triangles alone.
Bounds node_visible_bounds(Node *node);
// From its mesh's space to the world. The second is for a caller that has the node's own place in the world.
Affine object_placement(const Object *object);
Affine object_placement_at(const Object *object, const Affine *world);
// The rotation that points its +Z, which is a glTF model's front, at a place in the world.
Vec3 object_rotation_towards(const Object *object, Vec3 point);
// Lets go of all that is large, when it is removed.
void object_release(Object *object);
