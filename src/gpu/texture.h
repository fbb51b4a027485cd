// Images in the GPU's memory.
#pragma once

#include <glad/gl.h>

#include "image/image.h"
#include "stage/derived.h"

typedef struct TextureForm {
  int is_color;             // 0 or 1, as are the other flags; its colour profile applies
  int decodes;              // how often its codes pass through the sRGB curve
  int compressed_channels;  // 1 for BC4, 2 for BC5, 0 for neither
  int first_channel;        // that BC4 keeps
  int premultiplies;
  int grey_as_alpha;
  int bottom_row_first;
} TextureForm;

// With mipmaps, and with grey spread over red, green and blue. It is uploaded on first use, and lasts as long as
// the image. 0 on failure.
GLuint gpu_texture(Derived *cache, const Image *image, TextureForm form, Error *error);

// A new 2D texture without mipmaps, clamped at its edges and left bound. `pixels` are floats with this many
// channels.
GLuint gpu_float_texture(int width, int height, int channels, const void *pixels, GLint filter);
