// The shadows in fog. They are smoothed among the marched rays that go about as far through it. Each of those takes
// a few shadow rays to glowing things and to the environment's peaks; the lamps' come with their own march.
#pragma once

#include "trace/estimate/sky_directions.h"
#include "trace/fog/lamp_light.h"

typedef enum ShaftSource { SHAFTS_OF_GLOW, SHAFTS_OF_PEAKS, SHAFTS_OF_LAMPS, SHAFT_SOURCE_COUNT } ShaftSource;

typedef struct ShaftReading {
  vec3 halo_share;  // of the unshadowed halo, that is left
  vec3 luminance;   // that the fog would show of the peaks, if it hid all that is behind it
} ShaftReading;

// A zeroed one is empty.
typedef struct FogShafts {
  Pyramid pyramid;  // with a surfel for each marched ray
  Scratch sums[SHAFT_SOURCE_COUNT], ratios[SHAFT_SOURCE_COUNT];
  bool has[SHAFT_SOURCE_COUNT];
  const SkyDirections *sky;
  int stride;  // of those rays, in cells
  ShaftReading mean;
} FogShafts;

// Whether a reading can be other than 0.
static inline bool fog_shafts_add_light(const FogShafts *shafts) {
  return shafts->has[SHAFTS_OF_GLOW] || shafts->has[SHAFTS_OF_PEAKS];
}

// `sky` may be NULL.
void fog_shafts_choose_sources(FogShafts *shafts, const Work *work, const SkyDirections *sky);
bool fog_shafts_begin(FogShafts *shafts, int stride, int columns, int rows, Error *error);
// For each ray, which has this length in the fog. It adds the unshadowed halo to the march's lights.
void fog_shafts_sample(const FogShafts *shafts, const Work *work, int column, int row, float length, March *march);
// Likewise, with the march that has the lamps' light. Away from shadows, that is left as it is.
void fog_shafts_note_lamps(const FogShafts *shafts, int column, int row, const March *march, bool is_shadowed);
bool fog_shafts_smooth(FogShafts *shafts, const Work *work, bool lamps_have_shadows, Error *error);

ShaftReading fog_shafts_at(const FogShafts *shafts, int column, int row);
// Only if they have shadows.
vec3 fog_shafts_of_lamps(const FogShafts *shafts, int column, int row);

void fog_shafts_clear(FogShafts *shafts);
