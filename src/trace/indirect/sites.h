// The light of the cache's sites. Each one's own rays land on further sites, and so on until none is new. The
// bounces are then passed along those rays, as in radiosity: each site but a mirror counts as matte, with all that
// its material gives back. Only the light that comes straight from the sources also has a highlight.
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
  GArray *incidences;      // of Incidence, for the light of `sums` and `glows`
  GPtrArray *generations;  // of LandingLists, with a list for each run of sites
  guint generation_count;
  uint32_t first_own, own_count;  // the sites of cache_set_own: they have no lamps' light, and an albedo of 1
  HotSpots spots;
  Scratch lit, hot, thrown, values[2], highlights, traits;
} Sites;

// Casts the sites' rays. It depends on the materials and the environment, but not on the lamps.
bool sites_connect(Sites *sites, const Work *work, const SkyDirections *sky, Error *error);

typedef struct SiteHighlight {
  vec3 direct;  // the luminance that it shapes, besides the hot spot's: what has come straight from the sources
  Highlight shape;
} SiteHighlight;

enum { SITE_IS_HOT = 1, SITE_HAS_HIGHLIGHT = 2 };

// The luminance of each site, in two parts. The last lanes are as in_half gives them.
typedef struct SiteLight {
  const vec4 *values;
  const vec4 *for_gloss;  // the same with its glint, which photons bring to matte lobes
  const vec4 *hot;        // that belongs to the hot spots; NULL if there are none
  const SiteHighlight *highlights;
  const uint8_t *traits;  // of each site, so that most need not be read at all
} SiteLight;

// Sites lie all over memory, so those of the coming rays are fetched meanwhile.
static inline void site_light_fetch_ahead(const SiteLight *light, const Landings *list, const Transfer *transfer) {
  enum { AHEAD = 8 };
  if ((const char *)(transfer + AHEAD) >= list->transfers->data + list->transfers->len * sizeof *transfer) return;
  uint32_t site = transfer[AHEAD].from;
  const SiteHighlight *highlight = &light->highlights[light->traits[site] & SITE_HAS_HIGHLIGHT ? site : 0];
  __builtin_prefetch(highlight);
  __builtin_prefetch((const char *)(highlight + 1) - 1);
}

// As hot_share_of_ray.
static inline float site_hot_share(const Sites *sites, const SiteLight *light, uint32_t site, const vec3 *position,
                                   const vec3 *normal) {
  if (!(light->traits[site] & SITE_IS_HOT)) return 0;
  return hot_share_of_ray(&sites->spots, cache_site(&sites->cache, site), *position, *normal);
}

// What a ray takes from its site beyond `values`: this share of its hot spot, and what its highlight adds or takes
// away.
static inline vec3 site_uneven_light(const SiteLight *light, const Transfer *transfer, float hot_share) {
  const SiteHighlight *own = &light->highlights[transfer->from];
  unsigned traits = light->traits[transfer->from];
  vec3 hot = traits & SITE_IS_HOT ? light->hot[transfer->from] * hot_share : splat(0);
  if (!(traits & SITE_HAS_HIGHLIGHT)) return hot;
  return hot + (own->direct + hot) * (highlight_gain(&own->shape, direction_unpack(transfer->direction)) - 1);
}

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
