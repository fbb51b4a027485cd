// Carries the sites' light along the surfels' rays, and smooths it.
#include "trace/estimate/grooves.h"
#include "trace/indirect/caustics.h"
#include "trace/indirect/hot_light.h"
#include "trace/indirect/indirect.h"

#define BRIGHT_IN_GLOSS 16.0F  // times `bright`; a narrow lobe finds ordinary bright things often enough

typedef struct Job {
  const Indirect *indirect;
  const Work *work;
  const SiteLight *light;
  const Gathering *gathering;  // whose light is being smoothed
  float bright;                // light above this is compressed, and the excess is smoothed apart
  float least_shape;           // by which the excess is spread
  RatioSums *sums, *excess;
  vec4 *sure;      // the light of each surfel's chains that needs no smoothing
  vec4 *shapings;  // of each surfel, for its reflection
  vec4 *matte, *gloss, *ratios;
  vec4 *smoothed;  // by smooth_dim_part, and then smooth_excess
  _Atomic bool has_excess;
} Job;

// A sunlit patch is met by few rays, whose noise would hide the dark of a corner. So the light is split: the dim
// part has little noise and shows the detail, and the bright part is smoothed as a ratio to that.
static float bright_level(const vec4 *values, uint32_t count) {
  double sum = 0, lit = 0;
  for (uint32_t i = 0; i < count; i += 1 + count / 4096) {
    sum += total(values[i]) > 0 ? logf(total(values[i])) : 0;
    lit += total(values[i]) > 0;
  }
  return (float)(3 * exp(sum / greater(lit, 1)));
}

static inline float dim_share(float bright, float light) { return sqrtf(minf(bright / maxf(light, 1e-30F), 1)); }

static inline vec4 seen_by_ray(const Job *job, const vec4 *values, const Transfer *transfer, float hot_share) {
  vec4 even = values[transfer->from];
  return in_half(even + site_uneven_light(job->light, transfer, hot_share), copysignf(1, even[3]));
}

// From 0 to 1. What rays find of a hot spot is spread as its sampled light is, so it all counts as excess.
static float heat_of(const Job *job, uint32_t site) {
  if (!(job->light->traits[site] & SITE_IS_HOT)) return 0;
  float hot = fabsf(job->light->hot[site][3]);
  return minf(3 * hot / (hot + fabsf(job->light->values[site][3]) + 1e-30F), 1);
}

static void sum_matte(void *user, int tile) {
  const Job *job = user;
  const RatioSums *fixed = job->indirect->matte.sums.data;
  EACH_GATHERER (i, job->gathering, job->work, tile) {
    // Rays find a beam in fog as rarely as they do a sunlit patch.
    float max = job->work->world->fogs.count ? job->bright * fixed[i].whole[0] : INFINITY;
    job->sums[i] = (RatioSums){fixed[i].part * minf(max / maxf(total(fixed[i].part), 1e-30F), 1), fixed[i].whole};
    job->excess[i] = (RatioSums){fixed[i].part - job->sums[i].part, fixed[i].whole};
  }
  EACH_TRANSFER (transfer, &job->indirect->matte.landings.lists[tile]) {
    site_light_fetch_ahead(job->light, &job->indirect->matte.landings.lists[tile], transfer);
    const Surfel *surfel = &job->work->pyramid->levels->surfels[transfer->to];
    float hot_share =
        site_hot_share(&job->indirect->sites, job->light, transfer->from, &surfel->position, &surfel->normal);
    vec4 value = seen_by_ray(job, job->light->values, transfer, hot_share);
    vec4 light = tinted(value, vec_at(transfer->weight));
    vec4 dim = light * dim_share(job->bright, fabsf(value[3])) * (1 - heat_of(job, transfer->from));
    job->sums[transfer->to].part += dim;
    job->excess[transfer->to].part += light - dim;
  }
}

static inline vec3 shape_of(const Job *job, uint32_t surfel) {
  return splat(maxf(total(job->smoothed[surfel]), 0) + job->least_shape + 1e-30F);
}

