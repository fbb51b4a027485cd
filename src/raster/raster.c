#include "base/activity.h"
#include "base/cancel.h"
#include "picture/develop.h"
#include "raster/head_start.h"
#include "raster/lens_blur.h"
#include "raster/state.h"

// Pixels times lights in one draw. A GPU's watchdog resets it if one takes too long.
#define MAX_WORK_PER_TILE 4.3e9
enum { LIGHTS_PER_SIZED_LAMP = 16, SMALLEST_TILE = 256 };

static void job_clear(Job *job) {
  frame_clear(&job->frame);
  shader_inputs_clear(&job->pass_inputs);
  if (job->sums.linear) sum_end(job->sums.linear);
  if (job->sums.toned) sum_end(job->sums.toned);
  resource_unref(job->nearest);
  resource_unref(job->stage);
  *job = (Job){0};
}

static bool light_pass(Raster *raster, Job *job, int pass, Error *error) {
  if (job->lit_pass == pass || (job->lit_pass >= 0 && !frame_looks_through_lens(&job->frame))) return true;
  shader_inputs_clear(&job->pass_inputs);
  job->lit_pass = -1;
  Aim aim = aim_of_pass(&job->stage->viewpoint, (Tile){0}, job->frame.samples, pass, job->frame.passes);
  if (!raster->is_warm && frame_needs_estimates(&job->frame)) {
    head_start_compile(raster->estimator, &job->frame, &aim);
    raster->is_warm = true;
  }
  activity_set("tracing rays");
  if (!frame_light_pass(&job->frame, raster->estimator, &aim, &job->pass_inputs, error)) return false;
  device_lap(&raster->device, PHASE_RAYS);
  job->lit_pass = pass;
  return true;
}

static bool prepare(Raster *raster, Job *job, Error *error) {
  frame_clear(&job->frame);
  job->lit_pass = -1;
  raster->device.lap_start = g_get_monotonic_time();
  job->is_prepared = frame_prepare(&job->frame, &raster->device, &raster->frames, job->stage, job->request, error);
  device_lap(&raster->device, PHASE_PREPARE);
  return job->is_prepared;
}

// In plain lights, for the costliest pixel.
static double work_per_pixel(const Frame *frame) {
  const Stage *stage = frame->painter.stage;
  int lights = frame->lights.max_per_pixel, sized = 0;
  for (guint i = 0; i < stage->material_count; i++)
    if (!material_takes_clusters(&stage->materials[i])) lights = (int)frame->lights.order->len;
  for (guint i = 0; i < stage->light_count; i++) sized += stage->lights[i].is_sized;
  return lights + LIGHTS_PER_SIZED_LAMP * MIN(sized, lights);
}

static void choose_tiles(Job *job) {
  const Viewpoint *view = &job->stage->viewpoint;
  double work = work_per_pixel(&job->frame);
  int side = frame_tile_side(&job->frame);
  while (side > SMALLEST_TILE && work * MIN(side, view->width) * MIN(side, view->height) > MAX_WORK_PER_TILE)
    side /= 2;
  job->tile_side = side;
  job->tiling = tiling_of(view->width, view->height, side, job->frame.passes);
}

static bool job_is_done(const Job *job) { return job->tiling.steps_done == tiling_steps(&job->tiling); }

// Data is read by the CPU, and so is a picture that is blurred by depth.
static bool develops_on_gpu(const Job *job) {
  return job->wanted.display && !job->wanted.needs_floats && job->frame.shows_light && !job->nearest &&
         sum_fits_gpu(&job->frame.painter.device->limits, &job->tiling);
}

// The job has its stage, its request, what is wanted and its sums.
static bool job_begin(Raster *raster, Job *job, Error *error) {
  if (!prepare(raster, job, error)) return false;
  choose_tiles(job);
  int channels = job->stage->settings->transparent || !job->frame.shows_light ? 4 : 3;
  bool on_gpu =
      develops_on_gpu(job) || (job->frame.passes > 1 && sum_fits_gpu(&raster->device.limits, &job->tiling));
  return (!job->sums.linear || sum_begin(job->sums.linear, &job->tiling, channels, on_gpu, error)) &&
         (!job->sums.toned || sum_begin(job->sums.toned, &job->tiling, channels, on_gpu, error));
}

