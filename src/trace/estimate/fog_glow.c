#include "trace/estimate/fog_glow.h"

#include "base/parallel.h"
#include "trace/estimate/fog_shafts.h"
#include "trace/fog/paths.h"
#include "trace/indirect/pool_halo.h"

#define WIDEST_WITHIN_OUTLINES 5.0F  // in blocks; rarer paths would leave a blotch on whatever they end at

enum { TYPICAL_PATHS = 32768 };  // in a picture of TYPICAL_PIXELS

typedef struct Job {
  const FogGlow *glow;
  const Work *work;
  const SurfelGrid *grid;
  int paths;
  vec4 *samples;  // of each block's paths: the light, and in the last lane the share that the fog stops
  vec4 *halos;    // likewise, of the pools
  HotSpots pools;
} Job;

static vec3 halo_along(const Job *job, const Path *path) {
  enum { SAMPLES = 4 };
  uint32_t seed = sampler_seed(&path->sampler, 0, FOR_GLOW);
  vec3 sum = splat(0);
  for (uint32_t i = 0; i < SAMPLES; i++)
    sum += pools_halo(&job->pools, path->world, &path->ray, sampler_point(seed, path->sampler.index * SAMPLES + i));
  return sum / SAMPLES;
}

// Without `indirect`, a path starts on its last bounce.
static void trace_block(const Job *job, int block) {
  const Stage *stage = job->work->world->stage;
  const FogGlow *glow = job->glow;
  int column = block % glow->columns, row = block / glow->columns;
  const FogShafts *shafts = job->work->fog_shafts;
  float min_peak = shafts->has[SHAFTS_OF_PEAKS] ? shafts->sky->min_peak : 0;
  Sampler sampler = {.seed = mix_bits((uint32_t)(block + job->work->round * GLOW_SIDE * GLOW_SIDE))};
  for (; sampler.index < (uint32_t)job->paths; sampler.index++) {
    Path path = path_of(job->work->lit, GATHER_LIGHT, sampler, NULL);
    vec2 pixel = (path_random(&path, FOR_CAMERA) + (vec2){(float)column, (float)row}) * glow->stride;
    path.ray = camera_ray(&glow->camera, lesser(pixel[0], glow->camera.view.width),
                          lesser(pixel[1], glow->camera.view.height), job->grid->lens);
    if (path.ray.length < 0) continue;
    path.ray.length = surfels_depth_along(path.world, path.ray);
    path.scatterings = stage->is_indirect ? 0 : stage->settings->bounces;
    path.apart = (SampledApart){path.scatterings + 1, .passes_glass = true, .min_peak = min_peak,
                                .lamps = pools_apart(&job->pools)};
    path.photon_beams = job->work->photon_beams;
    float stopped = 1 - fogs_passing(&path.world->fogs, &path.ray, path.ray.length);
    if (!(stopped > 0)) continue;
    path.weight = splat(1 / stopped);  // or Russian roulette would end most paths in thin fog
    int index = block * job->paths + (int)sampler.index;
    job->samples[index] = with_last(fog_trace(path) * stopped, stopped);
    if (job->halos) job->halos[index] = with_last(halo_along(job, &path), stopped);
  }
}

static void trace_blocks(void *user, int first, int end) {
  const Job *job = user;
  for (int block = first; block < end; block++) trace_block(job, block);
}

// Light in front of a wall tells little of that beside it, where rays go further. These are their stopped shares.
static inline Lanes likeness(float stopped, Lanes others) {
  Lanes gap = (stopped - others) / (stopped + others + 1e-30F) * 6;
  return 1 / (1 + gap * gap * gap * gap) + 1e-3F;
}

// Along rows if `step` is 1, or along columns. `width` is the Gaussian's, in blocks.
static void blur_along(const FogGlow *glow, const vec4 *from, vec4 *to, int step, int length, float width) {
  float weights[GLOW_SIDE];
  for (int i = 0; i < length; i++) weights[i] = expf(-square((float)i / width) / 2);
  for (int block = 0; block < glow->columns * glow->rows; block++) {
    int own = block / step % length;
    to[block] = splat(0);
    for (int i = 0, other = block - own * step; i < length; i++, other += step)
      to[block] +=
          from[other] *
          (weights[ABS(i - own)] *
           (width > WIDEST_WITHIN_OUTLINES ? 1 : likeness(glow->stopped[block], splat(glow->stopped[other]))[0]));
  }
}

