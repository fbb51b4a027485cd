#include "raster/frame.h"

#include "base/golden.h"
#include "base/hash.h"
#include "raster/environment.h"

// What a data view needs of the light loop; it has no lights without a row here.
static const struct {
  View view;
  Detail detail;
} lit_views[] = {{VIEW_BRDF_D, DETAIL_LOBE},    {VIEW_BRDF_VIS, DETAIL_LOBE},
                 {VIEW_BRDF_F, DETAIL_FRESNEL}, {VIEW_TERMS, DETAIL_TALLIES},
                 {VIEW_SHADOW, DETAIL_TALLIES}, {VIEW_LIGHT_COUNT, DETAIL_TALLIES},
                 {VIEW_MATTE, DETAIL_GLOSS},    {VIEW_FALSE_COLOR, DETAIL_TALLIES},
                 {VIEW_GLOSS, DETAIL_GLOSS},    {VIEW_IRRADIANCE, DETAIL_IRRADIANCE}};

static void choose_view(Frame *frame) {
  View view = (View)frame->painter.stage->settings->view;
  bool is_picture = frame->purpose == PURPOSE_PICTURE;
  Detail detail = DETAIL_TALLIES;
  frame->shows_light = is_picture && view_is_light(view);
  frame->shows_shadow_map = is_picture && view == VIEW_SHADOW_MAP;
  frame->needs_lights = frame->shows_light || frame->shows_shadow_map || frame->purpose == PURPOSE_PROBE;
  for (size_t i = 0; is_picture && i < G_N_ELEMENTS(lit_views); i++) {
    if (lit_views[i].view != view) continue;
    frame->needs_lights = true;
    detail = lit_views[i].detail;
  }
  GString *defines = frame->surface_inputs.defines;
  define_name(defines, "VIEW", "view_", is_picture ? view_names[view] : "id_pass");
  define_number(defines, "DETAIL", detail);
  define_flag(defines, "PROBING", frame->purpose == PURPOSE_PROBE);
}

// Glass that bends rays shows the picture shrunk, which would alias if it were shaded only once for each pixel.
static bool can_multisample(const Frame *frame) {
  const GpuLimits *limits = &frame->painter.device->limits;
  if (!(frame->batches.groups & BATCHES_LAYERED)) return limits->multisamples;
  return limits->shades_samples && !refraction_looks_aside(frame->refraction);
}

// Four samples are the driver's multisampling where that can be had. Otherwise each sample is a whole pass, and
// a draft has only one.
static void choose_passes(Frame *frame) {
  const Settings *settings = frame->painter.stage->settings;
  bool covers = frame->purpose == PURPOSE_PICTURE && settings->view == VIEW_COVERAGE;
  int samples = frame->shows_light || covers ? settings->samples : 1;
  frame->samples = samples == 4 && can_multisample(frame) ? 4 : 1;
  frame->passes = frame->is_draft ? 1 : samples / frame->samples;
}

static void prepare_glass(Frame *frame) {
  const Stage *stage = frame->painter.stage;
  frame->refraction = glass_refraction(stage, &frame->visible);
  g_autoptr(GArray) items = frame->refraction ? glass_background(stage, &frame->visible) : NULL;
  BatchRequest request = {.items = items, .origin = stage->viewpoint.frame.origin};
  if (items) frame->background = batches_build(&frame->painter, &request, &frame->store->background_instances);
}

// Along the camera's rays, so that outlines stay where they are. Orthographic depth is even, and needs less.
static Affine *nudged_worlds(const Stage *stage, const Visible *visible, double nudge) {
  const Viewpoint *view = &stage->viewpoint;
  Affine *worlds = g_new(Affine, stage->object_count);
  for (guint i = 0; i < stage->object_count; i++) {
    Affine *world = memcpy(&worlds[i], &stage->objects[i].world, sizeof *world);
    double share = nudge * fmod(i * GOLDEN_SHARE, 1);
    Vec3 away = view->orthographic ? v3_scale(view->frame.axis[2], (visible->near - visible->far) / 50)
                                   : v3_sub(world->origin, view->frame.origin);
    world->origin = v3_step(world->origin, away, share);
    for (int axis = 0; axis < 3 && !view->orthographic; axis++)
      world->axis[axis] = v3_scale(world->axis[axis], 1 + share);
  }
  return worlds;
}

static bool prepare_lighting(Frame *frame, Error *error) {
  const Stage *stage = frame->painter.stage;
  const Settings *settings = stage->settings;
  Device *device = frame->painter.device;
  LightRequest lights = {.lights = frame->needs_lights,
                         .clusters = settings->light_culling && frame->purpose == PURPOSE_PICTURE &&
                                     !settings_fault(settings) && !frame_looks_through_lens(frame)};
  frame->lights =
      lights_upload(&frame->store->lights, device, stage, &frame->visible, lights, &frame->surface_inputs);
  EnvironmentUse use = {.lights = frame->needs_lights,
                        .backdrop = frame->purpose == PURPOSE_PICTURE && settings->view == VIEW_COLOR,
                        .parts_sun = stage->is_indirect};
  bool occludes = settings->ambient_occlusion > 0 && (frame->needs_lights || settings->view == VIEW_OCCLUSION);
  define_flag(frame->surface_inputs.defines, "SCREEN_OCCLUSION", occludes);
  return shadow_maps_update(&frame->store->shadow_maps, &frame->painter, &frame->lights, &frame->surface_inputs,
                            error) &&
         environment_upload(&frame->store->environment_block, device, &stage->environment, use,
                            &frame->surface_inputs, &frame->backdrop_inputs, error) &&
         (!occludes || occlusion_update(&frame->store->occlusion, &frame->painter, &frame->visible,
                                        &frame->store->frame_block, &frame->surface_inputs, error));
}

