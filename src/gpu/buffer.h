// Buffers that are refilled every frame, and uploaded only when what they hold has changed. Zeroed ones are empty.
#pragma once

#include <glad/gl.h>
#include <stddef.h>
#include <stdint.h>

typedef struct GpuBuffer {
  GLuint name;
  GLuint texture;  // once it has been bound as one
  size_t size;
  uint64_t content;
} GpuBuffer;

// `room` is the least size, since a uniform block must be backed in full.
void buffer_fill(GpuBuffer *buffer, const void *bytes, size_t size, size_t room);
void buffer_bind_block(const GpuBuffer *buffer, GLuint binding);
// The buffer texture that shows it, in texels of this format.
GLuint buffer_texture(GpuBuffer *buffer, GLenum format);
