#include "render/brdf.h"

#include "render/looks.h"

enum { PAIRS_PER_DRAW = 1024, FURNACE_SAMPLES = 8192 };

static void evaluate(const Frame *frame, BrdfSample *samples, size_t count) {
  float directions[PAIRS_PER_DRAW][2][4] = {0}, lobes[2][PAIRS_PER_DRAW][4];
  for (size_t i = 0; i < count; i++) {
    v3_store(v3_normalize(samples[i].to_light), directions[i][0]);
    v3_store(v3_normalize(samples[i].to_viewer), directions[i][1]);
  }
  buffer_fill(&frame->renderer->pairs, directions, sizeof directions, 0);
  buffer_bind_texture(&frame->renderer->pairs, GL_RGBA32F, UNIT_PAIRS);
  frame_draw_screen(frame);
  glReadPixels(0, 0, PAIRS_PER_DRAW, 2, GL_RGBA, GL_FLOAT, lobes);
  for (size_t i = 0; i < count; i++) {
    samples[i].diffuse = v3_from_floats(lobes[0][i]);
    samples[i].specular = v3_from_floats(lobes[1][i]);
  }
}

bool renderer_brdf(Renderer *renderer, const Scene *scene, const Material *material, BrdfSample *samples,
                   size_t count, Error *error) {
  g_auto(Frame) frame = {renderer,
                         scene,
                         scene->settings,
                         PURPOSE_PROBE,
                         .defines = g_string_new(""),
                         .block = {.time = (float)scene->time}};
  define_flag(frame.defines, "MULTISCATTER", scene->settings->multiscatter);
  frame_upload_block(&frame);
  Look look = look_alone(&frame, material);
  if (!look_bind(&frame, &look, &(LookUse){"screen.vert", "brdf.frag", "color"}, error) ||
      !target_begin(&renderer->probe, (TargetShape){PAIRS_PER_DRAW, 2, 1, GL_RGBA32F, false}, error))
    return false;
  for (size_t done = 0; done < count; done += PAIRS_PER_DRAW)
    evaluate(&frame, samples + done, MIN(count - done, PAIRS_PER_DRAW));
  return gpu_check(renderer->context, error);
}

// Directions spiral out from the mirror direction at angles that grow as the fourth power, which resolves a sharp
// highlight and a broad lobe alike.
bool renderer_furnace(Renderer *renderer, const Scene *scene, const Material *material, double n_dot_v,
                      Vec3 *albedo, Error *error) {
  g_autofree BrdfSample *samples = g_new(BrdfSample, FURNACE_SAMPLES);
  g_autofree double *solid_angles = g_new(double, FURNACE_SAMPLES);
  Vec3 viewer = v3(sqrt(1 - n_dot_v * n_dot_v), 0, n_dot_v);
  Affine about_mirror = affine_looking(v3_all(0), v3(viewer.x, 0, -viewer.z), v3(0, 1, 0));
  for (int i = 0; i < FURNACE_SAMPLES; i++) {
    double t = (i + 0.5) / FURNACE_SAMPLES, off = M_PI * pow(t, 4), around = i * 2.399963229728653;
    samples[i] = (BrdfSample){
        affine_vector(&about_mirror, v3(sin(off) * cos(around), sin(off) * sin(around), cos(off))), viewer};
    solid_angles[i] = 2 * M_PI * sin(off) * 4 * M_PI * pow(t, 3) / FURNACE_SAMPLES;
  }
  if (!renderer_brdf(renderer, scene, material, samples, FURNACE_SAMPLES, error)) return false;
  *albedo = v3_all(0);
  for (int i = 0; i < FURNACE_SAMPLES; i++)
    *albedo = v3_step(*albedo, v3_add(samples[i].diffuse, samples[i].specular), solid_angles[i]);
  return true;
}