// Each surfel counts alike, or a bright band would set the ratio for all the dim wall beside it.
static void weigh_excess(void *user, int tile) {
  const Job *job = user;
  EACH_GATHERER (i, job->gathering, job->work, tile) job->excess[i].part /= shape_of(job, i);
}

static void add_excess(void *user, int tile) {
  const Job *job = user;
  if (gathering_sparseness(job->gathering, tile) == NO_CELLS) return;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    job->smoothed[i] =
        lanes_max(job->smoothed[i], splat(0)) + lanes_max(job->ratios[i], splat(0)) * shape_of(job, i);
}

// By the first surfel of each, since the order of the tiles in the array depends on the threads.
static float bright_level_of_tiles(const Job *job) {
  uint32_t count = (uint32_t)pyramid_tile_count(job->work->pyramid);
  const Span *tiles = job->work->pyramid->levels->tiles;
  g_autofree vec4 *lights = g_new(vec4, count);
  for (uint32_t i = 0; i < count; i++) lights[i] = tiles[i].count ? job->smoothed[tiles[i].first] : splat(0);
  return bright_level(lights, count);
}

// `filter` says how, and where the result goes.
static bool smooth_dim_part(Job *job, FilterJob *filter, Error *error) {
  filter->is_light = true;
  job->smoothed = filter->ratios;
  return filter_ratios(filter, error);
}

// By the same filter, and added to its result. Where that is far dimmer than `typical`, the excess is spread
// evenly.
static bool smooth_excess(Job *job, FilterJob filter, float typical, Error *error) {
  job->least_shape = 0.02F * typical;
  pyramid_each_tile(job->work->pyramid, weigh_excess, job);
  filter.sums = job->excess;
  filter.ratios = job->ratios;
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(job->work->pyramid, add_excess, job);
  return true;
}

static void add_to_matte(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile]) job->matte[i] += lanes_max(job->ratios[i], splat(0));
}

static bool light_matte(Job *job, Error *error) {
  const Gathering *matte = job->gathering = &job->indirect->matte;
  FilterJob filter = work_filter_job(job->work, job->sums, matte->sparseness.data, job->matte);
  job->bright = bright_level(job->light->values, job->indirect->matte_sites);
  pyramid_each_tile(job->work->pyramid, sum_matte, job);
  if (!smooth_dim_part(job, &filter, error)) return false;
  if (!job->light->hot) return smooth_excess(job, filter, job->bright, error);
  Gathered gathered = {matte->sums.data, matte->sparseness.data, job->matte};
  if (!hot_light_find(&job->indirect->sites.spots, job->work, gathered, job->sums, job->ratios, error))
    return false;
  pyramid_each_tile(job->work->pyramid, add_to_matte, job);
  // In the open, a lampshade may be all that the rays find, and far brighter than what it lights.
  return smooth_excess(job, filter, minf(job->bright, bright_level_of_tiles(job)), error);
}

static void sum_matte_glow(void *user, int tile) {
  const Job *job = user;
  const RatioSums *fixed = job->indirect->matte.sums.data;
  const vec4 *found = job->indirect->matte.glow.found.data;
  EACH_GATHERER (i, job->gathering, job->work, tile) job->sums[i] = (RatioSums){found[i], fixed[i].whole};
}

static bool light_by_glow(Job *job, Error *error) {
  const Gathering *matte = &job->indirect->matte;
  if (!job->work->glow_field) return true;
  pyramid_each_tile(job->work->pyramid, sum_matte_glow, job);
  if (!glow_light_finish(&matte->glow, job->work, job->sums, matte->sparseness.data, job->ratios, error))
    return false;
  pyramid_each_tile(job->work->pyramid, add_to_matte, job);
  return true;
}

static inline uint32_t chain_start(const Job *job, int tile) {
  return ((const uint32_t *)job->indirect->chain_starts.data)[tile];
}

