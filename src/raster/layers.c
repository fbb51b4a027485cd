#include "raster/layers.h"

#include "raster/forward.h"

// The layers of one pass, while they are drawn.
typedef struct Canvas {
  LayerStore *store;
  const Frame *frame;
  const Aim *aim;
  CanvasKind kind;
  Samples samples;
  Tile region;  // that has all the see-through objects. Nothing is drawn or cleared outside it
} Canvas;

static Tile layered_region(const Frame *frame, const Aim *aim) {
  const Stage *stage = frame->painter.stage;
  // A fault may put vertices elsewhere.
  if (frame_has_wires(frame) || settings_fault(stage->settings)) return aim_region(aim);
  Tile region = {0};
  for (guint i = 0; i < frame->visible.items->len; i++) {
    const Item *item = &g_array_index(frame->visible.items, Item, i);
    if (item->in_view && material_is_layered(stage_material(stage, item->object)))
      region = region_union(region, aim_region_of(&stage->viewpoint, aim, stage->objects[item->object].bounds));
  }
  return region;
}

static void add_texture(ShaderInputs *inputs, const Canvas *canvas, const char *name, GLuint texture) {
  shader_inputs_add(inputs, name, canvas->aim->samples > 1 ? GL_TEXTURE_2D_MULTISAMPLE : GL_TEXTURE_2D, texture, 0);
}

// The depths are those of the layers that were peeled, so all that are left count as the last of those.
static bool draw_behind(const Canvas *canvas, int layer, Target *behind, Tile part, Error *error) {
  const LayerStore *store = canvas->store;
  const Frame *frame = canvas->frame;
  TargetShape shape = aim_target_shape(canvas->aim);
  shape.samples = 1;
  if (!target_begin(behind, shape, error)) return false;
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  int last = CLAMP(store->count - 1, 0, MAX_LAYERS - 1);
  define_flag(inputs.defines, "HAS_BACKGROUND", frame->background.list != NULL);
  define_flag(inputs.defines, "HAS_NEXT_LAYER", layer < last);
  add_texture(&inputs, canvas, "opaque_depths", samples_opaque_depth(canvas->samples));
  if (frame->background.list) add_texture(&inputs, canvas, "background", store->background.colors[0]);
  if (frame->background.list) add_texture(&inputs, canvas, "background_depths", store->background.depth);
  if (store->count) add_texture(&inputs, canvas, "first_layer_depths", store->depths[0].depth);
  if (store->count) add_texture(&inputs, canvas, "own_layer_depths", store->depths[MIN(layer, last)].depth);
  if (layer < last) add_texture(&inputs, canvas, "next_layer_depths", store->depths[layer + 1].depth);
  SamplePass pass = {.vertex = "screen.vert",
                     .fragment = "behind_glass.frag",
                     .inputs = &inputs,
                     .state = {.depth_test = GL_ALWAYS, .within = part}};
  if (!samples_draw(frame->painter.device, canvas->samples, &pass, error)) return false;
  bool blurs = frame->refraction == REFRACTION_BLURRED;
  glBindTexture(GL_TEXTURE_2D, behind->colors[0]);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, blurs ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  if (blurs) glGenerateMipmap(GL_TEXTURE_2D);
  return true;
}

// Outside the region, it is the same for all of a picture's layers, and only glass that looks aside reads it.
static Tile part_behind(const Canvas *canvas, int layer) {
  bool is_drawn = canvas->kind == CANVAS_PICTURE && layer < canvas->store->count - 1;
  return is_drawn || !refraction_looks_aside(canvas->frame->refraction) ? canvas->region : aim_region(canvas->aim);
}

static bool add_behind(ShaderInputs *inputs, const Canvas *canvas, int layer, Error *error) {
  // A tile may find layers that were too small for the overview.
  int number = canvas->kind == CANVAS_PICTURE ? 0 : MIN(layer, MAX(canvas->store->overview_count - 1, 0));
  Target *behind = &canvas->store->behind[number];
  if (canvas->kind != CANVAS_TILE && !draw_behind(canvas, layer, behind, part_behind(canvas, layer), error))
    return false;
  shader_inputs_add(inputs, "behind_glass", GL_TEXTURE_2D, behind->colors[0], 0);
  shader_inputs_add(inputs, "depths_behind_glass", GL_TEXTURE_2D, behind->depth, 0);
  return true;
}

// The shaders discard what is not behind the last layer, or not before the opaque surfaces.
static void add_bounds(ShaderInputs *inputs, const Canvas *canvas, int layer) {
  GLuint opaque = samples_opaque_depth(canvas->samples);
  define_flag(inputs->defines, "PEELS", true);
  define_number(inputs->defines, "SAMPLES", canvas->aim->samples);
  add_texture(inputs, canvas, "opaque_depths", opaque);
  add_texture(inputs, canvas, "nearer_depths",
              layer ? canvas->store->shader_depths[(layer - 1) % 2].colors[0] : opaque);
}

static void draw_onto(const Canvas *canvas, GLuint color, GLuint depth) {
  glBindFramebuffer(GL_FRAMEBUFFER, canvas->store->framebuffer);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, color, 0);
  glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth, 0);
  glViewport(0, 0, canvas->aim->tile.width, canvas->aim->tile.height);
}

static void set_layer(const Program *program, const void *layer) {
  glUniform1i(program_uniform(program, "is_first_layer"), *(const int *)layer == 0);
}

