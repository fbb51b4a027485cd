#include "gpu/target.h"

#include <string.h>

static GLenum texture_kind(TargetShape shape) {
  return shape.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
}

static GLuint attach(TargetShape shape, GLenum format, GLenum attachment) {
  GLenum kind = texture_kind(shape);
  GLint bound = 0;
  GLuint texture = 0;
  glGetIntegerv(shape.samples > 1 ? GL_TEXTURE_BINDING_2D_MULTISAMPLE : GL_TEXTURE_BINDING_2D, &bound);
  glGenTextures(1, &texture);
  glBindTexture(kind, texture);
  if (shape.samples > 1) {
    glTexImage2DMultisample(kind, shape.samples, format, shape.width, shape.height, GL_TRUE);
  } else {
    GLenum layout = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(kind, 0, (GLint)format, shape.width, shape.height, 0, layout, GL_FLOAT, NULL);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  }
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, kind, texture, 0);
  glBindTexture(kind, (GLuint)bound);  // whichever unit is active keeps its texture
  return texture;
}

static bool same_shape(TargetShape a, TargetShape b) {
  return a.width == b.width && a.height == b.height && a.samples == b.samples && a.format == b.format &&
         a.has_depth == b.has_depth;
}

bool target_begin(Target *target, TargetShape shape, Error *error) {
  glViewport(0, 0, shape.width, shape.height);
  if (same_shape(target->shape, shape)) {
    glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
    return true;
  }
  target_clear(target);
  glGenFramebuffers(1, &target->framebuffer);
  glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
  target->color = attach(shape, shape.format, GL_COLOR_ATTACHMENT0);
  if (shape.has_depth) target->depth = attach(shape, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    return fail(error, "the driver cannot draw %d x %d pixels with %d samples", shape.width, shape.height,
                shape.samples);
  target->shape = shape;
  return true;
}

void target_bind_texture(const Target *target, int unit) {
  glActiveTexture(GL_TEXTURE0 + (GLenum)unit);
  glBindTexture(texture_kind(target->shape), target->color);
  glBindSampler((GLuint)unit, 0);
}

// The size is a constant in each use, which turns the copy into a move or two.
static inline void drop_channels(char *out, const char *rgba, int count, size_t kept, size_t whole) {
  for (int i = 0; i < count; i++, out += kept, rgba += whole) memcpy(out, rgba, kept);
}

// Drivers copy quickly only in the target's own format, so channels are dropped here, a few rows at a time.
void target_read(const Target *target, Image *image, int x, int y) {
  enum { STRIP = 32 };
  int width = MIN(target->shape.width, image->width - x), height = MIN(target->shape.height, image->height - y);
  bool floats = image->format == PIXELS_F32;
  size_t whole = floats ? 16 : 4, kept = image_pixel_bytes(image);
  g_autofree char *strip = g_malloc(STRIP * (size_t)width * whole);
  glBindFramebuffer(GL_FRAMEBUFFER, target->framebuffer);
  for (int row = 0; row < height; row++) {
    if (row % STRIP == 0)
      glReadPixels(0, row, width, MIN(STRIP, height - row), GL_RGBA, floats ? GL_FLOAT : GL_UNSIGNED_BYTE, strip);
    const char *rgba = strip + (size_t)(row % STRIP) * (size_t)width * whole;
    char *out = image_at(image, x, y + row);
    switch (kept == whole ? 0 : kept) {
      case 3: drop_channels(out, rgba, width, 3, 4); break;
      case 4: drop_channels(out, rgba, width, 4, 16); break;
      case 12: drop_channels(out, rgba, width, 12, 16); break;
      default: memcpy(out, rgba, (size_t)width * whole);
    }
  }
}

void target_clear(Target *target) {
  glDeleteFramebuffers(1, &target->framebuffer);
  glDeleteTextures(1, &target->color);
  glDeleteTextures(1, &target->depth);
  *target = (Target){0};
}
