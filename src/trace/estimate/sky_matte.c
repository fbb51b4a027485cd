#include "trace/estimate/fine_shadows.h"
#include "trace/estimate/gloss.h"
#include "trace/estimate/sky_queue.h"

typedef struct Job {
  const SkyWork *sky;
  const Work *work;
  RatioSums *sums[2];      // of the dim part, and of the peaks if those are filtered apart
  Sparseness *sparseness;  // of each tile
  vec4 *shares, *peak_shares;
  bool has_photons;  // that carry the peaks' light through glass
} Job;

// It takes the place of the cosine in the light that gets through, but not in the light that would.
static inline float response(const GlossLobe *sheen, float cosine, vec3 direction) {
  if (!sheen || cosine <= 0) return cosine;
  return PI * formula_sheen_response(sheen->normal, sheen->view, direction, sheen->sheen_roughness);
}

// The loop has no branches that could not be predicted. It lists the directions that need a ray.
static void add_surfel(const Job *job, SkyQueue queues[2], uint32_t index, const TileGuide *guide, Share share) {
  const SkyDirections *table = job->sky->directions;
  const Surfel *surfel = &job->work->pyramid->levels->surfels[index];
  GlossLobe room;
  const GlossLobe *sheen = matte_lobe(job->work, index, &room);
  uint32_t unsure[MAX_DIRECTIONS / 8];
  for (uint32_t first = share.first; first < share.first + 2; first++) {
    RatioSums all = {0}, peaks = {0};
    int rays = 0;
    for (uint32_t point = first; point < share.first + (uint32_t)share.count; point += 2) {
      float cosine = dot(table->directions[point], surfel->normal);
      int state = guide->states[table->bins[point]];
      vec4 light = lanes_max(table->weights[point] * cosine, splat(0)), open = light * (float)(state & SKY_OPEN);
      if (sheen && open[3] > 0) open = table->weights[point] * response(sheen, cosine, table->directions[point]);
      all = (RatioSums){all.part + open, all.whole + light};
      peaks = (RatioSums){peaks.part + open * table->directions[point][3],
                          peaks.whole + light * table->directions[point][3]};
      unsure[rays] = point;
      rays += (state == SKY_UNSURE) & (cosine > 0);
    }
    vec4 scale = (vec4){1, 1, 1, pattern_half(first)} * (share.area / (float)share.count);
    sums_add(&job->sums[0][index], (RatioSums){(all.part - peaks.part) * scale, (all.whole - peaks.whole) * scale});
    sums_add(&job->sums[1][index], (RatioSums){peaks.part * scale, peaks.whole * scale});
    for (int i = 0; i < rays; i++) {
      // NOLINTNEXTLINE(clang-analyzer-core.uninitialized.ArraySubscript): all before `rays` have been set
      vec3 direction = table->directions[unsure[i]];
      sky_queue_add(&queues[direction[3] > 0 && job->has_photons],
                    sky_ray(job->work, index, surfel->position, direction),
                    table->weights[unsure[i]] * scale * response(sheen, dot(direction, surfel->normal), direction),
                    &job->sums[direction[3] > 0][index]);
    }
  }
}

// They take the place of the surfel's few rays to the peaks.
static void add_rays_to_peaks(const Job *job, SkyQueue *queue, uint32_t index, int count) {
  const Work *work = job->work;
  const SkyDirections *table = job->sky->directions;
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  Share share = share_of_block(work, surfel, (float)count, EACH_CELL);
  RatioSums *sums = memset(&job->sums[1][index], 0, sizeof *sums);
  float scale = 1 / (float)share.count;
  GlossLobe room;
  const GlossLobe *sheen = matte_lobe(work, index, &room);
  for (uint32_t point = share.first; point < share.first + (uint32_t)share.count; point++) {
    PeakSample peak = sky_sample_peak(table, work->points[point][0]);
    float cosine = dot(peak.direction, surfel->normal);
    if (!(cosine > 0)) continue;
    vec4 light = in_half(peak.light * scale, pattern_half(point));
    sums->whole += light * cosine;
    sky_queue_add(queue, sky_ray(work, index, surfel->position, peak.direction),
                  light * response(sheen, cosine, peak.direction), sums);
  }
}