// `values` has room for twice the blocks.
static void blur(const FogGlow *glow, vec4 *values, float width) {
  int count = glow->columns * glow->rows;
  blur_along(glow, values, values + count, 1, glow->columns, width);
  blur_along(glow, values + count, values, glow->columns, glow->rows, width);
}

// Adds the part of each path's luminance that lies between two levels. It is smoothed as a ratio to the dimmer
// bands, which know better where the glow lies.
static void add_band(FogGlow *glow, const vec4 *samples, int paths, float low, float high, float width) {
  int count = glow->columns * glow->rows;
  g_autofree vec4 *sums = g_new0(vec4, 2 * count);
  g_autofree vec4 *shapes = g_new0(vec4, 2 * count);
  for (int i = 0; i < count; i++)
    shapes[i] = with_last(splat(total(glow->values[i]) / maxf(total(glow->mean), 1e-30F) + 0.02F), 1);
  blur(glow, shapes, 2);
  for (int i = 0; i < count; i++) shapes[i] /= shapes[i][3];
  for (int i = 0; i < count * paths; i++) {
    vec4 sample = samples[i];
    float light = total(sample), part = minf(light, high * sample[3]) - low * sample[3];
    sums[i / paths] += with_last(part > 0 ? sample * (part / light) : splat(0), sample[3] * shapes[i / paths][0]);
  }
  blur(glow, sums, width);
  for (int i = 0; i < count; i++) glow->values[i] += sums[i] * (shapes[i][0] / maxf(sums[i][3], 1e-30F));
}

// The textbook's ambient light is an even surround that nothing blocks.
static vec3 ambient_glow(const World *world) {
  vec3 scattering = splat(0), extinction = splat(1e-30F);
  for (const Fog *fog = world->fogs.all; fog < world->fogs.all + world->fogs.count; fog++) {
    scattering += fog->medium.albedo * fog->medium.extinction;
    extinction += fog->medium.extinction;
  }
  return vec_of(world->stage->settings->ambient) * scattering / extinction;
}

// Dims any path that has more than a fiftieth of all the light, since the whole picture would flash with it. Where
// few paths have met the fog, each may have more.
// Returns the mean of what is left.
static vec3 dim_outliers(vec4 *samples, int count) {
  enum { ROUNDS = 4 };
  float in_fog = 0;
  for (int i = 0; i < count; i++) in_fog += (float)(samples[i][3] > 0);
  vec4 all = splat(INFINITY);
  for (int round = 0; round < ROUNDS; round++) {
    float max = total(all) * maxf(0.02F, 30 / maxf(in_fog, 1));
    all = splat(0);
    for (int i = 0; i < count; i++) {
      if (total(samples[i]) > max) samples[i] = with_last(samples[i] * (max / total(samples[i])), samples[i][3]);
      all += samples[i];
    }
  }
  return all / maxf(all[3], 1e-30F);
}

static void lay_out(FogGlow *glow, const World *world, const SurfelGrid *grid) {
  const Stage *stage = world->stage;
  glow->is_face = !viewpoint_is_rectilinear(&stage->whole_view);
  glow->camera = glow->is_face ? ray_camera_of(stage, &stage->whole_view, &world->geometry) : world->camera;
  int width = glow->camera.view.width, height = glow->camera.view.height;
  int stride = (MAX(width, height) + GLOW_SIDE - 1) / GLOW_SIDE;
  glow->columns = (width + stride - 1) / stride;
  glow->rows = (height + stride - 1) / stride;
  glow->stride = (float)stride;
  glow->pixels_per_cell = (float)(1 / grid->cells_per_pixel);
}

