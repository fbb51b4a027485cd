#include "gpu/mesh.h"

typedef struct GpuMesh {
  GLuint vertex_array, buffers[2];
} GpuMesh;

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
  return copy;
}

GLuint gpu_vertex_array(Derived *cache, const Mesh *mesh) {
  const GpuMesh *uploaded = derived_find(cache, mesh, 0);
  if (!uploaded) uploaded = derived_add(cache, mesh, 0, upload(mesh), gpu_mesh_free);
  return uploaded->vertex_array;
}
