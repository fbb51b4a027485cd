// A radiance cache in the world. Rays that land close together on one surface share a site, which is lit only once.
// Sites are the cells of hashed grids, whose size goes with the length of the ray (Binder et al. 2018).
#pragma once

#include "base/hash.h"
#include "rays/cast.h"
#include "trace/estimate/scratch.h"

// To within half a degree.
typedef struct PackedDirection {
  int8_t at[3];
} PackedDirection;

static inline PackedDirection direction_pack(vec3 direction) {
  vec3 scaled = direction * 127;
  return (PackedDirection){{(int8_t)scaled[0], (int8_t)scaled[1], (int8_t)scaled[2]}};
}

static inline vec3 direction_unpack(PackedDirection packed) {
  return normalize(vec(packed.at[0], packed.at[1], packed.at[2]));
}

// Where a ray has met a surface.
typedef struct Landing {
  float position[3];  // clear of the surface
  float size;         // of the cell that is fine enough there, in metres
  unsigned object, triangle;
  float u, v;
  uint64_t key;  // of its cell; its low bits are these flags
  uint32_t off_centre;
  PackedDirection view;  // on a mirror: back along the ray
} Landing;

// The rays are in two halves with sites of their own, so that the halves' difference shows the sites' noise too.
// A white site has an albedo of 1: it is where light goes in under a surface.
// A mirror looks different from each side, so its sites are for one bin of directions each, and wider to make up.
// A leaf's own may be for the coat or the sheen.
enum { KEY_SECOND_HALF = 1, KEY_BACK_SIDE = 2, KEY_WHITE = 4, KEY_MIRROR = 8, KEY_COAT = 16, KEY_FLAG_BITS = 5 };
enum { MIRROR_CELL_SCALE = 4 };

// Moves it to another cell of the same place. Its flags stay.
static inline void landing_rekey(Landing *landing, uint64_t salt) {
  landing->key = hash_word(landing->key, salt) << KEY_FLAG_BITS | landing->key % (1 << KEY_FLAG_BITS);
}

// The ray's part in the light of a surfel, or of another site.
typedef struct Transfer {
  float weight[3];
  uint32_t to, from;          // `from` is a site
  PackedDirection direction;  // in which the ray arrives there; 0 for a walk
} Transfer;

#define UNSETTLED 0xffffffffU  // as `from`, until cache_settle

// Some rays that one thread has cast. The two arrays go together.
typedef struct Landings {
  GArray *at, *transfers;
} Landings;

// A list of those. A zeroed one is empty.
typedef struct LandingLists {
  Landings *lists;
  int count, capacity;
} LandingLists;

// Leaves `count` empty lists.
void landing_lists_reset(LandingLists *lists, int count);
// Once they have settled, only the transfers are needed.
void landing_lists_drop_places(const LandingLists *lists);
void landing_lists_clear(LandingLists *lists);

#define EACH_TRANSFER(transfer, landings)                                                  \
  for (Transfer *transfer = (Transfer *)(void *)(landings)->transfers->data,               \
                *end_##transfer = transfer ? transfer + (landings)->transfers->len : NULL; \
       transfer != end_##transfer; transfer++)

// `half` is 1 or -1.
Landing landing_of(const World *world, const Point *point, float size, float half);

// For the light that a glossy lobe sends back along a ray in this direction.
Landing landing_on_mirror(const World *world, const Point *point, vec3 direction, float size, float half);

// A ray on its way through glass.
typedef struct Journey {
  Ray ray;
  vec3 passing;            // it is dimmed
  const StageLight *lamp;  // it passes what does not block this; may be NULL
  uint32_t number;         // that it is known by
  bool may_bend, is_bent;  // with the chance of glass_bent_share; else it goes in a straight line
} Journey;

// Takes a ray that has met `hit` on through glass, by chance. False if it leaves the scene; else `point` is moved
// to where it lands.
bool land(const World *world, Journey *journey, Hit hit, Point *point);

// For a ray that is known by this number.
static inline HitFilter landing_filter(uint32_t number, uint32_t step) {
  return (HitFilter){.sampler = {.seed = number >> 12, .index = number}, .step = step};
}

// How far a surface is known to be open all round a point that is clear of it; INFINITY if that is as far as
// `reach`.
float surface_clearance(const World *world, vec3 position, vec3 face, float reach, bool ignores_glass);
// Whether no wall parts two such points.
bool surface_sees(const World *world, vec3 from, vec3 to, vec3 face);

typedef struct Site {
  vec3 position, normal;  // the smooth one
  vec3 face;
  Landing landing;   // that stands for all others
  float clearance;   // how far its surface is known to be open all round; INFINITY if it is for all of the cell
  uint32_t pattern;  // its place in the pattern, in which neighbours follow each other
} Site;

static inline float site_half(const Site *site) { return site->landing.key & KEY_SECOND_HALF ? -1 : 1; }
static inline bool site_is_mirror(const Site *site) { return site->landing.key & KEY_MIRROR; }
void site_point(const World *world, const Landing *landing, Point *point);
// Where rays leave its far side.
vec3 site_far_side(const World *world, const Site *site);

// A zeroed one is empty.
typedef struct Cache {
  GArray *sites;
  Scratch slots;
  size_t slot_count;
} Cache;

static inline uint32_t cache_count(const Cache *cache) { return cache->sites ? cache->sites->len : 0; }
static inline Site *cache_site(const Cache *cache, uint32_t index) {
  return &g_array_index(cache->sites, Site, index);
}

// Keeps only the first sites.
bool cache_truncate(Cache *cache, uint32_t count, Error *error);
// Gives each transfer its site, and adds those that are missing. No light is shared through a wall. The sites and
// their order do not depend on the threads.
bool cache_settle(Cache *cache, const World *world, const LandingLists *lists, Error *error);
// Makes room for more sites, each of which cache_set_own must then make to serve only one landing.
static inline void cache_extend(Cache *cache, uint32_t more) {
  g_array_set_size(cache->sites, cache_count(cache) + more);
}
void cache_set_own(const Cache *cache, uint32_t index, const World *world, const Landing *landing,
                   uint32_t pattern);
void cache_clear(Cache *cache);
