// The light that comes to the surfels from other surfaces. It is found in four steps, so that a lamp which moves,
// or a material that changes, leaves most of the rays as they are.
#pragma once

#include "trace/indirect/glow_light.h"
#include "trace/indirect/leaves.h"

// The rays of one kind of lobe.
typedef struct Gathering {
  LandingLists landings;  // a list for each tile
  Scratch sums;           // for each surfel: the rays' weights, and the light that needs no site
  Scratch sparseness;     // for each tile
  GlowLight glow;         // if anything glows; that light is no part of `sums`
} Gathering;

static inline Sparseness gathering_sparseness(const Gathering *gathering, int tile) {
  return ((const Sparseness *)gathering->sparseness.data)[tile];
}

// The surfels of a tile that have sums.
#define EACH_GATHERER(index, gathering, work, tile) \
  EACH_PICKED (index, (work)->pyramid->levels->tiles[tile], gathering_sparseness(gathering, tile))

#define NO_CHAINS 0xffffffffU

// A zeroed one is empty.
typedef struct Indirect {
  Gathering matte, gloss;  // the latter has the walks too
  Scratch local_sums;      // for each surfel, if there are walks; see walks.h
  Scratch glow_slopes;     // likewise, if anything glows
  bool has_walks;
  Scratch chain_sums;    // for each surfel of the tiles that have chains
  Scratch chain_starts;  // for each tile: where its own lie among those, or NO_CHAINS
  PhotonMap photons;
  Leaves leaves;
  Sites sites;
  SiteLight light;
  uint32_t matte_sites;
  float reach;  // about how far the matte rays go
} Indirect;

// 1. The matte lobes' rays. They depend on the materials only where those glow or let light through.
bool indirect_gather_matte(Indirect *indirect, const Work *work, Error *error);
// 2. Mirrors and glass, once `photons` is built. The chains' leaves depend on the lamps only as far as their key
// says.
bool indirect_follow_chains(Indirect *indirect, const Work *work, Error *error);
// For a surfel between those of the lattice, from the reflections of all.
static inline vec3 lattice_light(const ChainSums *sums, const vec4 *lights) {
  return 0.4F * (lights[sums->sources[0]] + lights[sums->sources[1]]) + 0.2F * lights[sums->sources[2]];
}
// 3. The blurred reflections' rays, and the sites' own.
bool indirect_connect(Indirect *indirect, const Work *work, const SkyDirections *sky, Error *error);
// 4. The light along all of those. It fills the two planes of Estimates.
bool indirect_light(Indirect *indirect, const Work *work, vec4 *matte, vec4 *gloss, Error *error);

// After that, for ESTIMATE_BOUNCE_TILT.
bool indirect_find_tilts(const Indirect *indirect, const Work *work, vec4 *tilts, Error *error);
// If anything glows, for ESTIMATE_GRAZING and ESTIMATE_GRAZING_FROM.
bool indirect_find_grazing(const Indirect *indirect, const Work *work, vec4 *light, vec4 *from, Error *error);

void indirect_clear(Indirect *indirect);
