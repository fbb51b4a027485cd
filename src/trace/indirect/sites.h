// The light of the cache's sites. Each but a mirror is taken to be matte, with all that its material gives back.
// Its own rays land on further sites, and so on until none is new; the bounces are then passed along those rays, as
// in radiosity.
#pragma once

#include "trace/indirect/beams.h"
#include "trace/indirect/hot_spots.h"
#include "trace/indirect/photon_map.h"

// A zeroed one is empty.
typedef struct Sites {
  Cache cache;
  GArray *albedos;
  GArray *sums;            // of RatioSums: what each gives out of the light that needs no other site
  GArray *glows;           // of vec4: but for that of sampled glowing things
  GArray *peaks;           // of vec3: what each throws of the environment's peaks, which is no part of that
  GArray *inner_glows;     // of vec3: nor is what it has of lamps within it; see inner_glow.h
  GPtrArray *generations;  // of LandingLists, with a list for each run of sites
  guint generation_count;
  uint32_t first_own, own_count;  // the sites of cache_set_own: they have no lamps' light, and an albedo of 1
  HotSpots spots;
  Scratch lit, hot, thrown, values[2];
} Sites;

// Casts the sites' rays. It depends on the materials and the environment, but not on the lamps.
bool sites_connect(Sites *sites, const Work *work, const SkyDirections *sky, Error *error);

// The luminance of each site, in two parts. The last lanes are as in_half gives them.
typedef struct SiteLight {
  const vec4 *values;
  const vec4 *for_gloss;  // the same, with what photons bring to matte lobes instead
  const vec4 *hot;        // that belongs to the hot spots; NULL if there are none
} SiteLight;

// `reach` is about how far the surfels' rays go.
bool sites_light(Sites *sites, const Work *work, const PhotonMap *photons, float reach, SiteLight *light,
                 Error *error);
void sites_clear(Sites *sites);

// A list of a generation serves this many sites.
enum { SITES_IN_RUN = 128 };

typedef struct Generation {
  LandingLists lists;
  uint32_t first, end;  // its sites
} Generation;

static inline bool site_is_own(const Sites *sites, uint32_t site) {
  return site - sites->first_own < sites->own_count;
}

// Of a site on a mirror.
GlossLobe site_lobe(const Sites *sites, const World *world, uint32_t index);

static inline Span generation_run(const Generation *generation, int run) {
  uint32_t first = generation->first + (uint32_t)run * SITES_IN_RUN;
  return (Span){first, MIN(generation->end - first, SITES_IN_RUN)};
}
