#include "image/arithmetic.h"

#include "image/compare.h"

static float operate(float a, Operation operation, float b) {
  switch (operation) {
    case OPERATION_ADD: return a + b;
    case OPERATION_SUBTRACT: return a - b;
    case OPERATION_MULTIPLY: return a * b;
    case OPERATION_DIVIDE: return a / b;
    default: return fabsf(a);
  }
}

static bool is_grey(Operand operand) {
  Vec3 color = operand.color;
  return operand.image ? operand.image->channels <= 2 : color.x == color.y && color.y == color.z;
}

static bool has_alpha(Operand operand) { return operand.image && image_has_alpha(operand.image); }

static void read_operand(Operand operand, int x, int y, float rgba[4]) {
  v3_store(operand.color, rgba);
  if (operand.image) image_get(operand.image, x, y, rgba);
  if (!has_alpha(operand)) rgba[3] = 0;
}

Image *image_combine(Operand a, Operation operation, Operand b, Error *error) {
  if (a.image && b.image && !image_check_same_size(a.image, b.image, "the images", error)) return NULL;
  const Image *shape = a.image ? a.image : b.image;
  int channels = (is_grey(a) && is_grey(b) ? 1 : 3) + (has_alpha(a) || has_alpha(b));
  Image *result = image_new(shape->width, shape->height, channels, PIXELS_F32, error);
  for (int y = 0; result && y < result->height; y++) {
    for (int x = 0; x < result->width; x++) {
      float first[4], second[4];
      read_operand(a, x, y, first);
      read_operand(b, x, y, second);
      for (int c = 0; c < 3; c++) first[c] = operate(first[c], operation, second[c]);
      first[3] = fmaxf(first[3], second[3]);
      image_set(result, x, y, first);
    }
  }
  return result;
}
