// Photons that are spread over the same number of the picture's cells, and a way to find those around a point.
#pragma once

#include "trace/indirect/photons.h"

// Hashed grids, whose cells grow with the distance from the camera. A zeroed one is empty.
typedef struct PhotonGrid {
  GArray *splats;
  float radius;    // of each, in the picture's cells
  vec3 low, high;  // around all that they light
  uint32_t bucket_count;
  uint32_t *ends;  // of each bucket, among the members
  struct GridMember {
    float position[3];  // a copy, since most members are too far away to need more
    uint32_t splat;
  } * members;
} PhotonGrid;

// Splats become one if they are within about `reach` radii, and their directions are this alike.
typedef struct Merging {
  float reach, least_cosine;
} Merging;

// The grid has yet to be indexed.
PhotonGrid photon_grid_of(const Work *work, const GArray *splats, float radius, Merging merging);
// Again whenever its splats have changed.
void photon_grid_index(PhotonGrid *grid, const Work *work);
void photon_grid_clear(PhotonGrid *grid);

typedef struct SplatSums {
  vec4 illuminance;
  float count;  // of the photons, weighed by their nearness
} SplatSums;

// With a lobe, it is what would make a matte one as bright.
SplatSums photon_grid_sum(const PhotonGrid *grid, const Work *work, const Receiver *receiver);
