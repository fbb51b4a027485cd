#include "raster/forward.h"

bool frame_has_wires(const Frame *frame) {
  const Settings *settings = frame->painter.stage->settings;
  return settings->wireframe && frame->shows_light && settings->view == VIEW_COLOR;
}

static MaterialPass opaque_pass(const Frame *frame, MaterialPass pass) {
  pass.state = (DrawState){.depth_test = GL_LEQUAL, .recedes = frame_has_wires(frame)};
  return pass;
}

bool forward_draw(const Frame *frame, const Batches *batches, const Aim *aim, const MaterialPass *pass,
                  Target *target, Error *error) {
  TargetShape shape = aim_target_shape(aim);
  shape.colors = MAX(target->shape.colors, 1);
  if (!target_begin(target, shape, error)) return false;
  target_erase();
  MaterialPass opaque = opaque_pass(frame, *pass);
  return batches_draw(&frame->painter, batches, BATCHES_OPAQUE, &opaque, error);
}

void forward_warm_up(const Frame *frame, const Aim *aim, const EstimateKinds *kinds, guint batches) {
  g_auto(ShaderInputs) inputs = shader_inputs_from(&frame->surface_inputs);
  estimates_offer_blank(&frame->store->estimates, frame->painter.stage, kinds, &inputs);
  MaterialPass opaque = opaque_pass(frame, frame_forward_pass(frame, &inputs));
  TargetShape shape = aim_target_shape(aim);
  shape.width = shape.height = shape.colors = 1;
  Target target = {0};
  Error later;
  frame_aim(frame, aim);
  if (target_begin(&target, shape, &later)) batches_warm_up(&frame->painter, &frame->batches, batches, &opaque);
  target_clear(&target);
}

bool forward_draw_wires(const Frame *frame, Error *error) {
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  MaterialPass wires = {.vertex = "forward.vert",
                        .fragment = "wire.frag",
                        .state = {.depth_test = GL_LEQUAL, .draws_edges = true},
                        .use = USE_OUTLINE,
                        .inputs = &inputs};
  return batches_draw(&frame->painter, &frame->batches, BATCHES_ALL, &wires, error);
}
