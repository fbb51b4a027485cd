#include "trace/estimate/grooves.h"
#include "trace/estimate/sky_queue.h"

typedef struct Job {
  const SkyWork *sky;
  const Work *work;
  RatioSums *sums;
  float *alphas;           // of each surfel's lobe
  Sparseness *sparseness;  // of each tile
  const vec4 *matte;
  vec4 *ratios, *shares;
} Job;

typedef struct Lobe {
  const Job *job;
  SkyQueue *queue;
  const TileGuide *guide;
  uint32_t index;
  GlossLobe lobe;
  Share share;  // of its own rays
} Lobe;

static void add_ray(const Lobe *gloss, vec3 origin, vec3 direction, vec4 weight) {
  RatioSums *sums = &gloss->job->sums[gloss->index];
  weight *= gloss_weight(&gloss->lobe, direction);
  bool is_guided = gloss->lobe.alpha > 0.05F && gloss->queue->glass <= UNBENT_PASSES;
  SkyState state = is_guided ? gloss->guide->states[sky_bin_of(direction)] : SKY_UNSURE;
  sums->whole += weight;
  if (state == SKY_OPEN) sums->part += weight;
  if (state == SKY_UNSURE)
    sky_queue_add(gloss->queue, sky_ray(gloss->job->work, gloss->index, origin, direction), weight, sums);
}

// The lobe's own rays would rarely find a sun, so they weigh only the dim part of the sky, and its peaks are tried
// from their side.
static void try_peaks(const Lobe *gloss, const Surfel *surfel) {
  const SkyDirections *table = gloss->job->sky->directions;
  uint32_t tries = table->has_strong_peaks ? 2 : 1;
  uint32_t first = gloss->share.first / (uint32_t)gloss->share.count * tries % PATTERN_LENGTH;
  for (uint32_t point = first; table->peak_count && point < first + tries; point++) {
    PeakSample peak = sky_sample_peak(table, gloss->job->work->points[point][0]);
    if (!(dot(peak.direction, surfel->normal) > 0)) continue;
    add_ray(gloss, surfel->position, peak.direction,
            in_half(peak.light * (gloss_density(&gloss->lobe, peak.direction) *
                                  gloss_tail_weight(&gloss->lobe, peak.direction) / (float)tries),
                    pattern_half(point)));
  }
}

static void try_lobe(const Lobe *gloss, const Surfel *surfel) {
  const Job *job = gloss->job;
  Share share = gloss->share;
  GlossSampler sampler = gloss_sampler(job->work, gloss->index, &gloss->lobe, share);
  for (int i = 0; i < share.count; i++) {
    Ray ray = gloss_sample(&sampler, i);
    if (!(dot(ray.direction, surfel->normal) > 0)) continue;
    vec3 light = sampler.is_sharp ? splat(1) : sky_dim_light(job->sky->directions, ray.direction);
    add_ray(gloss, ray.origin, ray.direction,
            in_half(light / (float)share.count, sampler.is_sharp ? 0 : pattern_half(share.first + (uint32_t)i)));
  }
}

// Chains find the sky beyond glass, but only its dim part beyond smooth glass, unless their lobe is sharp. The
// rays of beams.h find the dim part that glass bends, and photons the peaks.
static void add_surfel(const Job *job, SkyQueue queues[NONE_PASSES + 1], int tile, uint32_t index) {
  const Work *work = job->work;
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  const StageMaterial *material = surfel_material(work, index);
  Lobe gloss = {.job = job, .index = index, .lobe = gloss_of_surfel(work->world, work->surfels, index)};
  job->alphas[index] = gloss.lobe.alpha;
  if (gloss_matte_part(surfel, gloss.lobe.alpha) == 1) return;
  bool is_indirect = work->world->stage->is_indirect,
       has_chains = is_indirect && gloss_needs_chains(material, &gloss.lobe);
  gloss.queue = &queues[has_chains ? NONE_PASSES : is_indirect ? UNBENT_PASSES : ALL_PASSES];
  // Where little of the sky gets in, as through a window, its reflection stands out.
  int boost = has_chains || material_is_mostly_gloss(material)
                  ? 1
                  : CLAMP(job->sky->guides[tile].directions >> MAX(work->effort + 5, 0), 1, 8);
  gloss.share =
      gloss_share(work, index, &gloss.lobe, job->sparseness[tile], gloss_is_sharp(&gloss.lobe) ? 1 : boost);
  gloss.guide = sky_guide_for(job->sky, tile, index);
  try_lobe(&gloss, surfel);
  gloss.queue = &queues[has_chains                                               ? SMOOTH_PASSES
                        : is_indirect && sky_sends_photons(job->sky->directions) ? UNBENT_PASSES
                                                                                 : ALL_PASSES];
  if (!gloss_is_sharp(&gloss.lobe)) try_peaks(&gloss, surfel);
}

