#include "raster/forward.h"

bool frame_has_wires(const Frame *frame) {
  const Settings *settings = frame->painter.stage->settings;
  return settings->wireframe && frame->shows_light && settings->view == VIEW_COLOR;
}

bool forward_draw(const Frame *frame, const Batches *batches, const Aim *aim, const MaterialPass *pass,
                  Target *target, Error *error) {
  TargetShape shape = aim_target_shape(aim);
  shape.colors = MAX(target->shape.colors, 1);
  if (!target_begin(target, shape, error)) return false;
  glClearColor(0, 0, 0, 0);
  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glPolygonOffset(1, 2);  // pushes the surfaces back a little, so that the lines on them win
  if (frame_has_wires(frame)) glEnable(GL_POLYGON_OFFSET_FILL);
  bool drawn = batches_draw(&frame->painter, batches, BATCHES_OPAQUE, pass, error);
  glDisable(GL_POLYGON_OFFSET_FILL);
  glDisable(GL_DEPTH_TEST);
  return drawn;
}

bool forward_draw_wires(const Frame *frame, Error *error) {
  if (!frame_has_wires(frame)) return true;
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  MaterialPass wires = {.vertex = "forward.vert", .fragment = "wire.frag", .use = USE_OUTLINE, .inputs = &inputs};
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  bool drawn = batches_draw(&frame->painter, &frame->batches, BATCHES_ALL, &wires, error);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  glDisable(GL_DEPTH_TEST);
  return drawn;
}
