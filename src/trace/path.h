// Follows one path from the camera.
#pragma once

#include "trace/guide/guide.h"
#include "trace/lit_world.h"

// The first seven are light, and add up to the picture.
typedef enum Term {
  TERM_DIFFUSE,  // straight from lamps
  TERM_SPECULAR,
  TERM_REST_MATTE,  // all other light, by the lobe through which it leaves the first surface
  TERM_REST_GLOSS,
  TERM_EMISSION,
  TERM_FOG,  // that it scatters into the camera's ray
  TERM_BACKDROP,
  TERM_ALBEDO,  // these two guide the denoiser, and are of the first surface that is no mirror
  TERM_NORMAL,
  TERM_UNSHADOWED,
  TERM_VEIL,  // the share of the backdrop that fog hides
  TERM_COUNT
} Term;

typedef enum Gather {
  GATHER_LIGHT,
  // These are taken at the pixel's centre, as data views are.
  GATHER_IRRADIANCE,  // the light, were the first surface matte with an albedo of π
  GATHER_SHADOW,      // only the lamps' terms, and TERM_UNSHADOWED
  GATHER_COUNT
} Gather;

// Sums over paths.
typedef struct PixelSums {
  vec3 terms[TERM_COUNT];
  float coverage;  // paths that met a surface
  Lobes *lamps;    // NULL, or the first two terms for each of the stage's lights
} PixelSums;

static inline float pixel_sums_light(const PixelSums *sums) {
  vec3 light = splat(0);
  for (Term term = 0; term <= TERM_BACKDROP; term++) light += sums->terms[term];
  return total(light);
}

static inline vec3 pixel_sums_rest(const PixelSums *sums) {
  return sums->terms[TERM_REST_MATTE] + sums->terms[TERM_REST_GLOSS];
}

// Some of a pixel's paths, by their numbers.
typedef struct PathRun {
  Gather gather;
  int x, y, first, end;
  const Guide *guide;  // or NULL
  bool teaches;        // the guide
  float light_before;  // pixel_sums_light of the paths before `first`
} PathRun;

void paths_trace(const LitWorld *lit, const PathRun *run, PixelSums *sums);
