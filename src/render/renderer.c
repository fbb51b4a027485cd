#include "render/renderer.h"

#include <string.h>

#include "formulas/albedo_tables.h"
#include "render/display.h"
#include "render/forward.h"
#include "render/overlay.h"
#include "render/readable.h"
#include "render/redraw.h"

const char *const pass_names[PASS_COUNT] = {"prepare", "shadows", "forward", "display"};

static GLuint split_sum_texture(void) {
  static float table[ALBEDO_TABLE_COUNT][32][32][4];
  for (int t = 0; t < ALBEDO_TABLE_COUNT; t++)
    for (int i = 0; i < 32 * 32 * 4; i++)
      table[t][i / 128][i / 4 % 32][i % 4] = albedo_table(t)[(i / 128 + i % 4 / 2) * 33 + i / 4 % 32 + i % 2];
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glActiveTexture(GL_TEXTURE0 + UNIT_SPLIT_SUM);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 32, ALBEDO_TABLE_COUNT * 32, 0, GL_RGBA, GL_FLOAT, table);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glActiveTexture(GL_TEXTURE0);
  return texture;
}

Renderer *renderer_open(int device, Error *error) {
  GpuContext *context = gpu_open(device, error);
  if (!context) return NULL;
  Renderer *renderer = g_new0(Renderer, 1);
  renderer->context = context;
  renderer->programs = programs_for_blocks(context->limits.block_bytes);
  renderer->copies = copies_new();
  renderer->split_sum = split_sum_texture();
  glGenVertexArrays(1, &renderer->empty_vertex_array);
  glGenSamplers(MAP_ROLE_COUNT, renderer->map_samplers);
  return renderer;
}

void renderer_close(Renderer *renderer) {
  if (!renderer) return;
  // Closing the context frees what is only GL's.
  g_hash_table_unref(renderer->copies);
  programs_free(renderer->programs);
  layout_clear(&renderer->layout);
  shadows_clear(&renderer->shadows);
  g_free(renderer->held.looks);
  gpu_close(renderer->context);
  g_free(renderer);
}

const GpuContext *renderer_context(const Renderer *renderer) { return renderer->context; }

int renderer_lights_per_block(const Renderer *renderer) {
  return renderer->context->limits.block_bytes / (int)sizeof(LightRow);
}

int renderer_count_gl_objects(const Renderer *renderer) {
  enum { NAMES_TO_TRY = 1 << 16 };
  int count = 0;
  for (GLuint name = 1; name < NAMES_TO_TRY; name++)
    count += glIsTexture(name) + glIsBuffer(name) + glIsProgram(name) + glIsShader(name) + glIsFramebuffer(name) +
             glIsVertexArray(name) + glIsSampler(name);
  return count;
}

bool renderer_poll_shaders(Renderer *renderer) {
  bool changed = programs_poll(renderer->programs);
  if (changed) redraw_forget(renderer);
  return changed;
}

// Pass k of n × n looks through its own cell of the pixel, and through a row and a column that no other pass uses.
static void sample_place(int pass, int passes, double place[2]) {
  int n = (int)sqrt(passes), column = pass % n, row = pass / n;
  place[0] = (column + (row + 0.5) / n) / n;
  place[1] = (row + (n - column - 0.5) / n) / n;
}

// Four samples are the driver's multisampling. More are whole passes, which smooth the shading too.
static bool draw_tile(Frame *frame, Tile tile, Picture *picture, Error *error) {
  int samples = frame_samples(frame), passes = samples > 4 ? samples : 1;
  for (int pass = 0; pass < passes; pass++) {
    double place[2];
    sample_place(pass, passes, place);
    frame_aim(frame, tile, place, pass);
    if (!forward_draw(frame, tile, samples / passes, error)) return false;
    frame_lap(frame, PASS_FORWARD);
    if (passes > 1 && !display_accumulate(frame, picture, pass, passes, error)) return false;
  }
  bool shown = display_read(frame, tile, picture, passes > 1, error);
  frame_lap(frame, PASS_DISPLAY);
  return shown;
}

