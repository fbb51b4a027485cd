// Gathers what arrives through a lobe: rays go out to find the surfaces that light it, and glowing things are
// sampled too. Glass refracts the rays of a glossy lobe. To a matte one, light passes it in a straight line, but
// for what photons carry.
#pragma once

#include "trace/estimate/gloss.h"
#include "trace/estimate/sky_directions.h"
#include "trace/indirect/cache.h"
#include "trace/indirect/highlight.h"

// How the light of glowing things changes as the normal tilts; see tilt.c.
typedef struct GlowSlopes {
  vec3 slope;    // slope_towards, times the total of the light
  vec4 grazing;  // the light that a tilt of 1 would gain beyond that, as in_half gives it
  vec3 towards;  // where that comes from, along the surface, times its total
} GlowSlopes;

typedef struct Beam {
  vec3 origin, normal, face;
  vec3 weight;            // of all its rays together
  const GlossLobe *lobe;  // NULL for the cosine
  Share share;
  bool is_plain_sum;     // its light is not divided by the weight of its rays
  bool is_of_site;       // it then takes the points of only one half
  bool has_photons;      // they bring it what glass bends of glowing things' light
  float min_cell;        // in metres, for where its rays land
  GlowSlopes *slopes;    // may be NULL
  Incidence *incidence;  // of a site's light that needs no other site; else NULL
  uint32_t to;           // its place among the sums
} Beam;

static inline float beam_density(const Beam *beam, vec3 direction) {
  return gathering_density(beam->lobe, beam->normal, direction);
}

#define STEEPEST_SLOPE 3.3F  // or a grazing ray that was cast by chance would count for too much

// By what share the light from a direction grows, for each unit that the normal tilts.
static inline vec3 slope_towards(vec3 direction, vec3 normal) {
  float cosine = dot(direction, normal);
  return (direction - normal * cosine) / maxf(cosine, 1 / STEEPEST_SLOPE);
}

// Rays wait here until there are enough for a batch.
typedef struct Beams {
  const Work *work;
  RatioSums *sums;  // get the light that needs no site, and the beams' weights as `whole`
  vec4 *glows;      // unless it is NULL, these get that of sampled glowing things instead
  Landings *landings;
  const SkyDirections *sky;  // or NULL; a surfel's rays add it only where glass has bent them
  float cell_angle;          // a cell's size, over the length of the ray
  int count;
  Ray rays[MAX_BATCH_RAYS];
  struct Departure {
    vec3 weight, normal;
    GlossLobe lobe;
    Incidence *incidence;
    float density, half, min_cell;
    uint32_t to, point;
    bool is_of_site, has_photons;
  } departures[MAX_BATCH_RAYS];
} Beams;

// It leaves `glows` NULL.
void beams_start(Beams *beams, const Work *work, RatioSums *sums, Landings *landings, const SkyDirections *sky);
void beams_add(Beams *beams, const Beam *beam);
void beams_flush(Beams *beams);

// The light of glowing things alone, for a lobe whose rays are cast elsewhere. Those must weigh it with their own
// density.
vec4 beam_sample_glow(const Work *work, const Beam *beam, bool passes_glass);
// The least size of the cells that a surfel's rays land in.
float min_cell_for(const Work *work, const Surfel *surfel);
