#include "trace/indirect/photon_grid.h"

#include "trace/estimate/gloss.h"
#include "trace/indirect/cache.h"

#define LEAST_ALPHA 0.05F  // a narrower lobe would pick out single photons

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

// In each cell that it overlaps, of each grid that a point within it may ask. Without `members`, it only counts.
static void enter(PhotonGrid *grid, const Work *work, uint32_t index) {
  vec3 position = g_array_index(grid->splats, Splat, index).position;
  float radius = 1.05F * radius_at(grid, work, position);
  grid->low = lanes_min(grid->low, position - radius);
  grid->high = lanes_max(grid->high, position + radius);
  for (int level = ilogbf(0.9F * radius) + 1; level <= ilogbf(radius) + 1; level++) {
    LaneMask low = cell_of(position - radius, level), high = cell_of(position + radius, level);
    for (int z = low[2]; z <= high[2]; z++) {
      for (int y = low[1]; y <= high[1]; y++) {
        for (int x = low[0]; x <= high[0]; x++) {
          uint32_t place = grid->ends[hash_cell(level, x, y, z) & (grid->bucket_count - 1)]++;
          if (grid->members)
            grid->members[place] = (struct GridMember){{position[0], position[1], position[2]}, index};
        }
      }
    }
  }
}

void photon_grid_index(PhotonGrid *grid, const Work *work) {
  g_free(grid->ends);
  g_clear_pointer(&grid->members, g_free);
  grid->low = splat(INFINITY);
  grid->high = splat(-INFINITY);
  grid->bucket_count = 8U << g_bit_storage(grid->splats->len);
  grid->ends = g_new0(uint32_t, grid->bucket_count);
  for (uint32_t i = 0; i < grid->splats->len; i++) enter(grid, work, i);
  uint32_t sum = 0;
  for (uint32_t i = 0; i < grid->bucket_count; i++) {
    sum += grid->ends[i];
    grid->ends[i] = sum - grid->ends[i];
  }
  grid->members = g_new(struct GridMember, sum + 1);
  for (uint32_t i = 0; i < grid->splats->len; i++) enter(grid, work, i);
}

PhotonGrid photon_grid_of(const Work *work, const GArray *splats, float radius, Merging merging) {
  PhotonGrid grid = {.splats = g_array_new(false, false, sizeof(Splat)), .radius = radius};
  merge(&grid, work, splats, merging);
  return grid;
}

void photon_grid_clear(PhotonGrid *grid) {
  g_clear_pointer(&grid->splats, g_array_unref);
  g_free(grid->ends);
  g_free(grid->members);
  *grid = (PhotonGrid){0};
}

// The share of the kernel that no wall cuts off. Without this, a patch would darken towards a corner.
static float open_share(const World *world, vec3 position, vec3 normal, float radius) {
  float cut = 1 - minf(1.2F * surface_clearance(world, position, normal, radius, true) / radius, 1);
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
  if (!grid->splats || largest(lanes_max(grid->low - position, position - grid->high)) > 0) return sums;
  float radius = radius_at(grid, work, position), per_squared = 1 / square(radius);
  LaneMask cell = cell_of(position, ilogbf(radius) + 1);
  uint32_t bucket = hash_cell(ilogbf(radius) + 1, cell[0], cell[1], cell[2]) & (grid->bucket_count - 1), last = ~0U;
  bool is_near_wall = false;
  for (uint32_t i = bucket ? grid->ends[bucket - 1] : 0; i < grid->ends[bucket]; last = grid->members[i++].splat) {
    vec3 between = vec_at(grid->members[i].position) - position;
    float squared = dot(between, between), weight = square(1 - squared * per_squared);
    if ((squared * per_squared >= 1) | (fabsf(dot(between, normal)) >= 0.3F * radius) |
        (grid->members[i].splat == last))
      continue;
    const Splat *own = &g_array_index(grid->splats, Splat, grid->members[i].splat);
    if (!(dot(own->normal, normal) > 0.5F)) continue;
    if (squared > square(own->clearance) && !surface_sees(work->world, position, own->position, own->normal))
      continue;
    is_near_wall |= own->clearance < radius;
    sums.count += own->count * weight;
    if (receiver->lobe) weight *= gain_in_lobe(receiver, own);
    sums.illuminance += own->flux * weight;
  }
  sums.illuminance *= 3 / PI * per_squared / (is_near_wall ? open_share(work->world, position, normal, radius) : 1);
  return sums;
}
