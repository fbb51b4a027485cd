// The few GL calls of the window's own context. They are looked up apart from the renderer's, whose driver may be
// another.
#include <GLFW/glfw3.h>

#include "viewer/panel/window.h"

#define GL(function) ((__typeof__(&(function)))glfwGetProcAddress(#function))

unsigned texture_upload(unsigned texture, const Image *image) {
  if (!texture) GL(glGenTextures)(1, &texture);
  GL(glBindTexture)(GL_TEXTURE_2D, texture);
  GL(glPixelStorei)(GL_UNPACK_ALIGNMENT, 1);
  GL(glTexImage2D)
  (GL_TEXTURE_2D, 0, GL_RGBA8, image->width, image->height, 0, image->channels == 4 ? GL_RGBA : GL_RGB,
   GL_UNSIGNED_BYTE, image->pixels);
  GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  GL(glTexParameteri)(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

void screen_clear(int width, int height) {
  GL(glViewport)(0, 0, width, height);
  GL(glClearColor)(0.055F, 0.06F, 0.075F, 1);
  GL(glClear)(GL_COLOR_BUFFER_BIT);
}
