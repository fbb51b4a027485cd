#include "trace/indirect/glow_light.h"

#include "trace/indirect/glow_tile.h"

enum { FINEST_CORRECTION = 3 };  // the filter's level; finer detail on a matte lobe is the second factor's

#define LEAST_OPEN 0.001F  // or the third factor could not make up for light that no shadow ray has found

typedef struct Job {
  const Work *work;
  GlowLobe lobe;
  vec3 *guide;
  vec4 *found, *ratios;
  RatioSums *sums;
  Sparseness *sparseness;
} Job;

static GlossLobe lobe_of(const Job *job, uint32_t index) {
  const Work *work = job->work;
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  const StageMaterial *material = surfel_material(work, index);
  if (job->lobe == GLOW_ON_MATTE)
    return (GlossLobe){surfel->normal, .alpha = surfel_is_matte(surfel, material) ? 1 : 0};
  if (!surfel_reflects(surfel, material)) return (GlossLobe){.alpha = 0};
  GlossLobe lobe = gloss_of_surfel(work->world, work->surfels, index);
  return gloss_is_sharp(&lobe) || lobe.matte_part == 1 ? (GlossLobe){.alpha = 0} : lobe;
}

static void begin_tile(void *user, int number) {
  const Job *job = user;
  Span span = job->work->pyramid->levels->tiles[number];
  g_autofree GlossLobe *lobes = g_new(GlossLobe, span.count + 1);
  EACH_IN_SPAN (i, span) lobes[i - span.first] = lobe_of(job, i);
  GlowTile tile = {job->work, number, span, lobes, job->lobe == GLOW_ON_MATTE};
  memset(job->found + span.first, 0, span.count * sizeof *job->found);
  glow_tile_find_unshadowed(&tile, job->guide);
  if (tile.is_matte) job->sparseness[number] = glow_tile_cast_shadows(&tile, job->guide, job->sums);
}

static void dim_guide(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    job->guide[i] *= within_unit(job->ratios[i]) + LEAST_OPEN;
}

bool glow_light_begin(GlowLight *glow, const Work *work, GlowLobe lobe, Error *error) {
  size_t count = work_surfel_count(work);
  Job job = {.work = work, .lobe = glow->lobe = lobe};
  if (!(job.found = scratch_reserve(&glow->found, count, sizeof(vec4), error)) ||
      !(job.guide = scratch_reserve(&glow->guide, count, sizeof(vec3), error)) ||
      !(job.sums = scratch_reserve(&work->space->sums[0], count, sizeof(RatioSums), error)) ||
      !(job.ratios = scratch_reserve(&work->space->ratios, count, sizeof(vec4), error)) ||
      !(job.sparseness =
            scratch_reserve(&work->space->flags[1], (size_t)pyramid_tile_count(work->pyramid), 1, error)))
    return false;
  pyramid_each_tile(work->pyramid, begin_tile, &job);
  if (lobe == GLOW_ON_GLOSS) return true;
  if (!work_filter(work, job.sums, job.sparseness, job.ratios, error)) return false;
  pyramid_each_tile(work->pyramid, dim_guide, &job);
  return true;
}

void glow_light_clear(GlowLight *glow) {
  scratch_clear(&glow->found);
  scratch_clear(&glow->guide);
}

static void weigh_by_guide(void *user, int tile) {
  const Job *job = user;
  EACH_PICKED (i, job->work->pyramid->levels->tiles[tile], job->sparseness[tile])
    job->sums[i].whole *= with_mean(job->guide[i]);
}

static void apply_guide(void *user, int tile) {
  const Job *job = user;
  if (job->sparseness[tile] == NO_CELLS) return;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile])
    job->ratios[i] = lanes_max(job->ratios[i], splat(0)) * job->guide[i];
}

bool glow_light_finish(const GlowLight *glow, const Work *work, RatioSums *sums, const Sparseness *sparseness,
                       vec4 *lights, Error *error) {
  Job job = {.work = work,
             .guide = glow->guide.data,
             .ratios = lights,
             .sums = sums,
             .sparseness = (Sparseness *)sparseness};
  pyramid_each_tile(work->pyramid, weigh_by_guide, &job);
  FilterJob filter = work_filter_job(work, sums, sparseness, lights);
  filter.bottom = glow->lobe == GLOW_ON_MATTE ? FINEST_CORRECTION : 0;
  if (!filter_ratios(&filter, error)) return false;
  pyramid_each_tile(work->pyramid, apply_guide, &job);
  return true;
}
