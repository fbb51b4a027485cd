// Blurs a panorama for each roughness, and finds its irradiance. These are sums over the whole map, not random
// samples, so a sun keeps its energy and leaves no specks.
#pragma once

#include "image/image.h"

enum { ENVIRONMENT_ROUGHNESSES = 9 };
enum { SLICE_EXACT_IRRADIANCE = ENVIRONMENT_ROUGHNESSES, SLICE_SH_IRRADIANCE, PANORAMA_SLICES };

// Slice i is for a roughness of i / (ENVIRONMENT_ROUGHNESSES - 1). Irradiance is over π. All are RGB floats.
typedef struct PanoramaSlices {
  Image *images[PANORAMA_SLICES];
} PanoramaSlices;

// `linear` is RGB floats, finite and not negative. Only the first `count` slices are made.
bool panorama_filter(const Image *linear, int count, PanoramaSlices *slices, Error *error);
void panorama_slices_clear(PanoramaSlices *slices);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PanoramaSlices, panorama_slices_clear)
