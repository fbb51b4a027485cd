// Smooths the light of the chains' leaves, and adds it to the surfels that they show in.
#pragma once

#include "trace/indirect/chains.h"
#include "trace/indirect/sites.h"

// The light of each surfel that has chains.
typedef struct Owners {
  RatioSums *sums;  // that has yet to be smoothed
  vec4 *sure;
} Owners;

// A zeroed one is empty.
typedef struct Leaves {
  GPtrArray *by_tile;  // of GArrays of Leaf; those of a cell lie together
  Pyramid pyramid;     // has them as its surfels
  uint32_t site_count;
  uint64_t key;  // of the cells that have leaves, which on a lattice depend on the lamps
  Scratch ratios;
} Leaves;

static inline GArray *leaves_of_tile(const Leaves *leaves, int tile) { return leaves->by_tile->pdata[tile]; }

// Leaves each tile's list empty.
void leaves_reset(Leaves *leaves, int tiles);
// After the lists have been filled.
bool leaves_index(Leaves *leaves, const Work *work, Error *error);
// Gives a site of its own to each that wants one.
void leaves_add_sites(const Leaves *leaves, const Work *work, Sites *sites);
// `values` are those of all sites.
bool leaves_add_light(Leaves *leaves, const Work *work, const PhotonMap *photons, const Sites *sites,
                      const vec4 *values, Owners owners, Error *error);
void leaves_clear(Leaves *leaves);
