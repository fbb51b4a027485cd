#include "picture/compare.h"
#include "render/effects.h"
#include "render/state.h"
#include "render/warp.h"
#include "trace/first_hit.h"

enum { TASK_SHARE = 100000 };  // of a picture's progress

Renderer *renderer_new(int device) {
  Renderer *renderer = g_new(Renderer, 1);
  *renderer = (Renderer){
      .lit = lit_world_new(), .device = device, .derived = derived_new(), .effect_images = derived_new()};
  renderer->backends[METHOD_PATHS] = trace_open(renderer->lit);
  renderer->backends[METHOD_FIRST_HIT] = first_hit_open(renderer->lit);
  return renderer;
}

static Raster *open_raster(Renderer *renderer, const GpuHost *host, const Stage *first, Error *error) {
  Raster *raster = renderer->raster = raster_open(renderer->device, host, renderer->lit, first, error);
  renderer->lacks_context = !raster;
  if (!raster) return NULL;
  renderer->backends[METHOD_RASTER] = raster_backend(raster);
  renderer->backends[METHOD_WARP] = warp_open(raster, renderer->lit);
  return raster;
}

Raster *renderer_raster(Renderer *renderer, Error *error) {
  return renderer->raster ? renderer->raster : open_raster(renderer, NULL, NULL, error);
}

bool renderer_open_context(Renderer *renderer, Error *error) { return renderer_raster(renderer, error) != NULL; }

bool renderer_lacks_context(const Renderer *renderer) { return renderer->lacks_context; }

Renderer *renderer_open(int device, Error *error) { return renderer_open_for_window(device, NULL, error); }

Renderer *renderer_open_for_window(int device, const GpuHost *host, Error *error) {
  g_autoptr(Renderer) renderer = renderer_new(device);
  return open_raster(renderer, host, NULL, error) ? g_steal_pointer(&renderer) : NULL;
}

static void end_picture(Renderer *renderer) {
  for (int i = 0; i < renderer->task_count; i++) rendering_clear(&renderer->tasks[i].rendering);
  renderer->task_count = 0;
  g_clear_pointer(&renderer->plan, resource_unref);
}

void renderer_close(Renderer *renderer) {
  if (!renderer) return;
  end_picture(renderer);
  for (Method method = 0; method < METHOD_COUNT; method++)
    if (renderer->backends[method]) renderer->backends[method]->close(renderer->backends[method]);
  g_clear_pointer(&renderer->meterings, meterings_free);
  lit_world_free(renderer->lit);
  g_hash_table_unref(renderer->derived);
  g_hash_table_unref(renderer->effect_images);
  g_free(renderer);
}

Derived *renderer_derived(Renderer *renderer) { return renderer->derived; }

Meterings *renderer_meterings(Renderer *renderer) {
  if (!renderer->meterings) renderer->meterings = meterings_new(renderer->lit);
  return renderer->meterings;
}

static void add_task(Renderer *renderer, const Stage *stage, Wanted wanted) {
  renderer->tasks[renderer->task_count++] =
      (Task){.stage = stage, .method = stage_method(stage), .wanted = wanted, .progress.total = 1};
}

static bool has_effects(const PicturePlan *plan, const Side *side) {
  return plan->wanted.display && settings_effect_count(side->settings);
}

// Effects start from linear light, and so does the error map, from that of both renderers.
void renderer_begin(Renderer *renderer, const PicturePlan *plan) {
  end_picture(renderer);
  renderer->plan = resource_ref(plan);
  if (renderer->raster) raster_reset_stats(renderer->raster, plan->times_passes);
  const Wanted linear = {.linear = true, .is_draft = plan->wanted.is_draft};
  for (int i = 0; i < plan->guide_count; i++) add_task(renderer, plan->guides[i], linear);
  for (const Side *side = plan->sides; side < plan->sides + plan->side_count; side++)
    for (int i = side->first_stage; i < side->first_stage + side->stage_count; i++)
      add_task(renderer, plan->stages[i],
               side->stage_count == 1 && !has_effects(plan, side) ? plan->wanted : linear);
}

static bool is_finished(const Task *task) { return task->progress.done == task->progress.total; }

static bool rasterises(const Task *task) { return task->method == METHOD_RASTER || task->method == METHOD_WARP; }