static uint64_t layout_key(const Frame *frame) {
  const Stage *stage = frame->painter.stage;
  MaterialPass forward = frame_forward_pass(frame, NULL);
  uint64_t key = forward.translucence;
  for (const StageMaterial *m = stage->materials; m < stage->materials + stage->material_count; m++) {
    key = hash_word(key, planes_of(m, false, forward.needs));
    key = hash_word(key, m->shader ? m->shader->needs_its_triangle + 2 * m->shader->discards : 0);
    key = hash_word(key, m->features & FEATURE_THIN);
    if (m->blends && !frame->shows_light) key = hash_bytes(key, &m->row.opacity, sizeof m->row.opacity);
  }
  // Where surfaces coincide the later one shows, and materials that happen to be equal are drawn together.
  for (guint i = 0; i < frame->batches.list->len; i++) {
    const Batch *batch = &g_array_index(frame->batches.list, Batch, i);
    key = hash_word(key, (uint64_t)batch->material << 32 | batch->count);
  }
  return key;
}

bool frame_prepare(Frame *frame, Device *device, FrameStore *store, const Stage *stage, FrameRequest request,
                   Error *error) {
  derived_drop_orphans(device->uploads);
  ledger_take_stage(&device->ledger, stage);
  material_table_fill(&store->materials, stage, &device->limits);
  *frame = (Frame){.painter = {.device = device, .stage = stage, .materials = &store->materials},
                   .store = store,
                   .purpose = request.purpose,
                   .is_draft = request.is_draft,
                   .visible = frustum_cull(stage),
                   .surface_inputs = shader_inputs_from(NULL),
                   .backdrop_inputs = shader_inputs_from(NULL)};
  choose_view(frame);
  g_autofree Affine *worlds = request.nudge != 0 ? nudged_worlds(stage, &frame->visible, request.nudge) : NULL;
  BatchRequest batches = {.items = frame->visible.items,
                          .origin = stage->viewpoint.frame.origin,
                          .layers = frame->shows_light,
                          .worlds = worlds};
  frame->batches = batches_build(&frame->painter, &batches, &store->instances);
  if (frame->batches.groups & BATCHES_LAYERED) prepare_glass(frame);
  choose_passes(frame);
  device->ledger.keys[KEY_LAYOUT] = layout_key(frame);
  device->stats.lights = (int)stage->light_count;
  device->stats.objects = (int)frame->visible.items->len;
  return prepare_lighting(frame, error);
}

void frame_clear(Frame *frame) {
  g_clear_pointer(&frame->visible.items, g_array_unref);
  g_clear_pointer(&frame->lights.order, g_ptr_array_unref);
  batches_clear(&frame->batches);
  batches_clear(&frame->background);
  shader_inputs_clear(&frame->surface_inputs);
  shader_inputs_clear(&frame->backdrop_inputs);
}

void frame_store_clear(FrameStore *store) {
  material_table_clear(&store->materials);
  estimate_store_clear(&store->estimates);
}

// Glass needs all of the picture at once. It is never multisampled, so twice the side takes no more memory.
int frame_tile_side(const Frame *frame) {
  const GpuLimits *limits = &frame->painter.device->limits;
  return refraction_looks_aside(frame->refraction) ? MIN(2 * limits->tile_side, limits->texture_side)
                                                   : limits->tile_side;
}

// The probe asks for what the picture does, so that it explains the same pixel.
static bool antialiases(const Frame *frame) {
  return estimate_request_for(frame->painter.stage).antialiases &&
         (frame->shows_light || frame->purpose == PURPOSE_PROBE);
}

EstimateRequest frame_estimate_request(const Frame *frame, const Aim *aim) {
  EstimateRequest request = estimate_request_for(frame->painter.stage);
  memcpy(request.lens, aim->lens, sizeof request.lens);
  request.antialiases = antialiases(frame);
  request.is_draft = frame->is_draft;
  if (frame_looks_through_lens(frame)) {
    request.round = aim->pass;
    request.rounds = aim->passes;
  }
  return request;
}

bool frame_light_pass(const Frame *frame, Estimator *estimator, const Aim *aim, ShaderInputs *inputs,
                      Error *error) {
  const Stage *stage = frame->painter.stage;
  Device *device = frame->painter.device;
  EstimateRequest request = frame_estimate_request(frame, aim);
  bool casts = frame_needs_estimates(frame);
  const Estimates *estimates = casts ? estimator_run(estimator, stage, &request, error) : NULL;
  *inputs = shader_inputs_from(&frame->surface_inputs);
  if ((casts && !estimates) ||
      !estimates_upload(&frame->store->estimates, device, stage, estimates, &frame->lights, inputs, error))
    return false;
  device->ledger.keys[KEY_CONSTANTS] = hash_bytes(0, inputs->defines->str, inputs->defines->len);
  return true;
}

MaterialPass frame_forward_pass(const Frame *frame, const ShaderInputs *inputs) {
  const Stage *stage = frame->painter.stage;
  return (MaterialPass){.vertex = "forward.vert",
                        .fragment = "forward.frag",
                        .use = USE_LIGHTING,
                        .translucence = frame->shows_light                  ? DRAWN_BLENDED
                                        : frame->purpose == PURPOSE_PICTURE ? DRAWN_IF_MOSTLY_THERE
                                                                            : DRAWN_SOLID,
                        .needs = {.data = !frame->shows_light,
                                  .reflections = stage->environment.map != NULL,
                                  .glints = stage->is_indirect && antialiases(frame)},
                        .inputs = inputs,
                        .refraction = frame->refraction,
                        .clustered = frame->lights.clustered};
}
