// Which way a normal should tilt to get more of the bounced light, so that normal maps show in it.
#include "trace/indirect/indirect.h"

#define MIN_COSINE 0.3F        // of a ray that was cast by chance
#define OFFSET STEEPEST_SLOPE  // keeps the sums above 0, as the filter needs

typedef struct Job {
  const Indirect *indirect;
  const Work *work;
  const vec4 *values;
  RatioSums *sums;
  vec4 *tilts;
} Job;

// Light that has no rays here, and is not sampled glow, counts as coming from all round.
static void sum_tile(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  const RatioSums *sampled = job->indirect->matte.sums.data;
  EACH_IN_SPAN (i, level->tiles[tile]) {
    vec4 whole = with_last(splat(total(sampled[i].part)), 3 * sampled[i].part[3]);
    vec3 slope = splat(0);
    if (job->work->lit->glow.count)
      slope = ((const vec3 *)job->indirect->glow_slopes.data)[i] / maxf(whole[0], 1e-30F);
    job->sums[i] = (RatioSums){whole * with_mean(slope + OFFSET), whole};
  }
  EACH_TRANSFER (transfer, &job->indirect->matte.landings.lists[tile]) {
    if (!surfel_material(job->work, transfer->to)->maps[MAP_NORMAL]) continue;
    const Surfel *surfel = &level->surfels[transfer->to];
    vec3 direction =
        normalize(cache_site(&job->indirect->sites.cache, transfer->from)->position - surfel->position);
    float signed_light = job->values[transfer->from][3] * transfer->weight[1];
    vec3 slope = slope_towards(direction, surfel->normal, MIN_COSINE), whole = splat(fabsf(signed_light));
    sums_add(&job->sums[transfer->to], (RatioSums){in_half(whole * (slope + OFFSET), copysignf(1, signed_light)),
                                                   in_half(whole, copysignf(1, signed_light))});
  }
}

static void finish_tile(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    job->tilts[i] = total(job->tilts[i]) > 0 ? job->tilts[i] - OFFSET : splat(0);
}

bool indirect_find_tilts(const Indirect *indirect, const Work *work, vec4 *tilts, Error *error) {
  Job job = {.indirect = indirect, .work = work, .values = indirect->light.values, .tilts = tilts};
  if (!(job.sums = scratch_reserve(&work->space->sums[0], work_surfel_count(work), sizeof(RatioSums), error)))
    return false;
  pyramid_each_tile(work->pyramid, sum_tile, &job);
  if (!work_filter(work, job.sums, indirect->matte.sparseness.data, tilts, error)) return false;
  pyramid_each_tile(work->pyramid, finish_tile, &job);
  return true;
}
