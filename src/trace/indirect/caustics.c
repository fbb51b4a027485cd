#include "trace/indirect/caustics.h"

#include "trace/estimate/gloss.h"

typedef struct Job {
  const PhotonMap *photons;
  const Work *work;
  vec4 *lights, *smoothed;
  RatioSums *sums;
  _Atomic bool has_any;  // of the sums
} Job;

enum { GROUP_LEVEL = 2, GROUP_SIDE = 1 << GROUP_LEVEL };

// The sparse photons are wider than a group of that level, so one surfel stands for each.
typedef struct Delegate {
  uint32_t surfel;
  int nearness;  // to the middle of the group; 0 if there is none
  float area;
} Delegate;

typedef struct Delegates {
  Span groups;  // of a tile
  Delegate of[SURFEL_TILE * SURFEL_TILE / (GROUP_SIDE * GROUP_SIDE) * MAX_GROUPS];
} Delegates;

static void begin_tile(const Job *job, int tile, Delegates *delegates) {
  const Level *levels = job->work->pyramid->levels;
  memset(job->sums + levels->tiles[tile].first, 0, levels->tiles[tile].count * sizeof *job->sums);
  delegates->groups = levels[GROUP_LEVEL].tiles[tile];
  memset(delegates->of, 0, delegates->groups.count * sizeof *delegates->of);
}

static inline void nominate(Delegates *delegates, const Level *levels, uint32_t surfel) {
  uint32_t group = surfel;
  for (int level = 0; level < GROUP_LEVEL; level++) group = levels[level].links[group].parents[0];
  Delegate *delegate = &delegates->of[group - delegates->groups.first];
  int nearness = 2 * GROUP_SIDE - abs(levels->surfels[surfel].x % GROUP_SIDE - GROUP_SIDE / 2) -
                 abs(levels->surfels[surfel].y % GROUP_SIDE - (GROUP_SIDE - 1) / 2);
  delegate->area++;
  if (nearness > delegate->nearness) *delegate = (Delegate){surfel, nearness, delegate->area};
}

static void sum_delegates(Job *job, const Delegates *delegates, vec4 (*light_of)(const Job *job, uint32_t surfel)) {
  for (const Delegate *own = delegates->of; own < delegates->of + delegates->groups.count; own++) {
    if (!own->nearness) continue;
    vec4 light = light_of(job, own->surfel);
    job->sums[own->surfel] = (RatioSums){light * own->area, in_half(splat(own->area), 0)};
    if (!job->has_any && total(light) > 0) job->has_any = true;
  }
}

static Receiver matte_receiver(const Work *work, uint32_t index, GlossLobe *sheen) {
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  return (Receiver){surfel->position, surfel->normal, matte_lobe(work, index, sheen)};
}

static vec4 sparse_light(const Job *job, uint32_t index) {
  GlossLobe sheen;
  Receiver receiver = matte_receiver(job->work, index, &sheen);
  return photon_map_sparse_light(job->photons, job->work, &receiver);
}

static void sum_matte(void *user, int tile) {
  Job *job = user;
  const Level *levels = job->work->pyramid->levels;
  Delegates delegates;
  begin_tile(job, tile, &delegates);
  EACH_IN_SPAN (i, levels->tiles[tile]) {
    const StageMaterial *material = surfel_material(job->work, i);
    if (!surfel_is_matte(&levels->surfels[i], material) || material_is_mirror_like(material)) continue;
    nominate(&delegates, levels, i);
    if (!photon_map_may_be_dense(job->photons, levels->surfels[i].position)) continue;
    GlossLobe sheen;
    Receiver receiver = matte_receiver(job->work, i, &sheen);
    job->lights[i] += photon_map_dense_light(job->photons, job->work, &receiver);
  }
  sum_delegates(job, &delegates, sparse_light);
}

static vec4 glossy_light(const Job *job, uint32_t index) {
  const Work *work = job->work;
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  GlossLobe lobe = gloss_of_surfel(work->world, work->surfels, index);
  float share = gloss_own_share(surfel_material(work, index), &lobe);
  Receiver receiver = {surfel->position, surfel->normal, &lobe};
  return share > 0 ? photon_map_glossy_light(job->photons, work, &receiver) * share : splat(0);
}

static void sum_gloss(void *user, int tile) {
  Job *job = user;
  const Level *levels = job->work->pyramid->levels;
  Delegates delegates;
  begin_tile(job, tile, &delegates);
  EACH_IN_SPAN (i, levels->tiles[tile])
    if (surfel_reflects(&levels->surfels[i], surfel_material(job->work, i))) nominate(&delegates, levels, i);
  sum_delegates(job, &delegates, glossy_light);
}

static void add_smoothed(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile]) job->lights[i] += lanes_max(job->smoothed[i], splat(0));
}

static bool add(Job *job, void (*sum_tile)(void *user, int tile), Error *error) {
  const Work *work = job->work;
  if (!(job->sums = scratch_reserve(&work->space->sums[0], work_surfel_count(work), sizeof(RatioSums), error)) ||
      !(job->smoothed = scratch_reserve(&work->space->ratios, work_surfel_count(work), sizeof(vec4), error)))
    return false;
  pyramid_each_tile(work->pyramid, sum_tile, job);
  if (!job->has_any) return true;
  FilterJob filter = work_filter_job(work, job->sums, NULL, job->smoothed);
  filter.is_light = true;
  filter.bottom = photon_map_finest_level(work);
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(work->pyramid, add_smoothed, job);
  return true;
}

bool caustics_add_to_matte(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error) {
  return photon_map_is_empty(photons) || add(&(Job){photons, work, lights}, sum_matte, error);
}

bool caustics_add_to_gloss(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error) {
  return photon_grid_is_empty(&photons->glossy) || add(&(Job){photons, work, lights}, sum_gloss, error);
}
