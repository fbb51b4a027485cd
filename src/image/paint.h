// Drawing on 8-bit RGB and RGBA images: captions, markers and sheets. All of it is clipped to the image.
#pragma once

#include "image/image.h"

typedef struct Ink {
  uint32_t rrggbb;
  double opacity;
} Ink;

void paint_pixel(Image *image, int x, int y, Ink ink, double coverage);
void paint_rectangle(Image *image, int x, int y, int width, int height, Ink ink);
// With round ends, so a line of no length is a disc.
void paint_line(Image *image, const double from[2], const double to[2], double width, Ink ink);
// `source` has the same format as `image`.
void paint_image(Image *image, const Image *source, int x, int y);
