// A texture to draw into. A zeroed one is empty.
#pragma once

#include <glad/gl.h>

#include "image/image.h"

typedef struct TargetShape {
  int width, height;
  int samples;  // 1, or more for multisampling
  GLenum format;
  bool has_depth;
} TargetShape;

typedef struct Target {
  TargetShape shape;
  GLuint framebuffer, color, depth;
} Target;

// Makes it the one drawn to, with a viewport over all of it. It is remade only when the shape differs.
bool target_begin(Target *target, TargetShape shape, Error *error);
void target_bind_texture(const Target *target, int unit);
// Copies what fits into an 8-bit or float image, with the target's first row at (x, y).
void target_read(const Target *target, Image *image, int x, int y);
void target_clear(Target *target);
