// Photons that are spread over the same number of the picture's cells, and a way to find those around a point.
#pragma once

#include "trace/indirect/photons.h"

// Hashed grids, whose cells grow with the distance from the camera. A zeroed one is empty.
typedef struct PhotonGrid {
  GArray *splats;
  float radius;    // of each, in the picture's cells
  vec3 low, high;  // around all that they light
  GArray *buckets, *members;
} PhotonGrid;

// Splats become one if they are within about `reach` radii, and their directions are this alike.
typedef struct Merging {
  float reach, least_cosine;
} Merging;

// It has yet to be indexed then. Its memory is used again, which is quicker than new.
void photon_grid_fill(PhotonGrid *grid, const Work *work, const GArray *splats, float radius, Merging merging);
// Again whenever its splats have changed.
void photon_grid_index(PhotonGrid *grid, const Work *work);
void photon_grid_clear(PhotonGrid *grid);

static inline bool photon_grid_is_empty(const PhotonGrid *grid) { return !grid->splats || !grid->splats->len; }
static inline bool photon_grid_may_reach(const PhotonGrid *grid, vec3 position) {
  return !photon_grid_is_empty(grid) && !(largest(lanes_max(grid->low - position, position - grid->high)) > 0);
}

// About the illuminance there, in all channels, on any surface and through any wall. It is 0 only if there is none.
float photon_grid_guess(const PhotonGrid *grid, const Work *work, vec3 position);

typedef struct SplatSums {
  vec4 illuminance;
  float count;  // of the photons, weighed by their nearness
} SplatSums;

// With a lobe, it is what would make a matte one as bright.
SplatSums photon_grid_sum(const PhotonGrid *grid, const Work *work, const Receiver *receiver);