static bool job_step(Raster *raster, Job *job, Error *error) {
  int tiles = tiling_tiles(&job->tiling), pass = (int)(job->tiling.steps_done / tiles),
      index = (int)(job->tiling.steps_done % tiles);
  if (!cancel_check(error) || (!job->is_prepared && !prepare(raster, job, error))) return false;
  bool is_new_pass = job->lit_pass < 0 || index == 0;
  if (!light_pass(raster, job, pass, error)) return false;
  MaterialPass forward = frame_forward_pass(&job->frame, &job->pass_inputs);
  if (tiles > 1 && is_new_pass &&
      !layers_draw_overview(&raster->tiles.layers, &job->frame, &forward, job->tile_side, error))
    return false;
  Aim aim = aim_of_pass(&job->stage->viewpoint, tiling_tile(&job->tiling, index), job->frame.samples, pass,
                        job->frame.passes);
  job->tiling.steps_done++;
  if (!tile_render(&raster->tiles, &job->frame, &forward, &aim, job->sums, error)) return false;
  if (!job_is_done(job)) gpu_pace(raster->device.context);
  return gpu_check(raster->device.context, error);
}

// llvmpipe ends all of a pixel's loops after 65,535 rounds in all, and says nothing.
static bool check_loops(const Job *job, const Image *image, Error *error) {
  const Stage *stage = job->stage;
  const StageMaterial *own = NULL;
  for (guint i = stage->material_count; i-- > 0;)
    if (stage->materials[i].shader) own = &stage->materials[i];
  bool may_be_cut = image && (own || job->frame.lights.max_per_pixel > 500), is_cut = false;
  for (size_t i = 0; may_be_cut && i < image_bytes(image) / sizeof(float); i += (size_t)image->channels)
    is_cut |= ((const float *)image->pixels)[i] <= RESOLVE_CUT_SHORT / (float)job->frame.passes;
  if (!is_cut) return true;
  fail(error,
       "this driver stops a pixel's loops early, which would lose some of the %u lights; give the lights a range",
       stage->light_count);
  for (guint i = 0; i < stage->material_count; i++) {
    const Shader *shader = stage->materials[i].shader;
    if (shader && !strstr(error->message, shader->path))
      error_append(error, ", or shorten the loops in %s", shader->path);
  }
  return own ? error_at(error, own->file, own->line) : false;
}

// What is only GL's goes with its context. A host's outlives it, so the large targets are deleted.
static void clear_stores(Raster *raster) {
  job_clear(&raster->job);
  tile_store_clear(&raster->tiles);
  sum_clear(&raster->linear);
  sum_clear(&raster->toned);
  darkroom_clear(&raster->darkroom);
  frame_store_clear(&raster->frames);
  *raster = (Raster){.backend = raster->backend, .device = raster->device, .estimator = raster->estimator};
}

static bool has_own_shader(const Stage *stage) {
  for (guint i = 0; i < stage->material_count; i++)
    if (stage->materials[i].shader && !stage->materials[i].shader->is_shipped) return true;
  return false;
}

// A user's shader may hang the GPU, and the reset would end every context that shares with this one.
bool raster_make_ready(Raster *raster, const Stage *stage, Error *error) {
  GpuContext *context = raster->device.context;
  gpu_use(context);
  if (!context->is_lost && !(context->host && has_own_shader(stage))) return true;
  clear_stores(raster);
  return device_renew(&raster->device, error);
}

static bool begin(Backend *self, const Stage *stage, Wanted wanted, Error *error) {
  Raster *raster = (Raster *)self;
  Job *job = &raster->job;
  if (!raster_make_ready(raster, stage, error)) return false;
  View view = (View)stage->settings->view;
  bool blurs = stage->viewpoint.lens_radius > 0 && stage->settings->samples <= 4 &&
               (view_is_light(view) || view == VIEW_COVERAGE);
  g_autoptr(Image) nearest = blurs ? raster_id_pass(raster, stage, 0, error) : NULL;
  if (blurs && !nearest) return false;
  bool tones = wanted.display && !blurs && develop_takes_toned(stage->settings);
  job_clear(job);
  *job = (Job){
      .stage = resource_ref(stage),
      .request = {.purpose = PURPOSE_PICTURE, .is_draft = wanted.is_draft},
      .wanted = wanted,
      .sums = {.linear = wanted.linear || !tones ? &raster->linear : NULL, .toned = tones ? &raster->toned : NULL},
      .nearest = g_steal_pointer(&nearest)};
  if (!job_begin(raster, job, error)) return false;
  gbuffer_cache_begin(&raster->tiles.gbuffers, &job->frame);
  return true;
}

static bool advance(Backend *self, double seconds, RenderProgress *progress, Error *error) {
  Raster *raster = (Raster *)self;
  Job *job = &raster->job;
  gpu_use(raster->device.context);
  gint64 start = raster->device.lap_start = g_get_monotonic_time();
  while (!job_is_done(job)) {
    if (!job_step(raster, job, error)) return false;
    if ((double)(g_get_monotonic_time() - start) >= seconds * G_USEC_PER_SEC) break;
  }
  const Tiling *tiling = &job->tiling;
  *progress =
      (RenderProgress){.done = tiling->steps_done,
                       .total = tiling_steps(tiling),
                       .samples = tiling_passes_over(tiling, tiling_tiles(tiling) - 1) * job->frame.samples};
  return true;
}

