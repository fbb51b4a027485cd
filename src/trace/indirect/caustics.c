#include "trace/indirect/caustics.h"

#include "trace/estimate/gloss.h"

typedef struct Job {
  const PhotonMap *photons;
  const Work *work;
  vec4 *lights, *smoothed;
  RatioSums *sums;
  _Atomic bool has_any;  // of the sums
} Job;

// The sparse photons are wider than a block of cells.
static Sparseness sparseness_of(const Work *work, int tile) {
  return work->pyramid->is_sheet[tile] ? ONE_IN_16_CELLS : EACH_CELL;
}

static void store(Job *job, uint32_t surfel, vec4 light, Sparseness sparseness) {
  float area = (float)(1 << 2 * sparseness);
  job->sums[surfel] = (RatioSums){light * area, in_half(splat(area), 0)};
  if (!job->has_any && total(light) > 0) job->has_any = true;
}

static void sum_matte(void *user, int tile) {
  Job *job = user;
  const Work *work = job->work;
  Sparseness sparseness = sparseness_of(work, tile);
  EACH_IN_SPAN (i, work->pyramid->levels->tiles[tile]) {
    const Surfel *surfel = &work->pyramid->levels->surfels[i];
    const StageMaterial *material = surfel_material(work, i);
    job->sums[i] = (RatioSums){0};
    if (!surfel_is_matte(surfel, material) || material_is_mirror_like(material)) continue;
    GlossLobe sheen;
    Receiver receiver = {surfel->position, surfel->normal, matte_lobe(work, i, &sheen)};
    job->lights[i] += photon_map_dense_light(job->photons, work, &receiver);
    if (pattern_picks(surfel->x, surfel->y, sparseness))
      store(job, i, photon_map_sparse_light(job->photons, work, &receiver), sparseness);
  }
}

// It is the lesser light, so a sliver may take that of its neighbours.
static void sum_gloss(void *user, int tile) {
  Job *job = user;
  const Work *work = job->work;
  Sparseness sparseness = MAX(sparseness_of(work, tile), ONE_IN_4_CELLS);
  EACH_IN_SPAN (i, work->pyramid->levels->tiles[tile]) {
    const Surfel *surfel = &work->pyramid->levels->surfels[i];
    job->sums[i] = (RatioSums){0};
    if (!pattern_picks(surfel->x, surfel->y, sparseness) || !surfel_reflects(surfel, surfel_material(work, i)))
      continue;
    GlossLobe lobe = gloss_of_surfel(work->world, work->surfels, i);
    float share = gloss_own_share(surfel_material(work, i), &lobe);
    Receiver receiver = {surfel->position, surfel->normal, &lobe};
    store(job, i, share > 0 ? photon_map_glossy_light(job->photons, work, &receiver) * share : splat(0),
          sparseness);
  }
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
  return !photons->glossy.splats || add(&(Job){photons, work, lights}, sum_gloss, error);
}
