// The environment as the estimates sample it. Its peaks, such as a sun, cast sharp shadows and are found by few
// rays, so they are kept apart from its dim part.
#pragma once

#include "trace/estimate/work.h"

enum { SKY_ROWS = 16, SKY_COLUMNS = 16, SKY_BINS = SKY_ROWS * SKY_COLUMNS, DIM_SIDE = 32 };

// A direction for each point of the pattern. Half of them are spread evenly, and half by the map's light.
typedef struct SkyDirections {
  vec4 directions[PATTERN_LENGTH];  // the last lane is 1 in a peak, and else 0
  vec3 weights[PATTERN_LENGTH];     // the map's light over the density
  uint8_t bins[PATTERN_LENGTH];
  float bin_shares[SKY_BINS];      // of the directions
  float spot_shares[SKY_BINS];     // the same; or that of all of a small light that the bin has a part of
  uint16_t peaks[PATTERN_LENGTH];  // the directions that are in one
  int peak_count;
  bool has_strong_peaks;
  float min_peak;                 // the sum of its three channels
  vec3 dim[DIM_SIDE * DIM_SIDE];  // a small map without the peaks
  vec3 dim_terms[9];              // of its irradiance; see sky_peak_share
  struct {
    vec3 direction, light;
  } lights[SKY_BINS];  // the peaks of each bin that has any, together
  int light_count;
} SkyDirections;

// Of all that the directions depend on: not the environment's colour, which cancels in a ratio.
uint64_t sky_directions_key(const StageEnvironment *environment);
void sky_directions_fill(SkyDirections *directions, const Sky *sky);

// In a square grid. Its rows have equal areas, and its columns go by a cheap stand-in for the azimuth.
static inline int sky_cell_of(vec3 direction, int side) {
  float east = direction[0] / maxf(fabsf(direction[0]) + fabsf(direction[2]), 1e-30F);
  float turn = 0.5F - copysignf(0.25F + east / 4, direction[2]);
  int row = (int)((direction[1] + 1) * ((float)side / 2)), column = (int)(turn * (float)side);
  return CLAMP(row, 0, side - 1) * side + CLAMP(column, 0, side - 1);
}
static inline int sky_bin_of(vec3 direction) { return sky_cell_of(direction, SKY_ROWS); }

static inline vec3 sky_dim_light(const SkyDirections *table, vec3 direction) {
  return table->dim[sky_cell_of(direction, DIM_SIDE)];
}

typedef struct PeakSample {
  vec3 direction, light;  // over its density
} PeakSample;

// There must be a peak.
static inline PeakSample sky_sample_peak(const SkyDirections *table, float random) {
  uint32_t point = table->peaks[(int)(random * (float)table->peak_count)];
  return (PeakSample){table->directions[point],
                      table->weights[point] * ((float)table->peak_count / PATTERN_LENGTH)};
}

// The peaks' share of the irradiance on a surface with this normal.
vec3 sky_peak_share(const SkyDirections *table, vec3 normal);

// What glass lets through in a straight line. Clear sheets let all through in any case.
typedef enum ThroughGlass { ALL_PASSES, UNBENT_PASSES, SMOOTH_PASSES, NONE_PASSES } ThroughGlass;
void sky_rays_cast(const Work *work, const Ray *rays, int count, ThroughGlass glass, vec3 *passing);

// Whether photons start from its peaks, under `indirect`. `table` may be NULL.
static inline bool sky_sends_photons(const SkyDirections *table) { return table && table->has_strong_peaks; }

static inline Ray sky_ray(const Work *work, uint32_t surfel, vec3 origin, vec3 direction) {
  return (Ray){surfel_ray_origin(work->world, work->surfels, surfel, origin, direction), direction, INFINITY};
}
