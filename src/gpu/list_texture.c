#include "gpu/list_texture.h"

#include <glib.h>

static const struct {
  GLint stored;
  GLenum layout, type;
  size_t bytes;
} formats[] = {[LIST_OF_WORDS] = {GL_R32I, GL_RED_INTEGER, GL_INT, 4},
               [LIST_OF_VECTORS] = {GL_RGBA32F, GL_RGBA, GL_FLOAT, 16}};

bool list_texture_reserve(ListTexture *list, ListFormat format, size_t count) {
  if (list->name && count <= list->capacity) return true;
  size_t rows =
      list_aligned(MIN(count + count / (list->capacity > LIST_SIDE ? 4 : 32) + 1, LIST_MAX_ITEMS)) / LIST_SIDE;
  size_t layers = list_aligned(rows) / LIST_SIDE;
  // llvmpipe compiles each program anew when a texture's height starts or stops being a power of two.
  rows = MIN((size_t)1 << g_bit_storage(rows - 1), LIST_SIDE);
  if (!list->name) glGenTextures(1, &list->name);
  glBindTexture(GL_TEXTURE_2D_ARRAY, list->name);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, formats[format].stored, LIST_SIDE, (GLsizei)rows, (GLsizei)layers, 0,
               formats[format].layout, formats[format].type, NULL);
  list->format = format;
  list->capacity = LIST_SIDE * rows * layers;
  return false;
}

// Whole rows up to the end of a layer at a time, and then what is left of a row.
void list_texture_write(const ListTexture *list, size_t start, const void *items, size_t count) {
  glBindTexture(GL_TEXTURE_2D_ARRAY, list->name);
  for (size_t done = 0; done < count;) {
    size_t row = (start + done) / LIST_SIDE, width = MIN(count - done, LIST_SIDE);
    size_t rows = MIN((count - done) / width, LIST_SIDE - row % LIST_SIDE);
    glTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, (GLint)(row % LIST_SIDE), (GLint)(row / LIST_SIDE), (GLsizei)width,
                    (GLsizei)rows, 1, formats[list->format].layout, formats[list->format].type,
                    (const char *)items + done * formats[list->format].bytes);
    done += width * rows;
  }
}
