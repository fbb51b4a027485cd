// How the bounced light changes as the normal tilts, so that normal maps show in it. Most of it changes in
// proportion. A glowing thing that lies almost on the surface, as a neon tube on a wall does, lights only the
// slopes that face it, so its grazing light is kept apart.
#include "trace/indirect/indirect.h"

typedef struct Job {
  const Indirect *indirect;
  const Work *work;
  const GlowSlopes *glows;  // NULL if nothing glows
  Sparseness *sparseness;   // of each tile
  RatioSums *sums;
  vec4 *results;
  float offset;   // keeps the sums of a vector above 0, as the filter needs
  bool is_light;  // and no vector
} Job;

// For the mean of vectors by their light. `sum` is theirs, times the totals of that.
static RatioSums weighted_by(const Job *job, vec3 sum, vec4 light) {
  vec4 whole = with_last(splat(total(light)), 3 * light[3]);
  return (RatioSums){whole * with_mean(sum / maxf(whole[0], 1e-30F) + job->offset), whole};
}

static void choose_sparseness(void *user, int tile) {
  const Job *job = user;
  bool tilts = false;
  Span span = job->work->pyramid->levels->tiles[tile];
  if (job->work->surfels->tile_bounds[tile].object != NO_OBJECT) span.count = MIN(span.count, 1);
  EACH_IN_SPAN (i, span) tilts |= material_tilts_normal(surfel_material(job->work, i));
  job->sparseness[tile] = tilts ? gathering_sparseness(&job->indirect->matte, tile) : NO_CELLS;
}

// Light that has no rays here, and is not sampled glow, counts as coming from all round.
static void sum_slopes(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  if (job->sparseness[tile] == NO_CELLS) return;
  const RatioSums *sampled = job->indirect->matte.sums.data;
  const vec4 *found = job->indirect->matte.glow.found.data;
  EACH_PICKED (i, job->work->pyramid->levels->tiles[tile], job->sparseness[tile])
    job->sums[i] = job->glows ? weighted_by(job, job->glows[i].slope, sampled[i].part + found[i])
                              : weighted_by(job, splat(0), sampled[i].part);
  EACH_TRANSFER (transfer, &job->indirect->matte.landings.lists[tile]) {
    if (!material_tilts_normal(surfel_material(job->work, transfer->to))) continue;
    const Surfel *surfel = &level->surfels[transfer->to];
    vec3 direction =
        normalize(cache_site(&job->indirect->sites.cache, transfer->from)->position - surfel->position);
    vec4 light = job->indirect->light.values[transfer->from] * transfer->weight[1];
    sums_add(&job->sums[transfer->to],
             weighted_by(job, slope_towards(direction, surfel->normal) * total(light), light));
  }
}

static void sum_grazing(void *user, int tile) {
  const Job *job = user;
  const RatioSums *sampled = job->indirect->matte.sums.data;
  EACH_PICKED (i, job->work->pyramid->levels->tiles[tile], job->sparseness[tile])
    job->sums[i] = (RatioSums){job->glows[i].grazing, sampled[i].whole};
}

static void sum_grazing_directions(void *user, int tile) {
  const Job *job = user;
  EACH_PICKED (i, job->work->pyramid->levels->tiles[tile], job->sparseness[tile])
    job->sums[i] = weighted_by(job, job->glows[i].towards, job->glows[i].grazing);
}

static void remove_offset(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    job->results[i] =
        job->sparseness[tile] != NO_CELLS && total(job->results[i]) > 0 ? job->results[i] - job->offset : splat(0);
}

static bool smooth(Job job, void (*sum_tile)(void *user, int tile), Error *error) {
  const Work *work = job.work;
  job.glows = work->glow_field ? job.indirect->glow_slopes.data : NULL;
  if (!(job.sums = scratch_reserve(&work->space->sums[0], work_surfel_count(work), sizeof(RatioSums), error)) ||
      !(job.sparseness =
            scratch_reserve(&work->space->flags[1], (size_t)pyramid_tile_count(work->pyramid), 1, error)))
    return false;
  pyramid_each_tile(work->pyramid, choose_sparseness, &job);
  pyramid_each_tile(work->pyramid, sum_tile, &job);
  FilterJob filter = work_filter_job(work, job.sums, job.sparseness, job.results);
  filter.is_light = job.is_light;
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(work->pyramid, remove_offset, &job);
  return true;
}

bool indirect_find_tilts(const Indirect *indirect, const Work *work, vec4 *tilts, Error *error) {
  return smooth((Job){indirect, work, .results = tilts, .offset = STEEPEST_SLOPE}, sum_slopes, error);
}

bool indirect_find_grazing(const Indirect *indirect, const Work *work, vec4 *light, vec4 *from, Error *error) {
  return smooth((Job){indirect, work, .results = light, .is_light = true}, sum_grazing, error) &&
         smooth((Job){indirect, work, .results = from, .offset = 1}, sum_grazing_directions, error);
}
