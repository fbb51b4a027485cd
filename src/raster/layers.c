#include "raster/layers.h"

#include "gpu/texture.h"
#include "raster/forward.h"

// From the framebuffer that is being read.
static void copy_behind(GLuint *behind, const Frame *frame, Tile tile) {
  bool blurs = frame->refraction == REFRACTION_BLURRED;
  if (!*behind) *behind = gpu_float_texture(1, 1, 4, NULL, GL_LINEAR);
  glBindTexture(GL_TEXTURE_2D, *behind);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, blurs ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
  glCopyTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 0, 0, tile.width, tile.height, 0);
  if (blurs) glGenerateMipmap(GL_TEXTURE_2D);
}

static void draw_onto(const LayerStore *store, const LayerCanvas *canvas, GLuint depth) {
  glBindFramebuffer(GL_FRAMEBUFFER, store->framebuffer);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, canvas->color, 0);
  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, depth, 0);
}

// Makes the framebuffer the one that glass refracts: the canvas, or the background with the canvas's layers in it.
static bool show_behind(LayerStore *store, const Frame *frame, const LayerCanvas *canvas, Error *error) {
  if (!frame->background.list) {
    draw_onto(store, canvas, 0);
    return true;
  }
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  shader_inputs_add(&inputs, "picture_so_far", GL_TEXTURE_2D, canvas->color, 0);
  shader_inputs_add(&inputs, "first_layer_depths", GL_TEXTURE_2D, store->depths[0].depth, 0);
  if (!device_use_screen_program(frame->painter.device, "copy_layers.frag", &inputs, error)) return false;
  glBindFramebuffer(GL_FRAMEBUFFER, store->background.framebuffer);
  glDepthFunc(GL_ALWAYS);
  device_draw_screen(frame->painter.device);
  return true;
}

static bool add_behind(ShaderInputs *inputs, LayerStore *store, const Frame *frame, const LayerCanvas *canvas,
                       int layer, Error *error) {
  GLuint *behind = &store->behind[canvas->kind == CANVAS_PICTURE ? 0 : layer];
  if (canvas->kind == CANVAS_TILE) {
    behind = &store->behind[MIN(layer, MAX(store->overview_layers - 1, 0))];  // it may have missed a small one
  } else {
    if (!show_behind(store, frame, canvas, error)) return false;
    copy_behind(behind, frame, canvas->aim->tile);
  }
  define_flag(inputs->defines, "REFRACTION_BLURS", frame->refraction == REFRACTION_BLURRED);
  shader_inputs_add(inputs, "behind_glass", GL_TEXTURE_2D, *behind, 0);
  return true;
}

// The shaders discard what is not behind the last layer, or not before the opaque surfaces.
static void add_bounds(ShaderInputs *inputs, const LayerStore *store, const LayerCanvas *canvas, int layer) {
  define_name(inputs->defines, "PEELS", "", layer > 0 ? "2" : "1");
  shader_inputs_add(inputs, "opaque_depths", GL_TEXTURE_2D, canvas->opaque_depth, 0);
  if (layer > 0) shader_inputs_add(inputs, "nearer_depths", GL_TEXTURE_2D, store->depths[layer - 1].depth, 0);
}

static bool peel(LayerStore *store, const Frame *frame, const LayerCanvas *canvas, int layer, bool *found,
                 Error *error) {
  TargetShape shape = aim_target_shape(canvas->aim);
  shape.colors = 0;
  if (!target_begin(&store->depths[layer], shape, error)) return false;
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  add_bounds(&inputs, store, canvas, layer);
  MaterialPass pass = {.vertex = "forward.vert", .fragment = "peel.frag", .use = USE_OUTLINE, .inputs = &inputs};
  GLuint any = 0;
  glClear(GL_DEPTH_BUFFER_BIT);
  glBeginQuery(GL_ANY_SAMPLES_PASSED, store->query);
  bool drawn = batches_draw(&frame->painter, &frame->batches, BATCHES_LAYERED, &pass, error);
  glEndQuery(GL_ANY_SAMPLES_PASSED);
  glGetQueryObjectuiv(store->query, GL_QUERY_RESULT, &any);
  *found = any;
  return drawn;
}

static bool shade(LayerStore *store, const Frame *frame, const MaterialPass *forward, const LayerCanvas *canvas,
                  int layer, Error *error) {
  g_auto(ShaderInputs) inputs = shader_inputs_from(forward->inputs);
  MaterialPass pass = *forward;
  pass.inputs = &inputs;
  if (layer == MOST_LAYERS) add_bounds(&inputs, store, canvas, layer);
  if (frame->refraction && !add_behind(&inputs, store, frame, canvas, layer, error)) return false;
  draw_onto(store, canvas, layer < MOST_LAYERS ? store->depths[layer].depth : 0);
  glDepthFunc(GL_EQUAL);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  bool drawn = batches_draw(&frame->painter, &frame->batches, BATCHES_LAYERED, &pass, error);
  glDisable(GL_BLEND);
  return drawn;
}

bool layers_draw(LayerStore *store, const Frame *frame, const MaterialPass *forward, const LayerCanvas *canvas,
                 Error *error) {
  if (!store->framebuffer) glGenFramebuffers(1, &store->framebuffer);
  if (!store->query) glGenQueries(1, &store->query);
  bool has_background = frame->background.list && canvas->kind != CANVAS_TILE;
  bool drawn =
      !has_background || forward_draw(frame, &frame->background, canvas->aim, forward, &store->background, error);
  bool found = true;
  int layers = 0;
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LESS);
  for (; drawn && found && layers < MOST_LAYERS; layers += found)
    drawn = peel(store, frame, canvas, layers, &found, error);
  RenderStats *stats = &frame->painter.device->stats;
  stats->layers = MAX(stats->layers, layers);
  if (found) layers++;  // all that are left make one more
  if (canvas->kind == CANVAS_OVERVIEW) store->overview_layers = layers;
  glDepthMask(GL_FALSE);
  for (int layer = layers - 1; drawn && layer >= 0; layer--)
    drawn = shade(store, frame, forward, canvas, layer, error);
  glDepthMask(GL_TRUE);
  glDisable(GL_DEPTH_TEST);
  draw_onto(store, canvas, canvas->opaque_depth);
  return drawn;
}

bool layers_draw_overview(LayerStore *store, const Frame *frame, const MaterialPass *forward, Error *error) {
  if (!frame->refraction) return true;
  Aim aim = aim_at_whole(&frame->painter.stage->viewpoint, frame_tile_side(frame), 1);
  frame_aim(frame, &aim);
  if (!forward_draw(frame, &frame->batches, &aim, forward, &store->overview, error)) return false;
  LayerCanvas canvas = {.kind = CANVAS_OVERVIEW,
                        .aim = &aim,
                        .color = store->overview.colors[0],
                        .opaque_depth = store->overview.depth};
  if (!layers_draw(store, frame, forward, &canvas, error)) return false;
  if (!store->overview_layers) copy_behind(&store->behind[0], frame, aim.tile);
  return true;
}
