// Landings claim their cell's slot, and the one nearest to its centre becomes the site. Where a wall cuts the cell,
// those that cannot see the site try again under another key.
#include "trace/indirect/cache.h"

#include <stdatomic.h>

#include "base/cancel.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "rays/transmittance.h"
#include "trace/estimate/pattern.h"

// While a round lasts, a transfer's `from` is its slot with this bit.
#define CLAIMS 0x80000000U
#define UNCLAIMED UINT64_MAX
// With fewer landings, a ray from each to the site costs less than the probes for its clearance.
enum { WORTH_PROBING = 12 };
enum { ROUNDS = 3, MIN_SLOTS = 1 << 14, PROBES = 4, AHEAD = 8, INDEX_BITS = 24, LIST_BITS = 22 };

typedef struct Slot {
  _Atomic uint64_t key;  // 0 while it is free
  // The best claim so far: how far off centre, then the list and the index. Once there is a site, twice its number,
  // plus 1 if something may cut its cell. That is less than any claim.
  _Atomic uint64_t holder;
  atomic_int claims;  // so far; they are counted up to WORTH_PROBING
} Slot;

typedef struct Settling {
  Cache *cache;
  const World *world;
  const LandingLists *lists;
  Slot *slots;
  int round;
  atomic_size_t taken;  // slots
  atomic_bool any_unsettled;
  uint32_t *firsts;  // for each list: how many new sites it has; and then the first of them
} Settling;

static const Shadowing any_wall = {.takes_mean = true, .passes_glass = true};

static inline uint64_t claim_of(const Landing *landing, int list, uint32_t index) {
  return (uint64_t)(landing->off_centre + 1) << (INDEX_BITS + LIST_BITS) | (uint64_t)list << INDEX_BITS | index;
}

// Returns whether the key was new.
static inline bool find_slot(Slot *slots, size_t count, uint64_t key, size_t *index) {
  key |= 1 << KEY_FLAG_BITS;  // so that it is never 0
  for (*index = key >> 8 & (count - 1);; *index = (*index + 1) & (count - 1)) {
    uint64_t found = atomic_load_explicit(&slots[*index].key, memory_order_relaxed);
    if (!found && atomic_compare_exchange_strong(&slots[*index].key, &found, key)) return true;
    if (found == key) return false;
  }
}

static uint64_t holder_of(const Cache *cache, uint32_t site) {
  return 2 * (uint64_t)site + (cache_site(cache, site)->clearance < INFINITY);
}

static bool rebuild_slots(Cache *cache, size_t count, Error *error) {
  Slot *slots = scratch_reserve(&cache->slots, count, sizeof *slots, error);
  if (!slots) return false;
  cache->slot_count = count;
  for (size_t i = 0; i < count; i++) slots[i] = (Slot){.holder = UNCLAIMED};
  for (uint32_t site = 0; site < cache_count(cache); site++) {
    size_t index = 0;
    if (!(cache_site(cache, site)->clearance > 0)) continue;
    find_slot(slots, count, cache_site(cache, site)->landing.key, &index);
    slots[index].holder = holder_of(cache, site);
  }
  return true;
}

bool cache_truncate(Cache *cache, uint32_t count, Error *error) {
  if (!cache->sites) cache->sites = g_array_new(false, false, sizeof(Site));
  g_array_set_size(cache->sites, count);
  return rebuild_slots(cache, MAX(cache->slot_count, MIN_SLOTS), error);
}

static bool is_crowded(const Settling *job) { return job->taken > job->cache->slot_count / 2; }

static void claim_slots(void *user, int first, int end) {
  enum { UNCOUNTED_SLOTS = 8 };
  Settling *job = user;
  size_t count = job->cache->slot_count;
  for (int list = first; list < end; list++) {
    const Landings *own = &job->lists->lists[list];
    size_t taken = 0;  // and not yet counted, since the threads would wait for each other
    for (uint32_t i = 0; i < own->at->len && !is_crowded(job); i++) {
      Transfer *transfer = &g_array_index(own->transfers, Transfer, i);
      if (transfer->from < CLAIMS) continue;
      const Landing *landing = &g_array_index(own->at, Landing, i);
      if (i + AHEAD < own->at->len) __builtin_prefetch(&job->slots[landing[AHEAD].key >> 8 & (count - 1)]);
      size_t index = 0;
      taken += find_slot(job->slots, count, landing->key, &index);
      if (taken == UNCOUNTED_SLOTS) job->taken += taken;
      taken %= UNCOUNTED_SLOTS;
      transfer->from = CLAIMS | (uint32_t)index;
      if (job->slots[index].claims < WORTH_PROBING) job->slots[index].claims++;
      uint64_t claim = claim_of(landing, list, i),
               best = atomic_load_explicit(&job->slots[index].holder, memory_order_relaxed);
      while (claim < best && !atomic_compare_exchange_weak(&job->slots[index].holder, &best, claim)) continue;
    }
    job->taken += taken;
  }
}

