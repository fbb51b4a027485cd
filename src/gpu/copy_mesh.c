#include "gpu/copies.h"

static void gpu_mesh_free(void *item) {
  GpuMesh *mesh = item;
  glDeleteVertexArrays(1, &mesh->vertex_array);
  glDeleteBuffers(2, mesh->buffers);
  g_free(mesh);
}

static GpuMesh *upload(const Mesh *mesh) {
  GpuMesh *copy = g_new0(GpuMesh, 1);
  glGenVertexArrays(1, &copy->vertex_array);
  glBindVertexArray(copy->vertex_array);
  glGenBuffers(2, copy->buffers);
  size_t total = 0, at = 0;
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) total += mesh_attribute_bytes(mesh, a);
  glBindBuffer(GL_ARRAY_BUFFER, copy->buffers[0]);
  glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)total, NULL, GL_STATIC_DRAW);
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; at += mesh_attribute_bytes(mesh, a), a++) {
    if (!mesh->attributes[a]) continue;
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)at, (GLsizeiptr)mesh_attribute_bytes(mesh, a), mesh->attributes[a]);
    glVertexAttribPointer(a, attribute_floats[a], GL_FLOAT, GL_FALSE, 0, (const void *)at);
    glEnableVertexAttribArray(a);
  }
  glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, copy->buffers[1]);
  glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(mesh->index_count * sizeof *mesh->indices), mesh->indices,
               GL_STATIC_DRAW);
  copy->index_count = (int)mesh->index_count;
  return copy;
}

const GpuMesh *copy_of_mesh(Copies *copies, const Mesh *mesh, MeshForm form) {
  bool computes_tangents = form.with_tangents && !mesh->attributes[ATTRIBUTE_TANGENT];
  bool second = computes_tangents && form.from_second_uvs && mesh->attributes[ATTRIBUTE_SECOND_UV];
  uint64_t key = (uint64_t)(form.faceted | computes_tangents << 1 | second << 2);
  GpuMesh *copy = copies_find(copies, mesh, key);
  if (copy) return copy;
  g_autoptr(Mesh) faceted = form.faceted ? mesh_faceted(mesh) : resource_ref(mesh);
  g_autoptr(Mesh) formed = computes_tangents
                               ? mesh_with_tangents(faceted, second ? ATTRIBUTE_SECOND_UV : ATTRIBUTE_UV)
                               : resource_ref(faceted);
  copy = upload(formed);
  copies_add(copies, mesh, key, copy, gpu_mesh_free);
  return copy;
}
