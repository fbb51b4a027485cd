// Writes NumPy's .npy format, version 1.0: float32, shaped (H, W) or (H, W, channels).
#pragma once

#include "image/image.h"

#define NPY_MAGIC "\x93NUMPY"

bool npy_encode(const Image *image, GString *out, Error *error);
