// An OpenGL 3.3 core context that needs no display. It belongs to the thread that opens it.
#pragma once

#include "base/error.h"

typedef struct GpuLimits {
  int block_bytes;    // of a uniform block
  int buffer_texels;  // of a buffer texture
  int texture_side;
  int tile_side;      // the largest picture that is drawn in one piece
  int texture_units;  // that a fragment shader can read
  float anisotropy;
  bool multisamples;  // float targets can have four samples, which OpenGL 3.3 does not promise
} GpuLimits;

typedef struct GpuContext {
  void *display, *handle;
  char renderer[256], version[256];
  GpuLimits limits;
  int complaints;  // from a debug context
  bool is_lost;    // it ran out of memory or was reset, so nothing in it can be trusted
} GpuContext;

#define GPU_ANY_DEVICE (-1)

// MOONLIT_GL in the environment may hold "debug", which makes the driver's complaints errors, and "minimum", which
// forces OpenGL 3.3's least limits.
GpuContext *gpu_open(int device, Error *error);
// Puts a new, empty context in its place.
bool gpu_renew(GpuContext *context, Error *error);
void gpu_close(GpuContext *context);
// A renderer's name for each device number. Call it while no context is open.
GStrv gpu_list_devices(void);
// Fails if OpenGL has reported an error, or the GPU has been reset, since the last call.
bool gpu_check(GpuContext *context, Error *error);
