// The first two factors of glow_light.h, for the surfels of one tile.
#pragma once

#include "trace/estimate/gloss.h"

typedef struct GlowTile {
  const Work *work;
  int number;
  Span span;
  const GlossLobe *lobes;  // from its first surfel on; where there is none, alpha is 0
  bool is_matte;           // only the lobes' normals count
} GlowTile;

static inline const GlossLobe *glow_tile_lobe(const GlowTile *tile, uint32_t surfel) {
  return &tile->lobes[surfel - tile->span.first];
}

// Each array has a place for all surfels of the picture.
void glow_tile_find_unshadowed(const GlowTile *tile, vec3 *lights);
// For the matte lobe. The ratio of the sums is the open share. Returns how coarsely they must be read, so that a
// lone ray leaves no speck.
Sparseness glow_tile_cast_shadows(const GlowTile *tile, const vec3 *unshadowed, RatioSums *sums);