static bool read_developed(Raster *raster, Rendering *rendering, Error *error) {
  const Job *job = &raster->job;
  Sum *sum = job->sums.toned ? job->sums.toned : job->sums.linear;
  Negative negative = {.light = sum_mean_target(sum, &raster->device, error),
                       .is_toned = sum == job->sums.toned,
                       .settings = job->stage->settings,
                       .pads = job->wanted.takes_padding};
  if (!negative.light) return false;
  if (job->wanted.takes_texture && raster->device.context->host && darkroom_has_free_texture(&raster->darkroom)) {
    rendering->texture = darkroom_develop_texture(&raster->darkroom, &raster->device, negative, error);
  } else {
    rendering->display = darkroom_develop(&raster->darkroom, &raster->device, negative, error);
  }
  return (rendering->texture || rendering->display) &&
         (!job->wanted.linear || (rendering->linear = sum_mean_image(job->sums.linear, &raster->device, error)));
}

static bool read_floats(Raster *raster, Rendering *rendering, Error *error) {
  const Sums *sums = &raster->job.sums;
  return (!sums->linear || (rendering->linear = sum_mean_image(sums->linear, &raster->device, error))) &&
         (!sums->toned || (rendering->toned = sum_mean_image(sums->toned, &raster->device, error)));
}

static bool read_rendering(Backend *self, Rendering *rendering, Error *error) {
  Raster *raster = (Raster *)self;
  const Job *job = &raster->job;
  gpu_use(raster->device.context);
  *rendering = (Rendering){0};
  if (!(develops_on_gpu(job) ? read_developed : read_floats)(raster, rendering, error) ||
      !gpu_check(raster->device.context, error) ||
      !check_loops(job, rendering->linear ? rendering->linear : rendering->toned, error))
    return false;
  device_lap(&raster->device, PHASE_DISPLAY);
  if (!job->nearest) return true;
  g_autoptr(Image) sharp = rendering->linear;
  rendering->linear = lens_blur(sharp, job->nearest, &job->stage->viewpoint, error);
  return rendering->linear != NULL;
}

static void close_raster(Backend *self) {
  Raster *raster = (Raster *)self;
  gpu_use(raster->device.context);
  clear_stores(raster);
  estimator_free(raster->estimator);
  device_close(&raster->device);
  g_free(raster);
}

Raster *raster_open(int device, const GpuHost *host, LitWorld *lit, const Stage *first, Error *error) {
  g_autofree Raster *raster = g_new0(Raster, 1);
  raster->backend = (Backend){.begin = begin, .advance = advance, .read = read_rendering, .close = close_raster};
  raster->estimator = estimator_new(lit);
  bool is_open = head_start_open_device(raster->estimator, first, &raster->device, device, host, error);
  if (!is_open) estimator_free(raster->estimator);
  return is_open ? g_steal_pointer(&raster) : NULL;
}

Backend *raster_backend(Raster *raster) { return &raster->backend; }

const GpuContext *raster_context(const Raster *raster) { return raster->device.context; }

void raster_reset_stats(Raster *raster, bool times_passes) {
  raster->device.stats = (RenderStats){0};
  raster->device.programs->compiled = 0;
  raster->device.times_passes = times_passes;
}

RenderStats raster_stats(const Raster *raster) {
  RenderStats stats = raster->device.stats;
  stats.programs_compiled = raster->device.programs->compiled;
  return stats;
}

int raster_count_gl_objects(const Raster *raster) {
  enum { NAMES_TO_TRY = 1 << 16 };
  int count = 0;
  gpu_use(raster->device.context);
  for (GLuint name = 1; name < NAMES_TO_TRY; name++)
    count += glIsTexture(name) + glIsBuffer(name) + glIsProgram(name) + glIsShader(name) + glIsFramebuffer(name) +
             glIsVertexArray(name) + glIsSampler(name);
  return count;
}

bool raster_poll_shaders(Raster *raster) {
  gpu_use(raster->device.context);
  if (!programs_poll(raster->device.programs)) return false;
  raster->device.ledger.keys[KEY_PROGRAMS]++;
  raster_interrupt(raster);
  return true;
}

Image *raster_id_pass(Raster *raster, const Stage *stage, double nudge, Error *error) {
  Job job = {.stage = resource_ref(stage),
             .request = {.purpose = PURPOSE_ID_PASS, .nudge = nudge},
             .sums.linear = &raster->ids};
  raster_interrupt(raster);
  bool drawn = job_begin(raster, &job, error);
  while (drawn && !job_is_done(&job)) drawn = job_step(raster, &job, error);
  g_autoptr(Image) image = drawn ? sum_mean_image(&raster->ids, &raster->device, error) : NULL;
  job_clear(&job);
  return image && gpu_check(raster->device.context, error) ? g_steal_pointer(&image) : NULL;
}
