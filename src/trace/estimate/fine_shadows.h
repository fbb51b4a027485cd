// To a few rays, shadows that are only some cells wide, as of slats or leaves, look like one wide penumbra, and the
// filter would smooth them away. But over a whole tile it shows that their cells differ by more than their noise.
#pragma once

#include "trace/estimate/filter.h"

enum { FINE_BLOCK_SHIFT = 2, ALL_FINE_BLOCKS = 0xffff };

// `blocks` has a bit for each block of 4 × 4 cells that counts, row by row.
bool tile_has_fine_shadows(const Level *level, int tile, const RatioSums *sums, unsigned blocks);
