#include "gpu/target.h"

static GLuint attach(TargetShape shape, GLenum format, GLenum attachment) {
  GLenum kind = shape.samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D;
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(kind, texture);
  if (shape.samples > 1) {
    glTexImage2DMultisample(kind, shape.samples, format, shape.width, shape.height, GL_TRUE);
  } else {
    GLenum layout = attachment == GL_DEPTH_ATTACHMENT ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(kind, 0, (GLint)format, shape.width, shape.height, 0, layout, GL_FLOAT, NULL);
    glTexParameteri(kind, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    glTexParameteri(kind, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(kind, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  }
  glFramebufferTexture2D(GL_FRAMEBUFFER, attachment, kind, texture, 0);
  return texture;
}

static bool same_shape(TargetShape a, TargetShape b) {
  return a.width == b.width && a.height == b.height && a.samples == b.samples && a.colors == b.colors &&
         a.format == b.format && a.has_depth == b.has_depth;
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
  GLenum attachments[MAX_TARGET_COLORS] = {GL_NONE};
  for (int i = 0; i < shape.colors; i++) {
    attachments[i] = GL_COLOR_ATTACHMENT0 + (GLenum)i;
    target->colors[i] = attach(shape, shape.format ? shape.format : GL_RGBA32F, attachments[i]);
  }
  glDrawBuffers(MAX(shape.colors, 1), attachments);
  glReadBuffer(attachments[0]);
  if (shape.has_depth) target->depth = attach(shape, GL_DEPTH_COMPONENT32F, GL_DEPTH_ATTACHMENT);
  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE)
    return fail(error, "the driver cannot draw %d x %d pixels with %d samples", shape.width, shape.height,
                shape.samples);
  target->shape = shape;
  return true;
}

void target_fill(Region part, float value) {
  draw_state_apply(&(DrawState){.within = part});
  glClearColor(value, value, value, value);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  // After a clear, Mesa 22 forgets that the target is new, and a program that stays bound works out gl_FragCoord
  // for the height of the one before. This reminds it.
  GLint source = GL_NONE;
  glGetIntegerv(GL_READ_BUFFER, &source);
  glReadBuffer((GLenum)source);
}

void target_clear(Target *target) {
  glDeleteFramebuffers(1, &target->framebuffer);
  glDeleteTextures(MAX_TARGET_COLORS, target->colors);
  glDeleteTextures(1, &target->depth);
  *target = (Target){0};
}
