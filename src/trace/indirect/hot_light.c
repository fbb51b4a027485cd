#include "trace/indirect/hot_light.h"

#include "trace/indirect/hot_guide.h"

typedef struct Job {
  const HotSpots *spots;
  const Work *work;
  Gathered gathered;
  RatioSums *sums;
  vec4 *lights;
  float *guides;
  HotGuide guide;
} Job;

// Returns how many times the tile's samples may be halved. The other light hides the noise of a faint spot.
static int guide_tile(const Job *job, int tile) {
  enum { MAX_THINNING = 3 };
  const Level *level = job->work->pyramid->levels;
  float greatest = 1e-30F;
  EACH_IN_SPAN (i, level->tiles[tile]) {
    job->guides[i] = hot_guide_at(&job->guide, level->surfels[i].position, level->surfels[i].normal);
    greatest = maxf(greatest, job->guides[i] / maxf(total(job->gathered.lights[i]), 1e-20F));
  }
  return CLAMP(ilogbf(0.1F / greatest), 0, MAX_THINNING);
}

static void sample_tile(void *user, int tile) {
  const Job *job = user;
  const Work *work = job->work;
  Sparseness sparseness = job->gathered.sparseness[tile];
  int thinning = guide_tile(job, tile);
  HotReceiver receivers[BUNDLE];
  int count = 0;
  EACH_PICKED (i, work->pyramid->levels->tiles[tile], sparseness) {
    job->sums[i] = (RatioSums){0};
    const Surfel *surfel = &work->pyramid->levels->surfels[i];
    if (!(job->gathered.sums[i].whole[0] > 0)) continue;
    Share share = share_of_block(work, surfel, samples_for(sparseness ? 4 : 8, work->effort, 2, 256), sparseness);
    GlossLobe sheen = {.alpha = 0};
    matte_lobe(work, i, &sheen);
    for (uint32_t point = share.first; point < share.first + (uint32_t)share.count; point++) {
      if (!pattern_keeps(point, thinning)) continue;
      vec4 weight =
          (vec4){1, 1, 1, pattern_half(point)} * (share.area * (float)(1 << thinning) / (float)share.count);
      job->sums[i].whole += in_half(weight, pattern_half(point));
      receivers[count++] = (HotReceiver){surfel->position,
                                         surfel->normal,
                                         weight / job->guides[i],
                                         &job->sums[i].part,
                                         work->points[point / 2 >> thinning << 1 | point % 2][0],
                                         sheen};
      if (count == BUNDLE) hot_spots_sample(job->spots, work->world, receivers, count);
      count %= BUNDLE;
    }
  }
  hot_spots_sample(job->spots, work->world, receivers, count);
}

static void apply_guide(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  EACH_IN_SPAN (i, level->tiles[tile]) job->lights[i] = lanes_max(job->lights[i], splat(0)) * job->guides[i];
}

bool hot_light_find(const HotSpots *spots, const Work *work, Gathered gathered, RatioSums *sums, vec4 *lights,
                    Error *error) {
  Job job = {spots, work, gathered, sums, lights, .guide = hot_guide_of(spots)};
  if (!(job.guides = scratch_reserve(&work->space->words[1], work_surfel_count(work), sizeof(float), error)))
    return false;
  pyramid_each_tile(work->pyramid, sample_tile, &job);
  FilterJob filter = work_filter_job(work, sums, gathered.sparseness, lights);
  filter.is_light = true;
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(work->pyramid, apply_guide, &job);
  return true;
}
