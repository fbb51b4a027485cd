// Triangles. A mesh never changes once it is shared.
#pragma once

#include "base/resource.h"
#include "base/vec.h"

typedef enum Attribute {
  ATTRIBUTE_POSITION,
  ATTRIBUTE_NORMAL,
  ATTRIBUTE_UV,
  ATTRIBUTE_SECOND_UV,
  ATTRIBUTE_COLOR,    // linear RGBA
  ATTRIBUTE_TANGENT,  // w is the bitangent's sign
  ATTRIBUTE_CENTRE,   // of the triangle, in a faceted mesh
  ATTRIBUTE_COUNT,
} Attribute;

extern const int attribute_floats[ATTRIBUTE_COUNT];

typedef struct Mesh {
  Resource resource;
  size_t vertex_count, index_count;
  float *attributes[ATTRIBUTE_COUNT];  // NULL where it has none; positions and normals are always there
  uint32_t *indices;                   // counter-clockwise
  Vec3 origin;                         // what the positions are measured from, so that floats suffice far away
  Bounds bounds;                       // of the positions
  float normal_spread;                 // half the diagonal of the box around its normals
  // The last `twin_count` triangles lie back to back with others, so only their fronts are there. The last
  // `inward_twin_count` of those line the inside of a body. See scene/twin_faces.h.
  size_t twin_count, inward_twin_count;
  bool closed;        // no back face can be seen from outside
  bool fills_bounds;  // a box or a plane
  size_t bytes;       // as counted by mesh_bytes_in_use
} Mesh;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mesh, resource_unref)

// Has zeroed indices and positions. Fill them, add other attributes, then call mesh_finish.
Mesh *mesh_new(size_t vertex_count, size_t index_count);
float *mesh_add_attribute(Mesh *mesh, Attribute attribute);
// Finds the bounds, and gives smooth normals to vertices that have none. False if some of those cancel out, as
// where each triangle is listed in both windings.
bool mesh_finish(Mesh *mesh);
// Of all finished meshes together.
size_t mesh_bytes_in_use(void);

static inline float *mesh_at(const Mesh *mesh, Attribute attribute, size_t vertex) {
  return mesh->attributes[attribute] + vertex * (size_t)attribute_floats[attribute];
}
static inline Vec3 mesh_position(const Mesh *mesh, size_t vertex) {
  return v3_from_floats(mesh_at(mesh, ATTRIBUTE_POSITION, vertex));
}
static inline size_t mesh_attribute_bytes(const Mesh *mesh, Attribute attribute) {
  return mesh->attributes[attribute] ? mesh->vertex_count * (size_t)attribute_floats[attribute] * sizeof(float) : 0;
}
static inline size_t mesh_first_twin(const Mesh *mesh) { return mesh->index_count / 3 - mesh->twin_count; }
// Of the triangle that starts at this index; as long as twice its area.
Vec3 mesh_face_normal(const Mesh *mesh, size_t first_index);

// An unfinished copy.
Mesh *mesh_copy(const Mesh *mesh);
// An unfinished copy, in which equal vertices are one and unused ones are gone.
Mesh *mesh_welded(const Mesh *mesh);
// Copies: with a normal and a centre for each triangle; and with tangents that follow the given UVs.
Mesh *mesh_faceted(const Mesh *mesh);
Mesh *mesh_with_tangents(const Mesh *mesh, Attribute uvs);