// A back end works on one task at a time, in their order.
static bool has_its_turn(const Renderer *renderer, const Task *task) {
  for (const Task *earlier = renderer->tasks; earlier < task; earlier++)
    if (!is_finished(earlier) && (earlier->method == task->method || (rasterises(earlier) && rasterises(task))))
      return false;
  return !is_finished(task);
}

static bool advance_task(Renderer *renderer, Task *task, double seconds, Error *error) {
  const Stage *first = task->method == METHOD_RASTER ? task->stage : NULL;
  if (rasterises(task) && !renderer->raster && !open_raster(renderer, NULL, first, error)) return false;
  Backend *backend = task->backend = renderer->backends[task->method];
  if (!task->is_begun && !backend->begin(backend, task->stage, task->wanted, error)) return false;
  task->is_begun = true;
  return backend->advance(backend, seconds, &task->progress, error) &&
         (!is_finished(task) || backend->read(backend, &task->rendering, error));
}

// A draft makes do with rough readings. Otherwise they get some time even while the picture takes it all.
static bool advance_meters(Renderer *renderer, double seconds, RenderProgress *progress, Error *error) {
  const PicturePlan *plan = renderer->plan;
  bool is_finished = true;
  if (!plan || !plan->meters || plan->wanted.is_draft) return true;
  if (!meterings_advance(renderer_meterings(renderer), plan->meters, greater(seconds, 0.01), &is_finished, error))
    return false;
  progress->awaits_meters = progress->done == progress->total && !is_finished;
  progress->total += TASK_SHARE;
  progress->done += is_finished ? TASK_SHARE : 0;
  return true;
}

