#include "gpu/buffer.h"

#include <glib.h>

#include "base/hash.h"

void buffer_fill(GpuBuffer *buffer, const void *bytes, size_t size, size_t room) {
  uint64_t content = hash_block(size, bytes, size);
  room = MAX(MAX(room, size), 16);
  if (buffer->name && buffer->content == content && buffer->size == room) return;
  if (!buffer->name) glGenBuffers(1, &buffer->name);
  glBindBuffer(GL_COPY_WRITE_BUFFER, buffer->name);
  // New storage each time, so that the upload never waits for draws that read the old.
  glBufferData(GL_COPY_WRITE_BUFFER, (GLsizeiptr)room, NULL, GL_DYNAMIC_DRAW);
  glBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)size, bytes);
  buffer->content = content;
  buffer->size = room;
}

void buffer_bind_block(const GpuBuffer *buffer, GLuint binding) {
  glBindBufferBase(GL_UNIFORM_BUFFER, binding, buffer->name);
}

GLuint buffer_texture(GpuBuffer *buffer, GLenum format) {
  if (!buffer->texture) glGenTextures(1, &buffer->texture);
  glBindTexture(GL_TEXTURE_BUFFER, buffer->texture);
  glTexBuffer(GL_TEXTURE_BUFFER, format, buffer->name);
  return buffer->texture;
}