static void refine_peaks(const Job *job, SkyQueue *queue, int tile) {
  const Level *level = job->work->pyramid->levels;
  int count = samples_for(64, job->work->effort, 16, 256);
  if (job->sky->guides[tile].directions > count ||
      !tile_has_fine_shadows(level, tile, job->sums[1], ALL_FINE_BLOCKS))
    return;
  EACH_IN_SPAN (i, level->tiles[tile]) {
    const StageMaterial *material = surfel_material(job->work, i);
    if (surfel_is_matte(&level->surfels[i], material) && !material_is_mirror_like(material))
      add_rays_to_peaks(job, queue, i, count);
  }
  sky_queue_flush(queue);
}

static void sum_tile(void *user, int tile) {
  const Job *job = user;
  const Work *work = job->work;
  const Level *level = work->pyramid->levels;
  SkyQueue queues[2];
  sky_queue_start(&queues[0], work, ALL_PASSES);
  sky_queue_start(&queues[1], work, UNBENT_PASSES);
  int directions = job->sky->guides[tile].directions;
  Sparseness sparseness = job->sparseness[tile] = job->sky->guides[tile].sparseness;
  EACH_PICKED (i, level->tiles[tile], sparseness) {
    const Surfel *surfel = &level->surfels[i];
    job->sums[0][i] = job->sums[1][i] = (RatioSums){0};
    if (!surfel_is_matte(surfel, surfel_material(work, i))) continue;
    const TileGuide *guide = sky_guide_for(job->sky, tile, i);
    int count =
        guide->directions ? directions : MAX(directions / 2, samples_for(64, work->effort, 16, MAX_DIRECTIONS));
    count = matte_rays_for(surfel_material(work, i), count);
    add_surfel(job, queues, i, guide, share_of_block(work, surfel, MAX(count, sparseness ? 2 : 8), sparseness));
  }
  for (int i = 0; i < 2; i++) sky_queue_flush(&queues[i]);
  if (job->peak_shares && !sparseness) refine_peaks(job, &queues[job->has_photons], tile);
}

static void finish_tile(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  vec3 peaks = splat(0);
  EACH_IN_SPAN (i, level->tiles[tile]) {
    vec4 most = splat(surfel_role(&level->surfels[i]) == SURFEL_COAT ? INFINITY : 1);
    job->shares[i] = lanes_min(lanes_max(job->shares[i], splat(0)), most);
    if (!job->peak_shares) continue;
    if (i == level->tiles[tile].first || !job->work->surfels->tile_bounds[tile].is_flat)
      peaks = sky_peak_share(job->sky->directions, level->surfels[i].normal);
    job->shares[i] += (lanes_min(lanes_max(job->peak_shares[i], splat(0)), most) - job->shares[i]) * peaks;
  }
}

bool sky_shadow_matte(const SkyWork *sky, vec4 *shares, Error *error) {
  const Work *work = sky->work;
  size_t count = work_surfel_count(work);
  Job job = {.sky = sky, .work = work, .shares = shares};
  job.has_photons = work->world->stage->is_indirect && sky_sends_photons(sky->directions);
  bool parts = sky->directions->has_strong_peaks;
  if (!(job.sums[0] = scratch_reserve(&work->space->sums[0], count, sizeof(RatioSums), error)) ||
      !(job.sums[1] = scratch_reserve(&work->space->sums[parts], count, sizeof(RatioSums), error)) ||
      (parts && !(job.peak_shares = scratch_reserve(&work->space->ratios, count, sizeof(vec4), error))) ||
      !(job.sparseness =
            scratch_reserve(&work->space->flags[1], (size_t)pyramid_tile_count(work->pyramid), 1, error)))
    return false;
  pyramid_each_tile(work->pyramid, sum_tile, &job);
  if (!work_filter(work, job.sums[0], job.sparseness, shares, error) ||
      (parts && !work_filter(work, job.sums[1], job.sparseness, job.peak_shares, error)))
    return false;
  pyramid_each_tile(work->pyramid, finish_tile, &job);
  return true;
}