bool renderer_advance(Renderer *renderer, double seconds, RenderProgress *progress, Error *error) {
  gint64 start = g_get_monotonic_time();
  *progress = (RenderProgress){0};
  bool is_traced = false;
  const Task *first = renderer->tasks + (renderer->task_count ? renderer->plan->guide_count : 0);
  for (Task *task = renderer->tasks; task < renderer->tasks + renderer->task_count; task++) {
    double left = seconds - (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC;
    if (task < first) left = INFINITY;  // no picture can be shown without its guides
    if (has_its_turn(renderer, task) && (left > 0 || !task->is_begun || task == first) &&
        !advance_task(renderer, task, greater(left, 0), error)) {
      end_picture(renderer);
      return false;
    }
    if (task < first) continue;
    // A path picture takes far longer, so it counts for more, and its paths are what the samples count.
    long share = task->method == METHOD_PATHS ? 100L * TASK_SHARE : TASK_SHARE;
    progress->total += share;
    progress->done +=
        is_finished(task)
            ? share
            : MIN(share - 1, (long)((double)share * (double)task->progress.done / (double)task->progress.total));
    if (task->method == METHOD_PATHS || !is_traced) progress->samples = task->progress.samples;
    is_traced |= task->method == METHOD_PATHS;
  }
  return advance_meters(renderer, seconds - (double)(g_get_monotonic_time() - start) / G_USEC_PER_SEC, progress,
                        error);
}

static bool read_task(const Task *task, Rendering *rendering, Error *error) {
  if (!is_finished(task)) return task->backend->read(task->backend, rendering, error);
  *rendering = (Rendering){.linear = resource_ref(task->rendering.linear),
                           .toned = resource_ref(task->rendering.toned),
                           .display = resource_ref(task->rendering.display),
                           .texture = resource_ref(task->rendering.texture)};
  return true;
}

static const Task *tasks_of(const Renderer *renderer, const Side *side) {
  return &renderer->tasks[renderer->plan->guide_count + side->first_stage];
}

static Picture *develop_with_effects(Renderer *renderer, const Side *side, Image *light, Error *error) {
  EffectInputs inputs = {
      .light = light,
      .depth = side->depth_guide < 0 ? NULL : renderer->tasks[side->depth_guide].rendering.linear,
      .normal = side->normal_guide < 0 ? NULL : renderer->tasks[side->normal_guide].rendering.linear};
  g_auto(Rendering)
      changed = {.linear = effects_apply(tasks_of(renderer, side)->stage, inputs, renderer->effect_images, error)};
  Picture *picture = changed.linear ? develop(&changed, side->settings, (Wanted){.display = true}, error) : NULL;
  if (picture && renderer->plan->wanted.linear) picture->linear = resource_ref(light);
  return picture;
}

static bool side_is_begun(const Renderer *renderer, const Side *side) {
  for (int i = 0; i < side->stage_count; i++)
    if (!tasks_of(renderer, side)[i].is_begun) return false;
  return true;
}

static Picture *read_side(Renderer *renderer, const Side *side, Error *error) {
  g_auto(Rendering) rendering = {0};
  g_auto(Rendering) truth = {0};
  const Task *tasks = tasks_of(renderer, side);
  if (!read_task(&tasks[0], &rendering, error) || (side->stage_count == 2 && !read_task(&tasks[1], &truth, error)))
    return NULL;
  if (side->stage_count == 2) {
    g_autoptr(Image) estimate = rendering.linear;
    if (!(rendering.linear = error_map(estimate, truth.linear, error))) return NULL;
  }
  if (has_effects(renderer->plan, side)) return develop_with_effects(renderer, side, rendering.linear, error);
  return develop(&rendering, side->settings, renderer->plan->wanted, error);
}

// On a copy, since a finished task's image is read again as the readings get better.
static bool paint_meters(Renderer *renderer, Picture *picture, Error *error) {
  const PicturePlan *plan = renderer->plan;
  g_autoptr(Image) plain = picture->display;
  picture->display = image_new_unset(plain->width, plain->height, plain->channels, plain->format, error);
  if (!picture->display) return false;
  paint_image(picture->display, plain, 0, 0);
  return meterings_paint(renderer_meterings(renderer), plan->meters, plan->stages[0], plan->overlay,
                         plan->text_size, picture->display, error);
}

Picture *renderer_read(Renderer *renderer, Error *error) {
  const PicturePlan *plan = renderer->plan;
  RenderProgress progress;
  if (!plan) {
    fail(error, "no picture has been begun");
    return NULL;
  }
  if (!side_is_begun(renderer, &plan->sides[0]) && !renderer_advance(renderer, 0, &progress, error)) return NULL;
  g_autoptr(Picture) picture = read_side(renderer, &plan->sides[0], error);
  if (picture && plan->side_count == 2 && side_is_begun(renderer, &plan->sides[1])) {
    g_autoptr(Picture) right = read_side(renderer, &plan->sides[1], error);
    if (!right || !picture_wipe(picture, right, plan->wipe_column, error)) return NULL;
  }
  if (picture && plan->meters && !paint_meters(renderer, picture, error)) return NULL;
  if (picture && !plan->meters) draw_list_paint(plan->overlay, picture->display);
  return g_steal_pointer(&picture);
}

Picture *renderer_draw_plan(Renderer *renderer, const PicturePlan *plan, Error *error) {
  RenderProgress progress;
  renderer_begin(renderer, plan);
  return renderer_advance(renderer, INFINITY, &progress, error) ? renderer_read(renderer, error) : NULL;
}

Picture *renderer_draw(Renderer *renderer, const RenderRequest *request, Error *error) {
  g_autoptr(PicturePlan) plan = picture_plan_new(request, renderer->derived, error);
  return plan ? renderer_draw_plan(renderer, plan, error) : NULL;
}

RenderStats renderer_stats(const Renderer *renderer) {
  return renderer->raster ? raster_stats(renderer->raster) : (RenderStats){0};
}

Image *renderer_id_pass(Renderer *renderer, const Stage *stage, double nudge, Error *error) {
  Raster *raster = renderer_raster(renderer, error);
  if (!raster) return NULL;
  return (viewpoint_is_rectilinear(&stage->viewpoint) ? raster_id_pass : warp_id_pass)(raster, stage, nudge, error);
}

const GpuContext *renderer_context(const Renderer *renderer) {
  return renderer->raster ? raster_context(renderer->raster) : NULL;
}

int renderer_lights_per_block(const Renderer *renderer) {
  return renderer_context(renderer)->limits.block_bytes / (int)sizeof(LightRow);
}

int renderer_count_gl_objects(const Renderer *renderer) { return raster_count_gl_objects(renderer->raster); }

bool renderer_poll_shaders(Renderer *renderer) { return renderer->raster && raster_poll_shaders(renderer->raster); }
