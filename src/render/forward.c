#include "render/forward.h"

#include "render/environment.h"
#include "render/redraw.h"

BatchPass forward_pass(const Frame *frame) {
  const char *view = frame->purpose == PURPOSE_PICTURE ? view_names[frame->settings->view] : "survey";
  return (BatchPass){{"forward.vert", "forward.frag", view}, &frame->renderer->instances};
}

static bool draw_over(const Frame *frame, const BatchPass *pass, bool opaque_too, Error *error) {
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  bool drawn = (!opaque_too || batches_draw(frame, frame->batches, false, pass, error)) &&
               batches_draw(frame, frame->batches, true, pass, error);
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
  return drawn;
}

// The surfaces were pushed back a little, so the lines on them win.
static bool draw_wires(const Frame *frame, Error *error) {
  BatchPass pass = forward_pass(frame);
  pass.use.view = "wire";
  glPolygonMode(GL_FRONT_AND_BACK, GL_LINE);
  bool drawn = draw_over(frame, &pass, true, error);
  glPolygonMode(GL_FRONT_AND_BACK, GL_FILL);
  return drawn;
}

static void clear(const Frame *frame) {
  float background[4] = {[3] = frame_shows_light(frame) && !frame->settings->transparent ? 1 : 0};
  v3_store(environment_background(frame), background);
  glClearBufferfv(GL_COLOR, 0, background);
  glClear(GL_DEPTH_BUFFER_BIT);
}

static bool draw_scene(const Frame *frame, Tile tile, Error *error) {
  bool wired = frame->settings->wireframe && frame_shows_light(frame) && frame->settings->view == VIEW_COLOR;
  glEnable(GL_DEPTH_TEST);
  glDepthFunc(GL_LEQUAL);
  glPolygonOffset(1, 2);
  if (wired) glEnable(GL_POLYGON_OFFSET_FILL);
  BatchPass pass = forward_pass(frame);
  bool drawn = batches_draw(frame, frame->batches, false, &pass, error);
  glDisable(GL_POLYGON_OFFSET_FILL);
  drawn = drawn && environment_draw_backdrop(frame, tile, error) && draw_over(frame, &pass, false, error) &&
          (!wired || draw_wires(frame, error));
  glDisable(GL_DEPTH_TEST);
  return drawn;
}

bool forward_draw(Frame *frame, Tile tile, int samples, Error *error) {
  Tile part;
  bool in_part = redraw_suffices(frame, tile, samples, &part);
  TargetShape shape = {tile.width, tile.height, samples, GL_RGBA32F, true};
  bool drawn = target_begin(&frame->renderer->radiance, shape, error);
  if (in_part) {
    glScissor(part.x, part.y, part.width, part.height);
    glEnable(GL_SCISSOR_TEST);
  } else if (drawn) {
    clear(frame);
  }
  drawn = drawn && draw_scene(frame, tile, error);
  glDisable(GL_SCISSOR_TEST);
  if (!drawn) redraw_forget(frame->renderer);
  return drawn;
}
