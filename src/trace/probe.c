// A pixel's paths are spread evenly together, so one path's scatter would overstate the noise in their mean. It is
// measured between groups of paths instead.
#include "trace/probe.h"

#include "base/parallel.h"
#include "trace/path.h"

enum { MAX_GROUPS = 16, MAX_PATHS_IN_FLOATS = 1024 };
enum { REST, EMISSION, FOG, TOTAL, IRRADIANCE, FIRST_LAMP };  // each lamp then has its diffuse and its specular

typedef struct Job {
  const LitWorld *lit;
  int x, y, paths, groups;
  size_t quantities;
  Vec3 *sums;  // of each quantity, for each group
} Job;

static int first_path(const Job *job, int group) { return job->paths * group / job->groups; }

static void add(Vec3 *sum, vec3 more) { *sum = v3_add(*sum, vec_to_doubles(more)); }

static void add_paths(const Job *job, int first, int end, Vec3 *sums) {
  guint lamp_count = job->lit->world.stage->light_count;
  g_autofree Lobes *lamps = g_new0(Lobes, lamp_count);
  PixelSums added = {.lamps = lamps};
  paths_trace(job->lit, &(PathRun){GATHER_LIGHT, job->x, job->y, first, end}, &added);
  add(&sums[REST], pixel_sums_rest(&added));
  add(&sums[EMISSION], added.terms[TERM_EMISSION] + added.terms[TERM_BACKDROP]);
  add(&sums[FOG], added.terms[TERM_FOG]);
  for (Term term = 0; term <= TERM_BACKDROP; term++) add(&sums[TOTAL], added.terms[term]);
  for (guint i = 0; i < lamp_count; i++) {
    add(&sums[FIRST_LAMP + 2 * i], lamps[i].diffuse);
    add(&sums[FIRST_LAMP + 2 * i + 1], lamps[i].specular);
  }
  PixelSums falling = {0};
  paths_trace(job->lit, &(PathRun){GATHER_IRRADIANCE, job->x, job->y, first, end}, &falling);
  for (Term term = 0; term < TERM_EMISSION; term++) add(&sums[IRRADIANCE], falling.terms[term]);
}

static void trace_groups(void *user, int first_group, int end_group) {
  const Job *job = user;
  for (int group = first_group; group < end_group; group++) {
    int end = first_path(job, group + 1);
    for (int first = first_path(job, group); first < end; first += MAX_PATHS_IN_FLOATS)
      add_paths(job, first, MIN(first + MAX_PATHS_IN_FLOATS, end), job->sums + (size_t)group * job->quantities);
  }
}

static Estimate estimate(const Job *job, size_t quantity) {
  Estimate found = {0};
  for (int group = 0; group < job->groups; group++)
    found.mean = v3_step(found.mean, job->sums[(size_t)group * job->quantities + quantity], 1.0 / job->paths);
  Vec3 variance = v3_all(0);
  for (int group = 0; job->groups > 1 && group < job->groups; group++) {
    double paths = first_path(job, group + 1) - first_path(job, group);
    Vec3 off = v3_sub(v3_scale(job->sums[(size_t)group * job->quantities + quantity], 1 / paths), found.mean);
    variance = v3_step(variance, v3_mul(off, off), paths / job->paths / (job->groups - 1));
  }
  found.error = v3(sqrt(variance.x), sqrt(variance.y), sqrt(variance.z));
  return found;
}

void probe_pixel(const LitWorld *lit, int x, int y, int paths, TraceProbe *probe) {
  guint lamp_count = lit->world.stage->light_count;
  Job job = {.lit = lit,
             .x = x,
             .y = y,
             .paths = paths,
             .groups = MIN(paths, MAX_GROUPS),
             .quantities = FIRST_LAMP + 2 * (size_t)lamp_count};
  job.sums = g_new0(Vec3, job.quantities * (size_t)job.groups);
  parallel_ranges(job.groups, 1, trace_groups, &job);
  *probe = (TraceProbe){.lamps = g_new(LampShare, lamp_count),
                        .lamp_count = lamp_count,
                        .rest = estimate(&job, REST),
                        .emission = estimate(&job, EMISSION),
                        .fog = estimate(&job, FOG),
                        .total = estimate(&job, TOTAL),
                        .irradiance = estimate(&job, IRRADIANCE),
                        .paths = paths};
  for (guint i = 0; i < lamp_count; i++)
    probe->lamps[i] = (LampShare){.diffuse = estimate(&job, FIRST_LAMP + 2 * i),
                                  .specular = estimate(&job, FIRST_LAMP + 2 * i + 1)};
  g_free(job.sums);
}
