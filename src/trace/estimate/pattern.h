// The estimates' random numbers. Cells take runs of one Sobol sequence in Morton's order (Ahmed and Wonka 2020), so
// the samples of any aligned block of cells are evenly spread together, and averaging neighbours removes the noise.
#pragma once

#include "rays/vectors.h"

enum { PATTERN_LENGTH = 1 << 16 };

// PATTERN_LENGTH points, whose first two numbers are the most even.
const vec4 *pattern_points(void);

static inline uint32_t spread_bits(uint32_t x) {
  x = ((x & 255) | (x & 255) << 4) & 0x0f0f;
  x = (x | x << 2) & 0x3333;
  return (x | x << 1) & 0x5555;
}

// The first of a cell's `count` points, which is a power of two. Each round has others.
static inline uint32_t pattern_start(int x, int y, int count, int round) {
  uint32_t morton = spread_bits((uint32_t)x) | spread_bits((uint32_t)y) << 1;
  return ((morton ^ (uint32_t)round * 0x9e37U) * (uint32_t)count) % PATTERN_LENGTH;
}

// In the last two lanes. A sharp edge has the same points in each cell, so that it comes out straight. No two share
// a row or a column. `count` is 1, 2, 4 or 8.
vec4 even_point_in_cell(int index, int count);

// Where light is smooth, one cell of a block takes the rays of them all, which costs less. This is how many times
// the block's side has been doubled. Only a sheet may be sparse; but any tile may have NO_CELLS, if it has no use
// for that light.
typedef uint8_t Sparseness;
enum { EACH_CELL, ONE_IN_4_CELLS, ONE_IN_16_CELLS, ONE_IN_64_CELLS, NO_CELLS };

// One cell at each block's middle. Were it another in the next block, a steep gradient would get stripes.
static inline bool pattern_picks(int x, int y, Sparseness sparseness) {
  int side = 1 << sparseness;
  return (x & (side - 1)) == side / 2 && (y & (side - 1)) == (side - 1) / 2;
}

// Two independent sequences take turns, so that the difference between them measures the noise. This is 1 or -1.
static inline float pattern_half(uint32_t point) { return point & 1 ? -1 : 1; }

// Whether a point stays when all are halved in number so many times. Of those that do, point / 2 >> times are all
// different, and the two halves have as many.
static inline bool pattern_keeps(uint32_t point, int times) {
  return ((point / 2 ^ point / 2 >> times) & ((1U << times) - 1)) == 0;
}

// A power of two: `count` doubled `effort` times, or halved if that is negative, within bounds.
static inline int samples_for(int count, int effort, int min, int max) {
  count = effort >= 0 ? count << effort : count >> -effort;
  return count < min ? min : count > max ? max : count;
}
