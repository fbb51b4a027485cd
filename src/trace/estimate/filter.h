// Turns a few rays for each surfel into a smooth ratio, such as shadowed over unshadowed light (Heitz et al. 2018).
//
// The sums are averaged up the pyramid. On the way down, each level starts from the level above, and keeps as much
// of its own detail as stands out from its noise. The noise is measured, as the difference between two halves of
// the rays. So a contact stays sharp and a wide penumbra becomes smooth, with no guess at how large either is.
#pragma once

#include "rays/sampler.h"
#include "trace/estimate/pattern.h"
#include "trace/estimate/pyramid.h"

// The last lane of each holds its three channels together, of the first half of the rays less the second half.
typedef struct RatioSums {
  vec4 part, whole;
} RatioSums;

// `half` is 1 or -1; or 0 for a value that has no noise.
static inline vec4 in_half(vec3 value, float half) { return with_last(value, total(value) * half); }

// For a cell's value whose noise is known, as a standard deviation, and not measured.
static inline vec4 with_noise(vec3 value, float noise, int x, int y) {
  return with_last(value, mix_bits((uint32_t)y << 16 | (uint32_t)x) % 2 ? noise : -noise);
}

// For light that is all from one half. with_mean would misjudge the noise where both are saturated.
static inline vec4 tinted(vec4 light, vec3 factor) { return in_half(light * factor, copysignf(1, light[3])); }

// For a factor on what in_half gives.
static inline vec4 with_mean(vec3 factor) { return with_last(factor, total(factor) * (1 / 3.0F)); }

static inline void sums_add(RatioSums *sums, RatioSums more) {
  sums->part += more.part;
  sums->whole += more.whole;
}

// Even runs of a tile's surfels.
typedef struct Picks {
  Span run;
  uint32_t stride, end;
} Picks;

// Those that pattern_picks. A sheet's cells lie in Morton's order, and each has as many surfels.
static inline Picks picks_of(Span tile, Sparseness sparseness) {
  if (sparseness == EACH_CELL) return (Picks){tile, tile.count, tile.first + tile.count};
  if (sparseness == NO_CELLS) return (Picks){0};
  uint32_t layers = tile.count / (SURFEL_TILE * SURFEL_TILE), side = 1U << sparseness;
  uint32_t cell = spread_bits(side / 2) | spread_bits((side - 1) / 2) << 1;
  return (Picks){{tile.first + cell * layers, layers}, side * side * layers, tile.first + tile.count};
}

#define EACH_PICKED(index, tile, sparseness)                                                                   \
  for (Picks picks = picks_of(tile, sparseness); picks.run.first < picks.end; picks.run.first += picks.stride) \
    EACH_IN_SPAN (index, picks.run)

// A zeroed one is empty.
typedef struct FilterMemory {
  Scratch sums[MAX_LEVELS], ratios[MAX_LEVELS], energies[MAX_LEVELS], known[MAX_LEVELS], shapings[MAX_LEVELS];
  Scratch roots;
} FilterMemory;

typedef struct FilterJob {
  const Pyramid *pyramid;
  FilterMemory *memory;
  const RatioSums *sums;  // of each surfel of the finest level
  vec4 *ratios;           // the result
  int top;                // the coarsest level that is averaged over
  int bottom;             // the finest level whose detail may be kept
  // A TileUse for each, or NULL for all. Only used tiles are read and written, and all around them must border.
  // `top` is then below TILE_LEVEL.
  const uint8_t *tiles;
  // Of each tile, or NULL. Only its picked surfels are read, and one with NO_CELLS gets no result.
  const Sparseness *sparseness;
  // For reflections: the normal that shapes each surfel's, and in the last lane by how many radians that may differ
  // from those that it is smoothed with, however noisy it is. Else NULL.
  const vec4 *shapings;
  bool is_light;  // and no share: it may be far brighter in one place than in the next. Not with `tiles`
} FilterJob;

enum { WIDEST_FILTER = MAX_LEVELS - 2 };

bool filter_ratios(const FilterJob *job, Error *error);
void filter_memory_clear(FilterMemory *memory);
