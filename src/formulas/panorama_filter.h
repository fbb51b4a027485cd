// Blurs a panorama for each roughness, and finds its irradiance. These are sums over the whole map, not random
// samples, so a sun keeps its energy and leaves no specks.
#pragma once

#include "image/image.h"

enum { ENVIRONMENT_ROUGHNESSES = 9 };
enum { LAYER_EXACT_IRRADIANCE = ENVIRONMENT_ROUGHNESSES, LAYER_SH_IRRADIANCE, PANORAMA_LAYERS };

// Layer i is for a roughness of i / (ENVIRONMENT_ROUGHNESSES - 1). Irradiance is over π. All are RGB floats.
typedef struct PanoramaLayers {
  Image *images[PANORAMA_LAYERS];
} PanoramaLayers;

// `linear` is RGB floats, finite and not negative.
bool panorama_filter(const Image *linear, PanoramaLayers *layers, Error *error);
void panorama_layers_clear(PanoramaLayers *layers);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PanoramaLayers, panorama_layers_clear)
