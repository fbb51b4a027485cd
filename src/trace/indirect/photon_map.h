// The photons' light at any point (Jensen 1996). Where they land densely, each is spread over a few of the
// picture's cells, so a focus stays sharp. The others are handed on to wider grids, and the last of them to the
// filter.
#pragma once

#include "trace/indirect/photon_grid.h"

enum { DENSE_GRIDS = 3 };

// A zeroed one is empty.
typedef struct PhotonMap {
  PhotonGrid dense[DENSE_GRIDS], sparse;
  PhotonGrid mirrored;  // those once more, for the sites, to which light passes glass straight
  PhotonGrid glossy;    // and those for gloss, whose directions are kept apart
  guint landed;         // how many have
  PhotonBeams beams;    // in fog
  KeptPhotons kept;
} PhotonMap;

void photon_map_build(PhotonMap *map, const Work *work, const SkyDirections *sky);
void photon_map_clear(PhotonMap *map);
static inline bool photon_map_is_empty(const PhotonMap *map) { return !map->landed; }

static inline bool photon_map_may_be_dense(const PhotonMap *map, vec3 position) {
  bool may_be = false;
  for (int i = 0; i < DENSE_GRIDS; i++) may_be |= photon_grid_may_reach(&map->dense[i], position);
  return may_be;
}

// The filter's `bottom` for the sparse ones. What is finer than their spread is chance, however the halves agree.
static inline int photon_map_finest_level(const Work *work) { return (int)lrintf(log2f(widest_splat(work))); }

// About the sum of photon_map_mirrored_light's channels, for far less work.
float photon_map_mirrored_guess(const PhotonMap *map, const Work *work, vec3 position);

// The mean luminance that they bring to a lobe, at a point that is clear of its surface. That of the last
// two is as in_half gives it, and has yet to be smoothed.
vec3 photon_map_dense_light(const PhotonMap *map, const Work *work, const Receiver *receiver);
vec3 photon_map_mirrored_light(const PhotonMap *map, const Work *work, const Receiver *receiver);
vec4 photon_map_glossy_light(const PhotonMap *map, const Work *work, const Receiver *receiver);
vec4 photon_map_sparse_light(const PhotonMap *map, const Work *work, const Receiver *receiver);
