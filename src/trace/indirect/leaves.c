#include "trace/indirect/leaves.h"

#include "base/hash.h"

// Each has its own kind of noise, so they are smoothed apart.
typedef enum LeafLight { FROM_LAMPS, FROM_PHOTONS, FROM_SITES } LeafLight;

typedef struct Job {
  LeafLight kind;
  const Leaves *leaves;
  const vec4 *values;  // of the leaves' sites
  const RatioSums *site_sums;
  RatioSums *own;
  Owners owners;
  vec4 *ratios;
} Job;

void leaves_reset(Leaves *leaves, int tiles) {
  if (!leaves->by_tile) leaves->by_tile = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
  while ((int)leaves->by_tile->len < tiles)
    g_ptr_array_add(leaves->by_tile, g_array_new(false, false, sizeof(Leaf)));
  for (int tile = 0; tile < tiles; tile++) g_array_set_size(leaves_of_tile(leaves, tile), 0);
}

static void index_tile(void *user, int tile) {
  const Leaves *leaves = user;
  const Level *level = leaves->pyramid.levels;
  const Leaf *leaf = (const Leaf *)(void *)leaves_of_tile(leaves, tile)->data;
  EACH_IN_SPAN (i, level->tiles[tile]) {
    level->surfels[i] = leaf++->surfel;
    Span *cell = &level->cells[level->surfels[i].y * level->width + level->surfels[i].x];
    if (!cell->count++) cell->first = i;
  }
}

bool leaves_index(Leaves *leaves, const Work *work, Error *error) {
  Level *level = leaves->pyramid.levels;
  size_t count = 0;
  leaves->site_count = 0;
  leaves->key = 0;
  for (int tile = 0; tile < pyramid_tile_count(work->pyramid); tile++) {
    for (guint i = 0; i < leaves_of_tile(leaves, tile)->len; i++, count++) {
      Leaf *leaf = &g_array_index(leaves_of_tile(leaves, tile), Leaf, i);
      leaf->site = pattern_keeps(leaf->point, leaf->thinning) ? leaves->site_count++ : NO_SITE;
      leaves->key =
          hash_word(leaves->key, (uint64_t)leaf->surfel.x << 48 | (uint64_t)leaf->surfel.y << 32 | leaf->point);
    }
  }
  level->count = 0;
  if (!count) return true;
  if (!pyramid_start(&leaves->pyramid, work->pyramid->levels->width, work->pyramid->levels->height, count, error))
    return false;
  for (int tile = 0; tile < pyramid_tile_count(work->pyramid); tile++) {
    level->tiles[tile] = (Span){(uint32_t)level->count, leaves_of_tile(leaves, tile)->len};
    level->count += level->tiles[tile].count;
  }
  memset(level->cells, 0, (size_t)level->width * (size_t)level->height * sizeof(Span));
  pyramid_each_tile(&leaves->pyramid, index_tile, leaves);
  return pyramid_provide(&leaves->pyramid, NULL, error);
}

typedef struct Siting {
  const Leaves *leaves;
  const World *world;
  const Sites *sites;
} Siting;

static void site_tile(void *user, int tile) {
  const Siting *job = user;
  const GArray *list = leaves_of_tile(job->leaves, tile);
  for (guint i = 0; i < list->len; i++) {
    const Leaf *leaf = &g_array_index(list, Leaf, i);
    if (leaf->site != NO_SITE)
      cache_set_own(&job->sites->cache, job->sites->first_own + leaf->site, job->world, &leaf->landing,
                    leaf->point / 2 >> leaf->thinning);
  }
}

void leaves_add_sites(const Leaves *leaves, const Work *work, Sites *sites) {
  sites->first_own = cache_count(&sites->cache);
  sites->own_count = leaves->site_count;
  cache_extend(&sites->cache, sites->own_count);
  if (sites->own_count) pyramid_each_tile(&leaves->pyramid, site_tile, &(Siting){leaves, work->world, sites});
}

static RatioSums sums_of(const Job *job, const Leaf *leaf) {
  if (job->kind == FROM_LAMPS)
    return (RatioSums){total(leaf->lamps) < 1e30F ? leaf->lamps : splat(0),
                       in_half(leaf_albedo_for_lamps(leaf) * (float)leaf->has_lamps, leaf->half)};
  if (job->kind == FROM_PHOTONS)
    return leaf->has_caustic ? (RatioSums){leaf->caustic, vec(1, 1, 1)} : (RatioSums){0};
  if (leaf->site == NO_SITE) return (RatioSums){0};
  return (RatioSums){tinted(job->values[leaf->site], leaf->gain), job->site_sums[leaf->site].whole};
}

static void sum_tile(void *user, int tile) {
  const Job *job = user;
  const Leaf *leaf = (const Leaf *)(void *)leaves_of_tile(job->leaves, tile)->data;
  EACH_IN_SPAN (i, job->leaves->pyramid.levels->tiles[tile]) job->own[i] = sums_of(job, leaf++);
}

static void add_tile(void *user, int tile) {
  const Job *job = user;
  const Leaf *leaf = (const Leaf *)(void *)leaves_of_tile(job->leaves, tile)->data;
  EACH_IN_SPAN (i, job->leaves->pyramid.levels->tiles[tile]) {
    vec3 light = lanes_max(job->ratios[i], splat(0)) *
                 (job->kind == FROM_LAMPS ? leaf_albedo_for_lamps(leaf) : leaf->albedo);
    vec4 *sum = leaf->is_sure ? &job->owners.sure[leaf->owner] : &job->owners.sums[leaf->owner].part;
    *sum += in_half(light * leaf->weight, pattern_half(leaf->point));
    leaf++;
  }
}

static bool add_filtered(Job job, LeafLight kind, const Work *work, Error *error) {
  const Pyramid *pyramid = &job.leaves->pyramid;
  job.kind = kind;
  pyramid_each_tile(pyramid, sum_tile, &job);
  FilterJob filter = {.pyramid = pyramid,
                      .memory = &work->space->filter,
                      .sums = job.own,
                      .ratios = job.ratios,
                      .top = WIDEST_FILTER,
                      .bottom = kind == FROM_PHOTONS ? photon_map_finest_level(work) : 0,
                      .is_light = kind != FROM_LAMPS};
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(pyramid, add_tile, &job);
  return true;
}

bool leaves_add_light(Leaves *leaves, const Work *work, const PhotonMap *photons, const Sites *sites,
                      const vec4 *values, Owners owners, Error *error) {
  size_t count = leaves->pyramid.levels->count;
  Job job = {.leaves = leaves, .owners = owners};
  if (!count) return true;
  bool has_lamps =
      work->lit->lamps.count || work->world->materials.any_subsurface;  // a walk may find something that glows
  job.values = values + sites->first_own;
  job.site_sums = &g_array_index(sites->sums, RatioSums, sites->first_own);
  return (job.own = scratch_reserve(&work->space->sums[1], count, sizeof(RatioSums), error)) &&
         (job.ratios = scratch_reserve(&leaves->ratios, count, sizeof(vec4), error)) &&
         (!has_lamps || add_filtered(job, FROM_LAMPS, work, error)) &&
         (photon_map_is_empty(photons) || add_filtered(job, FROM_PHOTONS, work, error)) &&
         add_filtered(job, FROM_SITES, work, error);
}

void leaves_clear(Leaves *leaves) {
  g_clear_pointer(&leaves->by_tile, g_ptr_array_unref);
  pyramid_clear(&leaves->pyramid);
  scratch_clear(&leaves->ratios);
}
