#include "image/paint.h"

#include <string.h>

#include "base/vec.h"

void paint_pixel(Image *image, int x, int y, Ink ink, double coverage) {
  double alpha = ink.opacity * coverage;
  if (x < 0 || y < 0 || x >= image->width || y >= image->height || alpha <= 0) return;
  uint8_t *pixel = image_at(image, x, y);
  double under = (image_has_alpha(image) ? pixel[3] / 255.0 : 1) * (1 - alpha), total = alpha + under;
  for (int c = 0; c < 3; c++)
    pixel[c] = (uint8_t)(((ink.rrggbb >> (16 - 8 * c) & 0xff) * alpha + pixel[c] * under) / total + 0.5);
  if (image_has_alpha(image)) pixel[3] = (uint8_t)(total * 255 + 0.5);
}

void paint_rectangle(Image *image, int x, int y, int width, int height, Ink ink) {
  int left = MAX(x, 0), right = MIN(x + width, image->width), top = MAX(y, 0),
      bottom = MIN(y + height, image->height);
  for (int row = top; row < bottom && left < right; row++) {
    if (ink.opacity == 1 && row > top) {
      memcpy(image_at(image, left, row), image_at(image, left, top),
             (size_t)(right - left) * image_pixel_bytes(image));
    } else {
      for (int column = left; column < right; column++) paint_pixel(image, column, row, ink, 1);
    }
  }
}

// Each row visits only the stretch that the line can reach, so a long slanted line costs its length, not its box.
void paint_line(Image *image, const double from[2], const double to[2], double width, Ink ink) {
  Vec3 a = v3(from[0], from[1], 0), b = v3(to[0], to[1], 0), along = v3_sub(b, a);
  double reach = width / 2 + 1;
  int top = (int)clamp(lesser(a.y, b.y) - reach, 0, image->height),
      bottom = (int)clamp(greater(a.y, b.y) + reach + 1, 0, image->height);
  for (int y = top; y < bottom; y++) {
    double enters = along.y == 0 ? a.x : lerp(a.x, b.x, clamp((y + 0.5 - reach - a.y) / along.y, 0, 1)),
           leaves = along.y == 0 ? b.x : lerp(a.x, b.x, clamp((y + 0.5 + reach - a.y) / along.y, 0, 1));
    int right = (int)clamp(greater(enters, leaves) + reach + 1, 0, image->width);
    for (int x = (int)clamp(lesser(enters, leaves) - reach, 0, image->width); x < right; x++) {
      Vec3 p = v3(x + 0.5, y + 0.5, 0);
      double t = clamp(v3_dot(v3_sub(p, a), along) / greater(v3_dot(along, along), 1e-12), 0, 1);
      paint_pixel(image, x, y, ink, clamp(width / 2 + 0.5 - v3_distance(p, v3_step(a, along, t)), 0, 1));
    }
  }
}

void paint_image(Image *image, const Image *source, int x, int y) {
  int left = MAX(x, 0), right = MIN(x + source->width, image->width);
  for (int row = MAX(y, 0); row < MIN(y + source->height, image->height) && left < right; row++)
    memcpy(image_at(image, left, row), image_at(source, left - x, row - y),
           (size_t)(right - left) * image_pixel_bytes(image));
}