// All of a tile with dull gloss has one lobe.
static float alpha_of_tile(const Work *work, int tile) {
  return gloss_of_surfel(work->world, work->surfels, work->pyramid->levels->tiles[tile].first).alpha;
}

static Sparseness sparseness_for(const Job *job, int tile) {
  if (!tile_has_dull_gloss(job->work, tile)) return EACH_CELL;
  return alpha_matte_part(alpha_of_tile(job->work, tile)) == 1
             ? NO_CELLS
             : MAX(job->sky->guides[tile].sparseness, ONE_IN_4_CELLS);
}

static void sum_tile(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  SkyQueue queues[NONE_PASSES + 1];
  for (ThroughGlass glass = 0; glass <= NONE_PASSES; glass++) sky_queue_start(&queues[glass], job->work, glass);
  job->sparseness[tile] = sparseness_for(job, tile);
  EACH_PICKED (i, level->tiles[tile], job->sparseness[tile]) {
    job->sums[i] = (RatioSums){0};
    job->alphas[i] = 1;
    if (surfel_reflects(&level->surfels[i], surfel_material(job->work, i))) add_surfel(job, queues, tile, i);
  }
  for (ThroughGlass glass = 0; glass <= NONE_PASSES; glass++) sky_queue_flush(&queues[glass]);
}

static void finish_dull_tile(const Job *job, int tile) {
  float matte_part = alpha_matte_part(alpha_of_tile(job->work, tile));
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    job->shares[i] = job->sparseness[tile] == NO_CELLS
                         ? job->matte[i]
                         : within_unit(job->ratios[i]) * (1 - matte_part) + job->matte[i] * matte_part;
}

// A sharp lobe needs no filter.
static void finish_tile(void *user, int tile) {
  const Job *job = user;
  if (job->sparseness[tile]) return finish_dull_tile(job, tile);
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile]) {
    const RatioSums *sums = &job->sums[i];
    vec3 share = job->alphas[i] <= GLOSS_SHARP_ALPHA && total(sums->whole) > 0
                     ? sums->part / sums->whole[0]
                     : within_unit(groove_light(job->work, job->ratios, i, job->alphas[i]));
    job->shares[i] =
        share + (job->matte[i] - share) * gloss_matte_part(&job->work->pyramid->levels->surfels[i], job->alphas[i]);
  }
}

bool sky_shadow_gloss(const SkyWork *sky, const vec4 *matte, vec4 *shares, Error *error) {
  const Work *work = sky->work;
  Job job = {.sky = sky, .work = work, .matte = matte, .shares = shares};
  if (!(job.ratios = scratch_reserve(&work->space->ratios, work_surfel_count(work), sizeof(vec4), error)) ||
      !(job.sums = scratch_reserve(&work->space->sums[0], work_surfel_count(work), sizeof(RatioSums), error)) ||
      !(job.sparseness =
            scratch_reserve(&work->space->flags[1], (size_t)pyramid_tile_count(work->pyramid), 1, error)) ||
      !(job.alphas = scratch_reserve(&work->space->words[0], work_surfel_count(work), sizeof(float), error)))
    return false;
  pyramid_each_tile(work->pyramid, sum_tile, &job);
  if (!work_filter(work, job.sums, job.sparseness, job.ratios, error)) return false;
  pyramid_each_tile(work->pyramid, finish_tile, &job);
  return true;
}