static bool peel(const Canvas *canvas, int layer, Error *error) {
  LayerStore *store = canvas->store;
  TargetShape depth = aim_target_shape(canvas->aim), color = depth;
  depth.colors = 0;
  color.has_depth = false;
  color.format = GL_R32F;
  Target *seen = &store->shader_depths[layer % 2];
  if (!target_begin(&store->depths[layer], depth, error) || !target_begin(seen, color, error)) return false;
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  add_bounds(&inputs, canvas, layer);
  MaterialPass pass = {.vertex = "forward.vert",
                       .fragment = "peel.frag",
                       .state = {.depth_test = GL_LESS, .within = canvas->region},
                       .use = USE_OUTLINE,
                       .inputs = &inputs,
                       .set_uniforms = set_layer,
                       .user = &layer};
  draw_onto(canvas, seen->colors[0], store->depths[layer].depth);
  target_fill(canvas->region, 1);
  glBeginQuery(GL_ANY_SAMPLES_PASSED, store->queries[layer]);
  bool drawn = batches_draw(&canvas->frame->painter, &canvas->frame->batches, BATCHES_LAYERED, &pass, error);
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  return drawn;
}

static bool was_found(const LayerStore *store, int layer) {
  GLuint any = 0;
  glGetQueryObjectuiv(store->queries[layer], GL_QUERY_RESULT, &any);
  return any;
}

// Asking whether a layer was found leaves the GPU idle, so as many as the last canvas had are peeled without
// asking. Past the last layer that is peeled, all that are left make one more.
static bool peel_all(const Canvas *canvas, Error *error) {
  LayerStore *store = canvas->store;
  int peeled = 0, found = 0, expected = store->count;
  store->count = 0;
  while (canvas->region.width && found == peeled && peeled < MAX_LAYERS) {
    do {
      if (!peel(canvas, peeled++, error)) return false;
    } while (peeled <= expected && peeled < MAX_LAYERS);
    while (found < peeled && was_found(store, found)) found++;
  }
  RenderStats *stats = &canvas->frame->painter.device->stats;
  stats->layers = MAX(stats->layers, found);
  store->count = found + (found == MAX_LAYERS);
  if (canvas->kind == CANVAS_OVERVIEW) store->overview_count = store->count;
  return true;
}

static bool shade(const Canvas *canvas, const MaterialPass *forward, int layer, Error *error) {
  const LayerStore *store = canvas->store;
  g_auto(ShaderInputs) inputs = shader_inputs_from(forward->inputs);
  MaterialPass pass = *forward;
  pass.inputs = &inputs;
  if (layer == MAX_LAYERS) add_bounds(&inputs, canvas, layer);
  if (canvas->frame->refraction && !add_behind(&inputs, canvas, layer, error)) return false;
  draw_onto(canvas, store->radiance.colors[0], layer < MAX_LAYERS ? store->depths[layer].depth : 0);
  pass.state =
      (DrawState){.depth_test = GL_EQUAL, .keeps_depth = true, .blend = BLEND_OVER, .within = canvas->region};
  return batches_draw(&canvas->frame->painter, &canvas->frame->batches, BATCHES_LAYERED, &pass, error);
}

static bool shade_all(Canvas *canvas, const MaterialPass *forward, Error *error) {
  LayerStore *store = canvas->store;
  TargetShape shape = aim_target_shape(canvas->aim);
  shape.has_depth = false;
  if (!target_begin(&store->radiance, shape, error)) return false;
  target_fill(canvas->region, 0);
  canvas->samples.layers = &store->radiance;
  canvas->samples.layered = canvas->region;
  for (int layer = store->count - 1; layer >= 0; layer--)
    if (!shade(canvas, forward, layer, error)) return false;
  draw_onto(canvas, store->radiance.colors[0], samples_opaque_depth(canvas->samples));
  return true;
}

bool layers_draw(LayerStore *store, const Frame *frame, const MaterialPass *forward, const Aim *aim,
                 CanvasKind kind, Samples *samples, Error *error) {
  if (!store->framebuffer) glGenFramebuffers(1, &store->framebuffer);
  if (!store->queries[0]) glGenQueries(MAX_LAYERS, store->queries);
  Canvas canvas = {store, frame, aim, kind, *samples, layered_region(frame, aim)};
  if (!peel_all(&canvas, error)) return false;
  if (!store->count && kind != CANVAS_OVERVIEW) return true;
  if (frame->background.list && kind != CANVAS_TILE &&
      !forward_draw(frame, &frame->background, aim, forward, &store->background, error))
    return false;
  if (!store->count) return draw_behind(&canvas, 0, &store->behind[0], part_behind(&canvas, 0), error);
  if (!shade_all(&canvas, forward, error)) return false;
  *samples = canvas.samples;
  return true;
}

bool layers_draw_overview(LayerStore *store, const Frame *frame, const MaterialPass *forward, int longest_side,
                          Error *error) {
  if (!refraction_looks_aside(frame->refraction)) return true;
  Aim aim = aim_at_whole(&frame->painter.stage->viewpoint, longest_side);
  frame_aim(frame, &aim);
  return forward_draw(frame, &frame->batches, &aim, forward, &store->overview, error) &&
         layers_draw(store, frame, forward, &aim, CANVAS_OVERVIEW, &(Samples){.target = &store->overview}, error);
}

void layer_store_clear(LayerStore *store) {
  Target *const single[] = {store->shader_depths, store->shader_depths + 1, &store->radiance, &store->overview,
                            &store->background};
  for (size_t i = 0; i < G_N_ELEMENTS(single); i++) target_clear(single[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(store->depths); i++) target_clear(&store->depths[i]);
  for (size_t i = 0; i < G_N_ELEMENTS(store->behind); i++) target_clear(&store->behind[i]);
}