static bool claim_all(Settling *job, Error *error) {
  for (;;) {
    job->slots = job->cache->slots.data;
    job->taken = cache_count(job->cache);
    parallel_ranges(job->lists->count, 4, claim_slots, job);
    if (!is_crowded(job)) return true;
    if (!rebuild_slots(job->cache, 4 * job->cache->slot_count, error)) return false;
  }
}

// Along the two axes that its surface is most like.
static uint32_t place_in_pattern(const World *world, const Site *site) {
  vec3 sizes = lanes_abs(site->face);
  int across = sizes[0] == largest(sizes) ? 0 : sizes[1] == largest(sizes) ? 1 : 2, exponent = 0;
  frexpf(site->landing.size, &exponent);
  uint32_t morton = mix_bits(site->landing.object * 8 + (uint32_t)across + ((uint32_t)exponent << 24)) & 0xffff;
  for (int i = 0; i < 2; i++) {
    int axis = (across + 1 + i) % 3;
    double place = ldexp(site->position[axis] + world->geometry.origin.at[axis], 1 - exponent);
    morton ^= spread_bits((uint32_t)(int64_t)floor(fmod(place + (site_half(site) > 0 ? 0.31 : 0.81), 256))) << i;
  }
  return morton;
}

static Site site_of(const World *world, const Landing *landing) {
  Point point;
  site_point(world, landing, &point);
  return (Site){.position = point.position, .normal = point.smooth, .face = point.face, .landing = *landing};
}

// A wall that near is met by one of four rays along the surface.
float surface_clearance(const World *world, vec3 position, vec3 face, float reach, bool ignores_glass) {
  Basis basis = basis_about(face);
  Ray rays[PROBES];
  Hit hits[PROBES];
  for (int i = 0; i < PROBES; i++)
    rays[i] = (Ray){position, (i < 2 ? basis.x : basis.y) * (i % 2 ? -1.0F : 1.0F) + basis.z * 0.02F, reach};
  RayBatch batch = {.rays = rays, .count = PROBES, .spread = RAYS_LOOSE, .shares_rule = true};
  rays_first_hits(world, &batch, &(HitFilter){.min_opacity = 0.5F}, hits);
  float nearest = INFINITY;
  for (int i = 0; i < PROBES; i++)
    if (hits[i].object != NO_OBJECT && !(ignores_glass && world_material(world, hits[i].object)->is_glass))
      nearest = minf(nearest, 0.7F * hits[i].distance + 1e-30F);
  return nearest;
}

static inline void fetch_slot_ahead(const Settling *job, const Landings *own, uint32_t index) {
  uint32_t from = index + AHEAD < own->at->len ? g_array_index(own->transfers, Transfer, index + AHEAD).from : 0;
  if (from >= CLAIMS) __builtin_prefetch(&job->slots[from - CLAIMS].holder);
}

// The index is compared first, which spares reading most landings.
static inline bool has_won(const Settling *job, int list, uint32_t index) {
  const Landings *own = &job->lists->lists[list];
  fetch_slot_ahead(job, own, index);
  uint32_t from = g_array_index(own->transfers, Transfer, index).from;
  uint64_t holder =
      from >= CLAIMS ? atomic_load_explicit(&job->slots[from - CLAIMS].holder, memory_order_relaxed) : UNCLAIMED;
  return (holder & ((1 << INDEX_BITS) - 1)) == index &&
         holder == claim_of(&g_array_index(own->at, Landing, index), list, index);
}

static void count_winners(void *user, int first, int end) {
  const Settling *job = user;
  for (int list = first; list < end; list++) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < job->lists->lists[list].at->len; i++) count += has_won(job, list, i);
    job->firsts[list] = count;
  }
}

