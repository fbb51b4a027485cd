// Caustics: the light that mirrors and glass throw onto matte surfaces, followed from the side of the lamps, of
// glowing things and of the environment's peaks. Of glass, photons carry only the share that glass_bent_share takes
// from shadow rays.
#pragma once

#include "trace/estimate/sky_directions.h"
#include "trace/fog/photon_beams.h"
#include "trace/indirect/casters.h"

// A photon that has landed; or several, that lie close together on one surface.
typedef struct Splat {
  vec3 position, normal;  // clear of the surface
  vec3 to_source;     // the mean of the directions that they have come from, which is shorter the more those differ
  vec4 flux;          // as in_half gives it
  float count;        // of its photons
  float clearance;    // how far its surface is known to be free of walls
  bool is_mirrored;   // its caster has reflected it
  bool is_for_gloss;  // nothing else brings its light to glossy lobes
} Splat;

// Its radius, in the picture's cells. More effort brings more photons.
static inline float widest_splat(const Work *work) { return maxf(11 * exp2f((float)work->effort / -2), 8); }

// Each source's photons, so that one lamp may change while the others rest. A zeroed one is empty.
typedef struct KeptPhotons {
  GHashTable *by_key;
  uint64_t scene_key;  // of all that they depend on, but for the lamps; whoever throws them sets it
} KeptPhotons;

// Returns those that have landed, and adds the lamps' ways through fog to `flights`. Neither order depends on the
// threads. `sky` may be NULL.
GArray *photons_throw(const Work *work, const SkyDirections *sky, KeptPhotons *kept, GArray *flights);
