// A C face for OpenEXR, whose own C interface stops at half floats, which a sun overflows.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ExrPixels {
  int width, height, channels;
  const float *values;
} ExrPixels;

// Returns zeroed room for the pixels, or NULL to refuse them. `chromaticities` is NULL, or the x and y of red,
// green, blue and white.
typedef float *ExrAllocate(void *user, long width, long height, int channels, const float *chromaticities);
typedef void ExrAppend(void *user, void *bytes, int size);

// Both describe a failure in `cause`.
bool exr_read(const void *bytes, size_t size, int side_limit, ExrAllocate *allocate, void *user, char *cause,
              size_t cause_size);
bool exr_write(const ExrPixels *pixels, ExrAppend *append, void *user, char *cause, size_t cause_size);

#ifdef __cplusplus
}
#endif
