#include "raster/occlusion.h"

#include "base/hash.h"

static bool draw_surfaces(OcclusionStore *store, const Painter *painter, const Visible *visible, const Aim *aim,
                          Error *error) {
  BatchRequest request = {
      .items = visible->items, .origin = painter->stage->viewpoint.frame.origin, .layers = true};
  g_auto(Batches) batches = batches_build(painter, &request, &store->instances);
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  MaterialPass pass = {
      .vertex = "forward.vert", .fragment = "occlusion/surfaces.frag", .use = USE_OUTLINE, .inputs = &inputs};
  if (!target_begin(&store->surfaces, aim_target_shape(aim), error)) return false;
  glClearBufferfv(GL_COLOR, 0, (float[4]){0});
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  bool drawn = batches_draw(painter, &batches, BATCHES_OPAQUE, &pass, error);
  glDisable(GL_DEPTH_TEST);
  return drawn;
}

static bool filter(OcclusionStore *store, const Painter *painter, const Aim *aim, const char *fragment,
                   Target *into, Error *error) {
  const Stage *stage = painter->stage;
  TargetShape shape = {.width = aim->tile.width, .height = aim->tile.height, .samples = 1, .colors = 1};
  if (!target_begin(into, shape, error)) return false;
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  define_flag(inputs.defines, "ORTHOGRAPHIC", stage->viewpoint.orthographic);
  shader_inputs_add(&inputs, "nearest_surfaces", GL_TEXTURE_2D, store->surfaces.colors[0], 0);
  shader_inputs_add(&inputs, "noisy_occlusion", GL_TEXTURE_2D, store->noisy.colors[0], 0);
  const Program *program = device_use_screen_program(painter->device, fragment, &inputs, error);
  if (!program) return false;
  const Viewpoint *view = &stage->viewpoint;
  // From a pixel to X and Y in the camera's space.
  const float plane[] = {(float)(2 * view->half_width / view->width * aim->scale),
                         (float)(-2 * view->half_height / view->height * aim->scale),
                         (float)(view->shift[0] - view->half_width), (float)(view->shift[1] + view->half_height)};
  glUniform4fv(program_uniform(program, "plane_from_pixel"), 1, plane);
  glUniform1f(program_uniform(program, "occlusion_reach"), (float)stage->settings->ambient_occlusion);
  device_draw_screen(painter->device);
  return true;
}

bool occlusion_update(OcclusionStore *store, const Painter *painter, const Visible *visible, GpuBuffer *frame_block,
                      ShaderInputs *inputs, Error *error) {
  const Stage *stage = painter->stage;
  uint64_t key = hash_bytes(stage->keys.visibility, &stage->settings->ambient_occlusion, sizeof(double));
  if (key != store->key) {
    Aim aim = aim_at_whole(&stage->viewpoint, painter->device->limits.tile_side);
    aim_upload(frame_block, stage, visible, &aim);
    store->key = 0;
    if (!draw_surfaces(store, painter, visible, &aim, error) ||
        !filter(store, painter, &aim, "occlusion/search.frag", &store->noisy, error) ||
        !filter(store, painter, &aim, "occlusion/blur.frag", &store->smooth, error))
      return false;
    store->key = key;
  }
  shader_inputs_add(inputs, "screen_occlusion", GL_TEXTURE_2D, store->smooth.colors[0], 0);
  return true;
}
