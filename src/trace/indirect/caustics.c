#include "trace/indirect/caustics.h"

#include "trace/estimate/gloss.h"

#define NO_LOBE (-1.0F)  // unlike a share of 0, it does not darken its neighbours

// Returns the share of the photons' light that the surfel's lobe takes. `lobe` is room for the receiver's.
typedef float FindLobe(const Work *work, uint32_t surfel, Receiver *receiver, GlossLobe *lobe);

typedef struct Job {
  const PhotonMap *photons;
  const Work *work;
  FindLobe *find_lobe;
  vec4 *lights, *smoothed;
  RatioSums *sums;
  _Atomic bool has_sparse;
} Job;

static float find_matte(const Work *work, uint32_t surfel, Receiver *receiver, GlossLobe *lobe) {
  const StageMaterial *material = surfel_material(work, surfel);
  if (!surfel_is_matte(&work->pyramid->levels->surfels[surfel], material) || material_is_mirror_like(material))
    return NO_LOBE;
  receiver->lobe = matte_lobe(work, surfel, lobe);
  return 1;
}

static float find_gloss(const Work *work, uint32_t surfel, Receiver *receiver, GlossLobe *lobe) {
  const StageMaterial *material = surfel_material(work, surfel);
  if (!surfel_reflects(&work->pyramid->levels->surfels[surfel], material)) return NO_LOBE;
  *lobe = gloss_of_surfel(work->world, work->surfels, surfel);
  receiver->lobe = lobe;
  return gloss_needs_chains(material, lobe) ? 0 : 1 - lobe->matte_part;
}

// The sparse photons are wider than a block of cells.
static void sum_tile(void *user, int tile) {
  Job *job = user;
  const Work *work = job->work;
  Sparseness sparseness = work->pyramid->is_sheet[tile] ? ONE_IN_16_CELLS : EACH_CELL;
  float area = (float)(1 << 2 * sparseness);
  EACH_IN_SPAN (i, work->pyramid->levels->tiles[tile]) {
    const Surfel *surfel = &work->pyramid->levels->surfels[i];
    bool is_picked = pattern_picks(surfel->x, surfel->y, sparseness);
    job->sums[i] = (RatioSums){0};
    if (!is_picked && !photon_map_may_be_dense(job->photons, surfel->position)) continue;
    GlossLobe lobe;
    Receiver receiver = {surfel->position, surfel->normal};
    float share = job->find_lobe(work, i, &receiver, &lobe);
    if (is_picked && share != NO_LOBE) job->sums[i].whole = in_half(splat(area), 0);
    if (!(share > 0)) continue;
    job->lights[i] += photon_map_dense_light(job->photons, work, &receiver) * share;
    if (!is_picked) continue;
    job->sums[i].part = photon_map_sparse_light(job->photons, work, &receiver) * (share * area);
    if (!job->has_sparse && total(job->sums[i].part) > 0) job->has_sparse = true;
  }
}

static void add_smoothed(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile]) job->lights[i] += lanes_max(job->smoothed[i], splat(0));
}

static bool add(Job *job, Error *error) {
  const Work *work = job->work;
  if (photon_map_is_empty(job->photons)) return true;
  if (!(job->sums = scratch_reserve(&work->space->sums[0], work_surfel_count(work), sizeof(RatioSums), error)) ||
      !(job->smoothed = scratch_reserve(&work->space->ratios, work_surfel_count(work), sizeof(vec4), error)))
    return false;
  pyramid_each_tile(work->pyramid, sum_tile, job);
  if (!job->has_sparse) return true;
  FilterJob filter = work_filter_job(work, job->sums, NULL, job->smoothed);
  filter.is_light = true;
  filter.bottom = photon_map_finest_level(work);
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(work->pyramid, add_smoothed, job);
  return true;
}

bool caustics_add_to_matte(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error) {
  return add(&(Job){photons, work, find_matte, lights}, error);
}

bool caustics_add_to_gloss(const PhotonMap *photons, const Work *work, vec4 *lights, Error *error) {
  return add(&(Job){photons, work, find_gloss, lights}, error);
}
