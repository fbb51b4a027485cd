// Finds the photons around a point (Jensen 1996). Each is spread over only a few of the picture's cells, so a focus
// stays sharp, and the filter smooths the rest.
#pragma once

#include "trace/indirect/photons.h"

// Hashed grids, whose cells grow with the distance from the camera. A zeroed one is empty.
typedef struct PhotonMap {
  GArray *photons;
  vec3 low, high;  // around all that they light
  uint32_t bucket_count;
  uint32_t *ends;     // of each bucket, among the members
  uint32_t *members;  // the numbers of photons
} PhotonMap;

void photon_map_build(PhotonMap *map, const Work *work, const SkyDirections *sky);
void photon_map_clear(PhotonMap *map);
static inline bool photon_map_is_empty(const PhotonMap *map) { return !map->bucket_count; }

// The mean luminance that they bring to a matte lobe, as in_half gives it.
vec4 photon_map_light(const PhotonMap *map, const Work *work, vec3 position, vec3 normal);