static void trace_glow(FogGlow *glow, const Work *work, const SurfelGrid *grid) {
  int count = glow->columns * glow->rows;
  float scale = glow->is_face ? (float)work->world->stage->settings->samples / 4 : work_ray_scale(work);
  float paths = TYPICAL_PATHS * minf(maxf(scale, 0.25F), 16) / (float)count;
  Job job = {glow, work, grid, 1 << g_bit_storage((gulong)(paths * 0.7F))};
  g_autofree vec4 *samples = job.samples = g_new0(vec4, (size_t)count * (size_t)job.paths);
  pools_find(&job.pools, work, &glow->camera);
  g_autofree vec4 *halos = job.halos =
      hot_spots_exist(&job.pools) ? g_new0(vec4, (size_t)count * (size_t)job.paths) : NULL;
  parallel_ranges(count, 4, trace_blocks, &job);
  hot_spots_clear(&job.pools);
  for (int i = 0; i < count * job.paths; i++) glow->stopped[i / job.paths] += samples[i][3] / (float)job.paths;

  glow->mean = dim_outliers(samples, count * job.paths);
  if (halos) glow->mean += dim_outliers(halos, count * job.paths);
  float mean = maxf(total(glow->mean), 1e-30F);
  if (halos) add_band(glow, halos, job.paths, 0, 1e30F, 0.7F);
  // The brighter a path, the rarer it is, and the wider it must be spread to leave no blotch.
  add_band(glow, samples, job.paths, 0, 2 * mean, 1.5F);
  add_band(glow, samples, job.paths, 2 * mean, 16 * mean, 4);
  add_band(glow, samples, job.paths, 16 * mean, 128 * mean, 10);
  add_band(glow, samples, job.paths, 128 * mean, 1e30F, GLOW_SIDE);
}

void fog_glow_find(FogGlow *glow, const Work *work, const SurfelGrid *grid) {
  vec3 ambient = ambient_glow(work->world);
  bool is_traced = fog_glow_is_traced(work->world->stage);
  *glow = (FogGlow){.is_dark = !(largest(ambient) > 0) && !is_traced, .is_traced = is_traced};
  lay_out(glow, work->world, grid);
  if (is_traced) trace_glow(glow, work, grid);
  for (int i = 0; i < glow->columns * glow->rows; i++) glow->values[i] += ambient;
  glow->mean += ambient;
}

// The cubic B-spline's weights for four blocks in a row, this far past the second.
static inline Lanes spline(float past) {
  Lanes offsets = lanes_abs(past - (Lanes){-1, 0, 1, 2});
  Lanes outer = 2 - offsets, inner = lanes_max(1 - offsets, splat(0));
  return outer * outer * outer - 4 * inner * inner * inner;
}

vec3 fog_glow_at(const FogGlow *glow, int x, int y, vec3 direction, float stopped) {
  if (!glow->is_traced) return glow->mean;
  const Viewpoint *view = &glow->camera.view;
  vec2 pixel = ((vec2){(float)x, (float)y} + 0.5F) * glow->pixels_per_cell;
  if (glow->is_face) pixel = vec_of(viewpoint_project(view, v3_add(view->frame.origin, vec_to_doubles(direction))));
  vec2 last = {(float)glow->columns - 1, (float)glow->rows - 1};
  vec2 place = lanes_min(lanes_max(pixel / glow->stride - 0.5F, splat(0)), last);
  int column = (int)place[0], row = (int)place[1], at[4];
  for (int i = 0; i < 4; i++) at[i] = CLAMP(column + i - 1, 0, glow->columns - 1);
  Lanes across = spline(place[0] - (float)column), down = spline(place[1] - (float)row), all = splat(0);
  vec3 sum = splat(0);
  for (int i = 0; i < 4; i++) {
    int first = CLAMP(row + i - 1, 0, glow->rows - 1) * glow->columns;
    const float *others = glow->stopped + first;
    Lanes weights =
        across * down[i] * likeness(stopped, (Lanes){others[at[0]], others[at[1]], others[at[2]], others[at[3]]});
    for (int j = 0; j < 4; j++) sum += glow->values[first + at[j]] * weights[j];
    all += weights;
  }
  return sum / sum_of_four(all);
}
