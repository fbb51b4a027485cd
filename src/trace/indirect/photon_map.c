#include "trace/indirect/photon_map.h"

#include "base/parallel.h"

#define ENOUGH 130.0F  // photons under a kernel

typedef struct Job {
  const PhotonGrid *grid;
  const Work *work;
  float *counts;
} Job;

static void count_around(void *user, int first, int end) {
  const Job *job = user;
  for (int i = first; i < end; i++) {
    const Splat *own = &g_array_index(job->grid->splats, Splat, i);
    job->counts[i] = photon_grid_sum(job->grid, job->work, &(Receiver){own->position, own->normal}).count;
  }
}

static void add_share(GArray *splats, Splat whole, float share) {
  whole.flux *= share;
  whole.count *= share;
  if (total(whole.flux) > 0) g_array_append_val(splats, whole);
}

// Those that have merged with next to none cannot be dense, which spares counting around most.
static void drop_lone(PhotonGrid *grid, GArray *others) {
  guint kept = 0;
  for (guint i = 0; i < grid->splats->len; i++) {
    Splat own = g_array_index(grid->splats, Splat, i);
    if (own.count < ENOUGH / 32) g_array_append_val(others, own);
    if (own.count >= ENOUGH / 32) g_array_index(grid->splats, Splat, kept++) = own;
  }
  g_array_set_size(grid->splats, kept);
}

// Leaves in the grid only those that have enough others around them, and puts the rest in `others`.
static void keep_dense(PhotonGrid *grid, const Work *work, GArray *others) {
  drop_lone(grid, g_array_set_size(others, 0));
  photon_grid_index(grid, work);
  g_autofree float *counts = g_new(float, grid->splats->len + 1);
  parallel_ranges((int)grid->splats->len, 256, count_around, &(Job){grid, work, counts});
  g_autoptr(GArray) all = grid->splats;
  grid->splats = g_array_new(false, false, sizeof(Splat));
  for (guint i = 0; i < all->len; i++) {
    float dense = minf(maxf(counts[i] / ENOUGH - 0.5F, 0), 1);
    add_share(grid->splats, g_array_index(all, Splat, i), dense);
    add_share(others, g_array_index(all, Splat, i), 1 - dense);
  }
  photon_grid_index(grid, work);
}

static bool is_mirrored(const Splat *own) { return own->is_mirrored; }
static bool is_for_gloss(const Splat *own) { return own->is_for_gloss; }

static void fill_with_some(PhotonGrid *grid, const Work *work, const GArray *splats,
                           bool (*belongs)(const Splat *own), float radius, Merging merging) {
  g_autoptr(GArray) some = g_array_new(false, false, sizeof(Splat));
  for (guint i = 0; i < splats->len; i++)
    if (belongs(&g_array_index(splats, Splat, i))) add_share(some, g_array_index(splats, Splat, i), 1);
  photon_grid_fill(grid, work, some, radius, merging);
  photon_grid_index(grid, work);
}

// Each hands on what is too sparse for it.
static void build_matte_grids(PhotonMap *map, const Work *work, const GArray *splats) {
  g_autoptr(GArray) left = g_array_new(false, false, sizeof(Splat));
  for (int i = 0; i < DENSE_GRIDS; i++) {
    photon_grid_fill(&map->dense[i], work, i ? left : splats, ldexpf(widest_splat(work), i - DENSE_GRIDS),
                     (Merging){0.7F, -1});
    keep_dense(&map->dense[i], work, left);
  }
  photon_grid_fill(&map->sparse, work, left, widest_splat(work), (Merging){0.9F, -1});
  photon_grid_index(&map->sparse, work);
}

typedef struct Building {
  PhotonMap *map;
  const Work *work;
  const GArray *splats;
} Building;

enum { MATTE_GRIDS, MIRRORED_GRID, GLOSSY_GRID, GRID_TASKS };

static void build_grids(void *user, int task, G_GNUC_UNUSED int end) {
  const Building *job = user;
  const Work *work = job->work;
  if (task == MATTE_GRIDS) build_matte_grids(job->map, work, job->splats);
  if (task == MIRRORED_GRID)
    fill_with_some(&job->map->mirrored, work, job->splats, is_mirrored, widest_splat(work), (Merging){1.3F, -1});
  if (task == GLOSSY_GRID)
    fill_with_some(&job->map->glossy, work, job->splats, is_for_gloss, widest_splat(work), (Merging){0.9F, 0.95F});
}

void photon_map_build(PhotonMap *map, const Work *work, const SkyDirections *sky) {
  g_autoptr(GArray) flights = g_array_new(false, false, sizeof(Flight));
  g_autoptr(GArray) splats = photons_throw(work, sky, &map->kept, flights);
  map->landed = splats->len;
  photon_beams_build(&map->beams, flights, work);
  parallel_ranges(GRID_TASKS, 1, build_grids, &(Building){map, work, splats});
}

void photon_map_clear(PhotonMap *map) {
  for (int i = 0; i < DENSE_GRIDS; i++) photon_grid_clear(&map->dense[i]);
  photon_grid_clear(&map->sparse);
  photon_grid_clear(&map->mirrored);
  photon_grid_clear(&map->glossy);
  photon_beams_clear(&map->beams);
  g_clear_pointer(&map->kept.by_key, g_hash_table_unref);
}

vec3 photon_map_dense_light(const PhotonMap *map, const Work *work, const Receiver *receiver) {
  vec3 sum = splat(0);
  for (int i = 0; i < DENSE_GRIDS; i++) sum += photon_grid_sum(&map->dense[i], work, receiver).illuminance;
  return sum / PI;
}

float photon_map_mirrored_guess(const PhotonMap *map, const Work *work, vec3 position) {
  return photon_grid_guess(&map->mirrored, work, position) / PI;
}

vec3 photon_map_mirrored_light(const PhotonMap *map, const Work *work, const Receiver *receiver) {
  return photon_grid_sum(&map->mirrored, work, receiver).illuminance / PI;
}

vec4 photon_map_glossy_light(const PhotonMap *map, const Work *work, const Receiver *receiver) {
  return photon_grid_sum(&map->glossy, work, receiver).illuminance / PI;
}

vec4 photon_map_sparse_light(const PhotonMap *map, const Work *work, const Receiver *receiver) {
  return photon_grid_sum(&map->sparse, work, receiver).illuminance / PI;
}