static void make_room_for_winners(Settling *job) {
  parallel_ranges(job->lists->count, 8, count_winners, job);
  uint32_t next = cache_count(job->cache);
  for (int list = 0; list < job->lists->count; list++) {
    next += job->firsts[list];
    job->firsts[list] = next - job->firsts[list];
  }
  g_array_set_size(job->cache->sites, next);
}

static void found_sites(void *user, int first, int end) {
  const Settling *job = user;
  for (int list = first; list < end; list++) {
    const Landings *own = &job->lists->lists[list];
    uint32_t next = job->firsts[list];
    for (uint32_t i = 0; i < own->at->len; i++) {
      if (!has_won(job, list, i)) continue;
      Transfer *transfer = &g_array_index(own->transfers, Transfer, i);
      Slot *slot = &job->slots[transfer->from - CLAIMS];
      const Landing *landing = &g_array_index(own->at, Landing, i);
      Site *site = cache_site(job->cache, next);
      *site = site_of(job->world, landing);
      site->pattern = place_in_pattern(job->world, site);
      site->clearance = slot->claims < WORTH_PROBING ? 1e-30F
                                                     : surface_clearance(job->world, site->position, site->face,
                                                                         1.3F * site->landing.size, false);
      atomic_store_explicit(&slot->holder, holder_of(job->cache, next), memory_order_relaxed);
      transfer->from = next++;
    }
  }
}

// The ray aims a little above, and more where the surface bulges between them. A backdrop by itself is no wall.
bool surface_sees(const World *world, vec3 from, vec3 to, vec3 face) {
  vec3 between = to - from;
  between += face * (0.02F * length(between) + 2 * maxf(dot(between, face), 0));
  Ray ray = {from, normalize(between), length(between)};
  return ray_misses_blockers(world, &ray) || total(rays_transmittance(world, &ray, &any_wall)) > 0;
}

static bool sees_site(const World *world, const Landing *landing, const Site *site) {
  vec3 from = vec_at(landing->position);
  return length(site->position - from) <= site->clearance || surface_sees(world, from, site->position, site->face);
}

// In the last round each key is new, so each landing has a site of its own.
static void adopt_sites(void *user, int first, int end) {
  Settling *job = user;
  for (int list = first; list < end; list++) {
    const Landings *own = &job->lists->lists[list];
    for (uint32_t i = 0; i < own->at->len; i++) {
      Transfer *transfer = &g_array_index(own->transfers, Transfer, i);
      fetch_slot_ahead(job, own, i);
      if (transfer->from < CLAIMS) continue;
      uint64_t holder = atomic_load_explicit(&job->slots[transfer->from - CLAIMS].holder, memory_order_relaxed);
      Landing *landing = &g_array_index(own->at, Landing, i);
      transfer->from = (uint32_t)(holder / 2);
      if (holder % 2 == 0 || job->round == ROUNDS - 1 ||
          sees_site(job->world, landing, cache_site(job->cache, transfer->from)))
        continue;
      landing_rekey(landing,
                    job->round + 2 < ROUNDS ? 1 : hash_bytes(0, landing->position, sizeof landing->position));
      transfer->from = UNSETTLED;
      if (!job->any_unsettled) job->any_unsettled = true;
    }
  }
}

bool cache_settle(Cache *cache, const World *world, const LandingLists *lists, Error *error) {
  g_autofree uint32_t *firsts = g_new(uint32_t, lists->count + 1);
  Settling job = {.cache = cache, .world = world, .lists = lists, .firsts = firsts, .any_unsettled = true};
  for (; job.any_unsettled; job.round++) {
    job.any_unsettled = false;
    if (!cancel_check(error) || !claim_all(&job, error)) return false;
    make_room_for_winners(&job);
    parallel_ranges(lists->count, 4, found_sites, &job);
    parallel_ranges(lists->count, 4, adopt_sites, &job);
  }
  return true;
}

// With no clearance it is in no slot.
void cache_set_own(const Cache *cache, uint32_t index, const World *world, const Landing *landing,
                   uint32_t pattern) {
  Site *site = cache_site(cache, index);
  *site = site_of(world, landing);
  site->pattern = pattern;
}

void cache_clear(Cache *cache) {
  g_clear_pointer(&cache->sites, g_array_unref);
  scratch_clear(&cache->slots);
  cache->slot_count = 0;
}
