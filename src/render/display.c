#include "render/display.h"

static const DisplaySteps plain_mean = {"unchanged", "unchanged"};

static void define_steps(GString *defines, const Settings *settings, DisplaySteps steps) {
  bool maps = g_str_equal(steps.each_sample, "tonemapped"), encodes = g_str_equal(steps.the_mean, "encoded");
  define_name(defines, "EACH_SAMPLE", "", steps.each_sample);
  define_name(defines, "THE_MEAN", "", steps.the_mean);
  define_name(defines, "TONEMAP", "tonemap_", tonemap_names[maps ? settings->tonemap : TONEMAP_NONE]);
  define_name(defines, "ENCODING", "encoding_",
              !encodes || settings->encoding == ENCODING_NONE ? "none"
              : settings->encoding > 0                        ? "gamma"
                                                              : "srgb");
  define_flag(defines, "TRANSPARENT", settings->transparent);
  define_flag(defines, "DITHER", encodes && settings->dither);
}

bool display_run(const Frame *frame, const Target *source, DisplaySteps steps, float weight, Error *error) {
  const Settings *settings = frame->settings;
  g_autoptr(GString) defines = g_string_new("");
  define_steps(defines, settings, steps);
  define_number(defines, "SAMPLES", source->shape.samples);
  GLuint program = frame_use_screen_program(frame, "display.frag", defines->str, error);
  if (!program) return false;
  glUniform1f(glGetUniformLocation(program, "exposure_factor"), (float)exp2(settings->exposure));
  glUniform1f(glGetUniformLocation(program, "inverse_gamma"),
              settings->encoding > 0 ? (float)(1 / settings->encoding) : 1);
  glUniform1f(glGetUniformLocation(program, "weight"), weight);
  glUniform2iv(glGetUniformLocation(program, "tile_corner"), 1, frame->block.corner);
  target_bind_texture(source, UNIT_SOURCE);
  frame_draw_screen(frame);
  return true;
}

static bool begin_like_radiance(const Frame *frame, Target *target, GLenum format, Error *error) {
  TargetShape shape = frame->renderer->radiance.shape;
  return target_begin(target, (TargetShape){shape.width, shape.height, 1, format, false}, error);
}

static bool add_to(const Frame *frame, Target *sum, DisplaySteps steps, int pass, int passes, Error *error) {
  if (!begin_like_radiance(frame, sum, GL_RGBA32F, error)) return false;
  if (pass > 0) glEnable(GL_BLEND);
  glBlendFunc(GL_ONE, GL_ONE);
  bool added = display_run(frame, &frame->renderer->radiance, steps, 1.0F / (float)passes, error);
  glDisable(GL_BLEND);
  return added;
}

bool display_accumulate(const Frame *frame, const Picture *picture, int pass, int passes, Error *error) {
  Renderer *renderer = frame->renderer;
  return (!picture->linear || add_to(frame, &renderer->linear, plain_mean, pass, passes, error)) &&
         (!picture->display ||
          add_to(frame, &renderer->display_sum, (DisplaySteps){"tonemapped", "unchanged"}, pass, passes, error));
}

bool display_read(const Frame *frame, Tile tile, Picture *picture, bool accumulated, Error *error) {
  Renderer *renderer = frame->renderer;
  if (picture->display) {
    DisplaySteps steps = {accumulated ? "unchanged" : "tonemapped", "encoded"};
    if (!begin_like_radiance(frame, &renderer->display, GL_RGBA8, error) ||
        !display_run(frame, accumulated ? &renderer->display_sum : &renderer->radiance, steps, 1, error))
      return false;
    target_read(&renderer->display, picture->display, tile.x, tile.y);
  }
  if (!picture->linear) return true;
  bool multisampled = renderer->radiance.shape.samples > 1;
  if (multisampled && !add_to(frame, &renderer->linear, plain_mean, 0, 1, error)) return false;
  target_read(accumulated || multisampled ? &renderer->linear : &renderer->radiance, picture->linear, tile.x,
              tile.y);
  return true;
}
