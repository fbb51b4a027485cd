#include "trace/indirect/photon_grid.h"

#include "trace/estimate/gloss.h"
#include "trace/indirect/cache.h"

#define LEAST_ALPHA 0.05F  // a narrower lobe would pick out single photons

typedef struct Bucket {
  uint32_t end;  // among the members
  float flux;    // of those, in all channels
} Bucket;

typedef struct Member {
  float position[3];  // a copy, since most members are too far away to need more
  uint32_t splat;
} Member;

static float radius_at(const PhotonGrid *grid, const Work *work, vec3 position) {
  return grid->radius * work_cell_size(work, position, 0);
}

// In the grid whose cells' side is this power of two.
static LaneMask cell_of(vec3 position, int level) {
  vec3 place = lanes_min(lanes_max(position * ldexpf(1, -level), splat(-1e9F)), splat(1e9F));
  return __builtin_convertvector(place, LaneMask) + (place < 0);
}

static uint32_t hash_cell(int level, int x, int y, int z) {
  return mix_bits((uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca6bU + (uint32_t)z * 0xc2b2ae35U +
                  (uint32_t)level);
}

static void merge_into(Splat *sum, const Splat *more) {
  sum->flux += more->flux;
  sum->count += more->count;
  float share = total(more->flux) / total(sum->flux);
  sum->position += (more->position - sum->position) * share;
  sum->to_source += (more->to_source - sum->to_source) * share;
}

// A slot remembers the last splat of its cells. Where several share one, fewer are merged.
static void merge(PhotonGrid *grid, const Work *work, const GArray *splats, Merging merging) {
  uint32_t mask = (2U << g_bit_storage(splats->len)) - 1;
  g_autofree uint32_t *slots = g_new0(uint32_t, mask + 1);
  for (guint i = 0; i < splats->len; i++) {
    const Splat *own = &g_array_index(splats, Splat, i);
    float side = merging.reach * radius_at(grid, work, own->position);
    LaneMask cell = cell_of(own->position, ilogbf(side));
    uint32_t *slot = &slots[hash_cell(ilogbf(side), cell[0], cell[1], cell[2]) & mask];
    Splat *last = *slot ? &g_array_index(grid->splats, Splat, *slot - 1) : NULL;
    vec3 between = last ? own->position - last->position : splat(0);
    if (last && dot(last->normal, own->normal) > 0.9F &&
        dot(last->to_source, own->to_source) >= merging.least_cosine &&
        length(between) < minf(1.5F * side, last->clearance)) {
      merge_into(last, own);
    } else {
      *slot = g_array_append_vals(grid->splats, own, 1)->len;
    }
  }
}

static inline Bucket *bucket_of(const PhotonGrid *grid, int level, int x, int y, int z) {
  return &g_array_index(grid->buckets, Bucket, hash_cell(level, x, y, z) & (grid->buckets->len - 1));
}

// In each cell that it overlaps, of each grid that a point within it may ask. Without `members`, it only counts.
static void enter(PhotonGrid *grid, const Work *work, uint32_t index, Member *members) {
  vec3 position = g_array_index(grid->splats, Splat, index).position;
  float radius = 1.05F * radius_at(grid, work, position),
        flux = total(g_array_index(grid->splats, Splat, index).flux);
  grid->low = lanes_min(grid->low, position - radius);
  grid->high = lanes_max(grid->high, position + radius);
  for (int level = ilogbf(0.9F * radius) + 1; level <= ilogbf(radius) + 1; level++) {
    LaneMask low = cell_of(position - radius, level), high = cell_of(position + radius, level);
    for (int z = low[2]; z <= high[2]; z++) {
      for (int y = low[1]; y <= high[1]; y++) {
        for (int x = low[0]; x <= high[0]; x++) {
          Bucket *bucket = bucket_of(grid, level, x, y, z);
          if (members) members[bucket->end] = (Member){{position[0], position[1], position[2]}, index};
          if (!members) bucket->flux += flux;
          bucket->end++;
        }
      }
    }
  }
}

void photon_grid_index(PhotonGrid *grid, const Work *work) {
  grid->low = splat(INFINITY);
  grid->high = splat(-INFINITY);
  g_array_set_size(g_array_set_size(grid->buckets, 0), 4U << g_bit_storage(grid->splats->len));
  for (uint32_t i = 0; i < grid->splats->len; i++) enter(grid, work, i, NULL);
  uint32_t sum = 0;
  for (uint32_t i = 0; i < grid->buckets->len; i++) {
    Bucket *bucket = &g_array_index(grid->buckets, Bucket, i);
    sum += bucket->end;
    bucket->end = sum - bucket->end;
  }
  g_array_set_size(grid->members, sum);
  for (uint32_t i = 0; i < grid->splats->len; i++) enter(grid, work, i, &g_array_index(grid->members, Member, 0));
}

void photon_grid_fill(PhotonGrid *grid, const Work *work, const GArray *splats, float radius, Merging merging) {
  if (!grid->splats)
    *grid = (PhotonGrid){.splats = g_array_new(false, false, sizeof(Splat)),
                         .buckets = g_array_new(false, true, sizeof(Bucket)),
                         .members = g_array_new(false, false, sizeof(Member))};
  g_array_set_size(grid->splats, 0);
  grid->radius = radius;
  merge(grid, work, splats, merging);
}

void photon_grid_clear(PhotonGrid *grid) {
  g_clear_pointer(&grid->splats, g_array_unref);
  g_clear_pointer(&grid->buckets, g_array_unref);
  g_clear_pointer(&grid->members, g_array_unref);
}

static const Bucket *bucket_at(const PhotonGrid *grid, vec3 position, float radius) {
  int level = ilogbf(radius) + 1;
  LaneMask cell = cell_of(position, level);
  return bucket_of(grid, level, cell[0], cell[1], cell[2]);
}

// A bucket's members lie within a square of three or four radii.
float photon_grid_guess(const PhotonGrid *grid, const Work *work, vec3 position) {
  if (!photon_grid_may_reach(grid, position)) return 0;
  float radius = radius_at(grid, work, position);
  return bucket_at(grid, position, radius)->flux / square(3.5F * radius);
}

// The share of the kernel that no wall cuts off. Without this, a patch would darken towards a corner.
static float open_share(float clearance, float radius) {
  float cut = 1 - minf(1.2F * clearance / radius, 1);
  return 1 - 0.5F * cut * cut * sqrtf(cut);
}

// The lobe is widened by the spread of the photons' directions (Toksvig 2005).
static float gain_in_lobe(const Receiver *receiver, const Splat *own) {
  GlossLobe lobe = *receiver->lobe;
  float agreement = minf(length(own->to_source), 1);
  lobe.alpha = minf(sqrtf(square(maxf(lobe.alpha, LEAST_ALPHA)) + (1 - agreement) / 2), 1);
  return gloss_over_matte(&lobe, receiver->normal, normalize(own->to_source));
}

// By Silverman's kernel. Splats on another surface, or beyond a wall, do not count. One that is in a bucket twice,
// for two cells, is so in a row.
SplatSums photon_grid_sum(const PhotonGrid *grid, const Work *work, const Receiver *receiver) {
  vec3 position = receiver->position, normal = receiver->normal;
  SplatSums sums = {0};
  if (!photon_grid_may_reach(grid, position)) return sums;
  float radius = radius_at(grid, work, position), per_squared = 1 / square(radius);
  const Bucket *bucket = bucket_at(grid, position, radius);
  const Member *members = &g_array_index(grid->members, Member, 0);
  float clearance = INFINITY;  // the receiver's; it is probed once a splat is near a wall
  bool is_probed = false;
  uint32_t last = ~0U;
  for (uint32_t i = (const char *)bucket > grid->buckets->data ? bucket[-1].end : 0; i < bucket->end;
       last = members[i++].splat) {
    vec3 between = vec_at(members[i].position) - position;
    float squared = dot(between, between), weight = square(1 - squared * per_squared);
    if ((squared * per_squared >= 1) | (fabsf(dot(between, normal)) >= 0.3F * radius) | (members[i].splat == last))
      continue;
    const Splat *own = &g_array_index(grid->splats, Splat, members[i].splat);
    if (!(dot(own->normal, normal) > 0.5F)) continue;
    if (own->clearance < radius && !is_probed)
      clearance = surface_clearance(work->world, position, normal, radius, true);
    is_probed |= own->clearance < radius;
    if (squared > square(own->clearance + minf(clearance, 0.7F * radius)) &&
        !surface_sees(work->world, position, own->position, own->normal))
      continue;
    sums.count += own->count * weight;
    if (receiver->lobe) weight *= gain_in_lobe(receiver, own);
    sums.illuminance += own->flux * weight;
  }
  sums.illuminance *= 3 / PI * per_squared / open_share(clearance, radius);
  return sums;
}
