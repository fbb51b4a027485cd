// The beams that mirrors and glass throw through fog (Jarosz et al. 2011). Photons that fly close together are
// merged into one beam, which is as wide as they are spread at each place along it. So a focus stays sharp, and a
// wide fan stays smooth.
#pragma once

#include "trace/estimate/work.h"
#include "trace/fog/lamp_light.h"

// A photon's way through the fog, between two surfaces.
typedef struct Flight {
  vec3 start, end;
  vec3 flux;  // at its start
} Flight;

// The coefficients of a quadratic in t, which runs from 0 at a beam's start to 1 at its end. The middle one is
// halved.
typedef vec3 Quadratic;

static inline float quadratic_at(Quadratic q, float t) { return q[0] + t * (2 * q[1] + t * q[2]); }
// The square of a line's distance from the origin.
static inline Quadratic square_of_line(vec3 at_0, vec3 rate) {
  return vec(dot(at_0, at_0), dot(at_0, rate), dot(rate, rate));
}

typedef struct PhotonBeam {
  vec3 start, way;  // its axis
  vec3 light;       // its photons' flux, times their lengths
  Quadratic squared_radius;
  Quadratic depth;  // the fog's optical depth along it
  float bounds[2];  // the radii, at the two ends, of a cone around it and all its parts
  float detail;     // from which on its two parts take its place; INFINITY if it has none
  uint32_t parts;   // the first of those
} PhotonBeam;

enum { MAX_BEAM_DEPTH = 40 };

// A binary tree, whose root is first. A zeroed one is empty.
typedef struct PhotonBeams {
  GArray *all;
} PhotonBeams;

// It reorders the flights.
void photon_beams_build(PhotonBeams *beams, GArray *flights, const Work *work);
static inline void photon_beams_clear(PhotonBeams *beams) { g_clear_pointer(&beams->all, g_array_unref); }

#define LEAST_BEAM_DETAIL 0.025F

// Adds what the fog scatters of them to the march's lights. The time goes with `detail`, which is at most 1.
void photon_beams_march(const PhotonBeams *beams, const World *world, float detail, March *march);