static const ChainSums *chains_of(const Job *job, int tile, uint32_t surfel) {
  static const ChainSums none;
  if (chain_start(job, tile) == NO_CHAINS) return &none;
  const ChainSums *own = (const ChainSums *)job->indirect->chain_sums.data + chain_start(job, tile);
  return own + (surfel - job->work->pyramid->levels->tiles[tile].first);
}

static inline bool is_free_of_noise(const ChainSums *chains) { return chains->is_exact && chains->fog_noise == 0; }

static void sum_gloss_glow(void *user, int tile) {
  const Job *job = user;
  const RatioSums *fixed = job->indirect->gloss.sums.data;
  const vec4 *found = job->indirect->gloss.glow.found.data;
  EACH_GATHERER (i, job->gathering, job->work, tile) {
    const ChainSums *chains = chains_of(job, tile, i);
    job->sums[i] = (RatioSums){found[i] + chains->glow, fixed[i].whole + chains->met.whole};
  }
}

// It is left in `gloss`, for finish_gloss.
static bool reflect_glow(Job *job, Error *error) {
  const Gathering *gloss = job->gathering = &job->indirect->gloss;
  if (!job->work->glow_field) return true;
  pyramid_each_tile(job->work->pyramid, sum_gloss_glow, job);
  return glow_light_finish(&gloss->glow, job->work, job->sums, gloss->sparseness.data, job->gloss, error);
}

static void sum_gloss(void *user, int tile) {
  const Job *job = user;
  const RatioSums *fixed = job->indirect->gloss.sums.data;
  EACH_GATHERER (i, job->gathering, job->work, tile) {
    const Surfel *surfel = &job->work->pyramid->levels->surfels[i];
    const MaterialRow *row = &surfel_material(job->work, i)->row;
    float alpha = square(surfel_role(surfel) == SURFEL_COAT ? row->clearcoat_roughness : row->roughness);
    const ChainSums *chains = chains_of(job, tile, i);
    job->shapings[i] =
        chains->shaping[3] > 0
            ? chains->shaping
            : with_last(surfel->normal, surfel_role(surfel) == SURFEL_INSIDE ? 10 : gloss_tolerance(alpha));
    job->sums[i] = fixed[i];
    sums_add(&job->sums[i], (RatioSums){chains->met.part, chains->unsure});
    job->sure[i] = chains->sure;
  }
  EACH_TRANSFER (transfer, &job->indirect->gloss.landings.lists[tile]) {
    vec4 value = seen_by_ray(job, job->light->for_gloss, transfer, 1);
    job->sums[transfer->to].part += tinted(value, vec_at(transfer->weight));
  }
}

// What is exact must not be taken for noise, nor shared with the cells around it.
static void split_gloss(void *user, int tile) {
  Job *job = user;
  EACH_GATHERER (i, job->gathering, job->work, tile) {
    RatioSums *sums = &job->sums[i];
    const ChainSums *chains = chains_of(job, tile, i);
    const Surfel *surfel = &job->work->pyramid->levels->surfels[i];
    bool is_exact = chains->is_exact;

    if (is_exact)
      *sums =
          (RatioSums){with_noise(sums->part, chains->fog_noise, surfel->x, surfel->y), with_last(sums->whole, 0)};
    vec4 dim =
        sums->part * (is_exact ? 1 : dim_share(BRIGHT_IN_GLOSS * job->bright * sums->whole[0], total(sums->part)));
    if (total(dim) < total(sums->part) && !job->has_excess) job->has_excess = true;
    job->excess[i] = (RatioSums){sums->part - dim, sums->whole};
    sums->part = dim;
  }
}

