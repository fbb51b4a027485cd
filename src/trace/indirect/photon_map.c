#include "trace/indirect/photon_map.h"

#include "base/hash.h"

enum { MAX_READ = 128 };  // of one bucket; a focus has many thousands

#define RADIUS_IN_CELLS 2.0F

static float radius_at(const Work *work, vec3 position) {
  return RADIUS_IN_CELLS * work_cell_size(work, position, 0);
}

// The side of a grid's cells is this power of two, which is at least a photon's width.
static int level_for(float radius) { return ilogbf(radius) + 2; }

static LaneMask cell_of(vec3 position, int level) {
  vec3 place = lanes_min(lanes_max(position * ldexpf(1, -level), splat(-1e9F)), splat(1e9F));
  return __builtin_convertvector(place, LaneMask) + (place < 0);
}

static uint32_t bucket_of(const PhotonMap *map, int level, int x, int y, int z) {
  uint32_t key = (uint32_t)x * 0x9e3779b1U + (uint32_t)y * 0x85ebca6bU + (uint32_t)z * 0xc2b2ae35U;
  return mix_bits(key + (uint32_t)level) & (map->bucket_count - 1);
}

// In each cell that it overlaps, of each grid that a point within it may ask. Without `members`, it only counts.
static void enter(PhotonMap *map, const Work *work, uint32_t index) {
  vec3 position = g_array_index(map->photons, CausticPhoton, index).position;
  float radius = 1.1F * radius_at(work, position);
  map->low = lanes_min(map->low, position - radius);
  map->high = lanes_max(map->high, position + radius);
  for (int level = level_for(0.85F * radius); level <= level_for(radius); level++) {
    LaneMask low = cell_of(position - radius, level), high = cell_of(position + radius, level);
    for (int z = low[2]; z <= high[2]; z++) {
      for (int y = low[1]; y <= high[1]; y++) {
        for (int x = low[0]; x <= high[0]; x++) {
          uint32_t place = map->ends[bucket_of(map, level, x, y, z)]++;
          if (map->members) map->members[place] = index;
        }
      }
    }
  }
}

void photon_map_build(PhotonMap *map, const Work *work, const SkyDirections *sky) {
  photon_map_clear(map);
  *map = (PhotonMap){.photons = caustic_photons_trace(work, sky), .low = splat(INFINITY), .high = splat(-INFINITY)};
  if (!map->photons->len) return;
  map->bucket_count = 4U << g_bit_storage(map->photons->len);
  map->ends = g_new0(uint32_t, map->bucket_count);
  for (uint32_t i = 0; i < map->photons->len; i++) enter(map, work, i);
  uint32_t sum = 0;
  for (uint32_t i = 0; i < map->bucket_count; i++) {
    sum += map->ends[i];
    map->ends[i] = sum - map->ends[i];
  }
  map->members = g_new(uint32_t, sum);
  for (uint32_t i = 0; i < map->photons->len; i++) enter(map, work, i);
}

void photon_map_clear(PhotonMap *map) {
  g_clear_pointer(&map->photons, g_array_unref);
  g_free(map->ends);
  g_free(map->members);
  *map = (PhotonMap){0};
}

// By Epanechnikov's kernel. Photons on another surface, or on the far side of this one, do not count.
vec4 photon_map_light(const PhotonMap *map, const Work *work, vec3 position, vec3 normal) {
  if (photon_map_is_empty(map) || largest(lanes_max(map->low - position, position - map->high)) > 0)
    return splat(0);
  float radius = radius_at(work, position), per_squared = 1 / square(radius);
  LaneMask cell = cell_of(position, level_for(radius));
  uint32_t bucket = bucket_of(map, level_for(radius), cell[0], cell[1], cell[2]);
  uint32_t first = bucket ? map->ends[bucket - 1] : 0, stride = (map->ends[bucket] - first) / MAX_READ | 1;
  vec4 sum = splat(0);
  uint32_t offset = stride > 1 ? (uint32_t)(hash_bytes(0, &position, 3 * sizeof(float)) % stride) : 0;
  for (uint32_t i = first + offset; i < map->ends[bucket]; i += stride) {
    const CausticPhoton *photon = &g_array_index(map->photons, CausticPhoton, map->members[i]);
    vec3 between = photon->position - position;
    bool is_alike = dot(photon->normal, normal) > 0.5F && fabsf(dot(between, normal)) < 0.5F * radius;
    sum += photon->flux * (maxf(1 - dot(between, between) * per_squared, 0) * (float)is_alike);
  }
  return sum * ((float)stride * 2 * per_squared / (PI * PI));
}
