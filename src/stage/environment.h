// Light from all round, and what the camera sees where nothing is.
#pragma once

#include "base/vec.h"
#include "image/image.h"

typedef struct StageEnvironment {
  bool exists;
  Image *map;      // equirectangular RGB floats, linear, finite and not negative; NULL for an even surround
  Vec3 color;      // multiplies the map; 0 if there is no environment
  double turn[2];  // the cosine and sine of its rotation about Y; see stage_environment_turned
  bool shadows;    // in the rasteriser
  bool harmonics;  // the rasteriser takes its irradiance from nine spherical harmonics
  bool shows_map;  // the camera sees the map, times `backdrop`; else it sees `backdrop` alone
  Vec3 backdrop;   // 0 with `transparent`
  double blur;     // of the map as the camera sees it, as a mirror's roughness
} StageEnvironment;

// The background is no light. But where there is no environment to show, glass would be black before it.
static inline Vec3 stage_background_through_glass(const StageEnvironment *environment) {
  return v3_largest(environment->color) > 0 ? v3_all(0) : environment->backdrop;
}

// From a direction in the map to the one in the world.
static inline Vec3 stage_environment_turned(const StageEnvironment *environment, Vec3 in_map) {
  const double *turn = environment->turn;
  return v3(turn[0] * in_map.x + turn[1] * in_map.z, in_map.y, turn[0] * in_map.z - turn[1] * in_map.x);
}