static bool draw_tiles(Frame *frame, Picture *picture, Error *error) {
  int side = frame->renderer->context->limits.tile_side, width = frame->viewpoint.width,
      height = frame->viewpoint.height;
  for (int y = 0; y < height; y += side)
    for (int x = 0; x < width; x += side)
      if (!draw_tile(frame, (Tile){x, y, MIN(side, width), MIN(side, height)}, picture, error)) return false;
  return gpu_check(frame->renderer->context, error);
}

// A data view is read with its mask in alpha, and made readable afterwards.
static Picture *blank_picture(const RenderRequest *request, const Settings *settings, bool is_light, Error *error) {
  g_autoptr(Picture) picture = picture_new(NULL, NULL);
  int channels = settings->transparent || !is_light ? 4 : 3;
  if (request->wants_linear || !is_light) {
    picture->linear = image_new(settings->size[0], settings->size[1], channels, PIXELS_F32, error);
    if (!picture->linear) return NULL;
  }
  if (request->wants_display && is_light) {
    picture->display = image_new(settings->size[0], settings->size[1], channels, PIXELS_U8, error);
    if (!picture->display) return NULL;
  }
  return g_steal_pointer(&picture);
}

static Picture *draw_side(Renderer *renderer, const RenderRequest *request, const Settings *settings,
                          Error *error) {
  View view = (View)settings->view;
  g_autoptr(Picture) picture = blank_picture(request, settings, view_is_light(view), error);
  g_auto(Frame) frame = {renderer, request->scene, settings, PURPOSE_PICTURE, .stats = request->stats};
  if (!picture || !frame_begin(&frame, error) || !draw_tiles(&frame, picture, error)) return NULL;
  if (!view_is_light(view) && !readable_finish(picture, view, request->wants_display, error)) return NULL;
  return g_steal_pointer(&picture);
}

static void copy_columns(Image *image, const Image *other, int first, int end) {
  for (int y = 0; y < image->height; y++) {
    if (image->channels == other->channels) {
      memcpy(image_at(image, first, y), image_at(other, first, y),
             (size_t)(end - first) * image_pixel_bytes(image));
      continue;
    }
    for (int x = first; x < end; x++) {
      float rgba[4];
      image_get(other, x, y, rgba);
      image_set(image, x, y, rgba);
    }
  }
}

// `left` ends up with both sides, in whichever image has more channels.
static void join_at(Image **left, Image **right, int column) {
  Image *a = *left, *b = *right;
  if (!a || !b) return;
  if (a->channels >= b->channels) {
    copy_columns(a, b, column, a->width);
    return;
  }
  copy_columns(b, a, 0, column);
  *left = b;
  *right = a;
}

Picture *renderer_draw(Renderer *renderer, const RenderRequest *request, Error *error) {
  const Settings *settings = request->settings;
  if (request->stats) *request->stats = (RenderStats){0};
  g_autoptr(Picture) picture = draw_side(renderer, request, settings, error);
  g_autoptr(Settings) compared = settings_compared(settings);
  if (!picture) return NULL;
  if (compared) {
    g_autoptr(Picture) right = draw_side(renderer, request, compared, error);
    if (!right) return NULL;
    join_at(&picture->linear, &right->linear, settings_wipe_column(settings));
    join_at(&picture->display, &right->display, settings_wipe_column(settings));
  }
  if (picture->display && !overlay_paint(picture->display, request, &renderer->layout, error)) return NULL;
  return g_steal_pointer(&picture);
}

Image *renderer_survey(Renderer *renderer, const Scene *scene, const Settings *settings, double nudge,
                       Error *error) {
  g_autoptr(Picture) picture = blank_picture(&(RenderRequest){0}, settings, false, error);
  g_auto(Frame) frame = {renderer, scene, settings, PURPOSE_SURVEY, .nudge = nudge};
  return picture && frame_begin(&frame, error) && draw_tiles(&frame, picture, error) ? resource_ref(picture->linear)
                                                                                     : NULL;
}
