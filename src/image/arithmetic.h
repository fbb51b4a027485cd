// Sums and products of linear images, pixel by pixel.
#pragma once

#include "base/vec.h"
#include "image/image.h"

typedef enum Operation {
  OPERATION_ADD,
  OPERATION_SUBTRACT,
  OPERATION_MULTIPLY,
  OPERATION_DIVIDE,
  OPERATION_ABSOLUTE,  // of the first operand
} Operation;

typedef struct Operand {
  const Image *image;  // or NULL for `color` at every pixel
  Vec3 color;
} Operand;

// At least one operand is an image. The result is grey if both are, and has the greater alpha of those that have
// one.
Image *image_combine(Operand a, Operation operation, Operand b, Error *error);
