#include "raster/prepass.h"

bool prepass_update(Prepass *prepass, const Painter *painter, const Visible *visible, PrepassRequest request,
                    GpuBuffer *frame_block, Error *error) {
  const Stage *stage = painter->stage;
  prepass->aim = aim_at_whole(&stage->viewpoint, painter->device->limits.tile_side, request.least_scale);
  aim_upload(frame_block, stage, visible, &prepass->aim);
  if (prepass->key == stage->keys.visibility) return true;
  prepass->key = 0;
  BatchRequest objects = {.items = visible->items, .origin = stage->viewpoint.frame.origin, .layers = true};
  g_auto(Batches) batches = batches_build(painter, &objects, &prepass->instances);
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  define_flag(inputs.defines, "SMOOTH_NORMALS", request.smooth);
  MaterialPass pass = {
      .vertex = "forward.vert", .fragment = "screen_space/surfaces.frag", .use = USE_OUTLINE, .inputs = &inputs};
  if (!target_begin(&prepass->target, aim_target_shape(&prepass->aim), error)) return false;
  glClearBufferfv(GL_COLOR, 0, (float[4]){0});
  glClear(GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  bool drawn = batches_draw(painter, &batches, BATCHES_OPAQUE, &pass, error);
  glDisable(GL_DEPTH_TEST);
  if (drawn) prepass->key = stage->keys.visibility;
  return drawn;
}

const Program *prepass_use_program(const Prepass *prepass, const Painter *painter, const char *fragment,
                                   const ShaderInputs *inputs, Error *error) {
  g_auto(ShaderInputs) all = shader_inputs_from(inputs);
  define_flag(all.defines, "ORTHOGRAPHIC", painter->stage->viewpoint.orthographic);
  shader_inputs_add(&all, "nearest_surfaces", GL_TEXTURE_2D, prepass->target.colors[0], 0);
  return device_use_screen_program(painter->device, fragment, &all, error);
}