static void finish_gloss(void *user, int tile) {
  const Job *job = user;
  const Work *work = job->work;
  Span span = work->pyramid->levels->tiles[tile];
  if (gathering_sparseness(job->gathering, tile) == NO_CELLS) {
    memcpy(job->gloss + span.first, job->matte + span.first, span.count * sizeof *job->gloss);
    return;
  }
  EACH_IN_SPAN (i, span) {
    const RatioSums *sums = &job->sums[i];
    GlossLobe lobe = gloss_of_surfel(work->world, work->surfels, i);
    const ChainSums *chains = chains_of(job, tile, i);
    vec3 light = is_free_of_noise(chains) && total(sums->whole) > 0
                     ? sums->part / lanes_max(sums->whole, splat(1e-30F))
                     : lanes_max(groove_light(work, job->smoothed, i, lobe.alpha), splat(0));
    vec3 whole = chains->met.whole;
    light =
        lanes_where(whole > 0, (light * chains->unsure + job->sure[i]) / lanes_max(whole, splat(1e-30F)), light);
    if (work->glow_field) light += job->gloss[i];
    job->gloss[i] = light + (job->matte[i] - light) * lobe.matte_part;
  }
}

static void interpolate_gloss(void *user, int tile) {
  const Job *job = user;
  if (chain_start(job, tile) == NO_CHAINS) return;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    if (chains_of(job, tile, i)->is_interpolated)
      job->gloss[i] = lattice_light(chains_of(job, tile, i), job->gloss);
}

static void store_local_shares(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  EACH_IN_SPAN (i, level->tiles[tile])
    if (surfel_role(&level->surfels[i]) == SURFEL_INSIDE) job->matte[i] = lanes_max(job->ratios[i], splat(0));
}

static bool share_locally(Job *job, Error *error) {
  if (!work_filter(job->work, job->indirect->local_sums.data, NULL, job->ratios, error)) return false;
  pyramid_each_tile(job->work->pyramid, store_local_shares, job);
  return true;
}

static bool light_gloss(Indirect *indirect, Job *job, Error *error) {
  const Pyramid *pyramid = job->work->pyramid;
  pyramid_each_tile(pyramid, sum_gloss, job);
  if (!leaves_add_light(&indirect->leaves, job->work, &indirect->photons, &indirect->sites, job->light->values,
                        (Owners){job->sums, job->sure}, error))
    return false;
  size_t count = work_surfel_count(job->work);
  FilterJob filter = work_filter_job(job->work, job->sums, indirect->gloss.sparseness.data, NULL);
  filter.shapings = job->shapings;
  // The leaves have used the excess's memory too, and may have moved it.
  if (!(job->excess = scratch_reserve(&job->work->space->sums[1], count, sizeof(RatioSums), error)) ||
      !(filter.ratios = scratch_reserve(&job->work->space->words[1], count, sizeof(vec4), error)))
    return false;
  job->has_excess = false;
  pyramid_each_tile(pyramid, split_gloss, job);
  if (!smooth_dim_part(job, &filter, error) || (job->has_excess && !smooth_excess(job, filter, job->bright, error)))
    return false;
  pyramid_each_tile(pyramid, finish_gloss, job);
  pyramid_each_tile(pyramid, interpolate_gloss, job);
  return true;
}

bool indirect_light(Indirect *indirect, const Work *work, vec4 *matte, vec4 *gloss, Error *error) {
  size_t count = work_surfel_count(work);
  Job job = {.indirect = indirect, .work = work, .light = &indirect->light, .matte = matte, .gloss = gloss};
  return sites_light(&indirect->sites, work, &indirect->photons, indirect->reach, &indirect->light, error) &&
         (job.sums = scratch_reserve(&work->space->sums[0], count, sizeof(RatioSums), error)) &&
         (job.excess = scratch_reserve(&work->space->sums[1], count, sizeof(RatioSums), error)) &&
         (job.ratios = scratch_reserve(&work->space->ratios, count, sizeof(vec4), error)) &&
         (job.shapings = scratch_reserve(&work->space->words[0], count, sizeof(vec4), error)) &&
         (job.sure = scratch_reserve(&work->space->flags[0], count, sizeof(vec4), error)) &&
         light_matte(&job, error) && light_by_glow(&job, error) &&
         caustics_add_to_matte(&indirect->photons, work, matte, error) && reflect_glow(&job, error) &&
         light_gloss(indirect, &job, error) && caustics_add_to_gloss(&indirect->photons, work, gloss, error) &&
         (!indirect->has_walks || share_locally(&job, error));
}
