#include "picture/develop.h"

#include "base/parallel.h"
#include "formulas/tonemap.h"
#include "picture/bloom.h"
#include "picture/encoding.h"
#include "picture/readable.h"
#include "stage/exposure.h"

enum { PIXELS_PER_RANGE = 1 << 16 };

Wanted develop_needs(const Settings *settings, PictureParts parts) {
  bool tones = parts.display && view_is_light((View)settings->view) && settings->bloom == 0;
  return (Wanted){.linear = parts.linear || !tones, .toned = tones};
}

typedef struct Darkroom {
  const Settings *settings;
  const Rendering *rendering;
  const Image *source;  // its toned image, if it has one; else its linear one, after bloom
  Affine exposure;
  const CodeTable *codes;
  Image *display;
} Darkroom;

// Bloom spreads light and no matter: objects keep their outlines, and a glow covers the background as far as it is
// bright.
static void cover_glow(const Darkroom *room, float *pixels, int y) {
  const float *unspread = image_at(room->rendering->linear, 0, y);
  for (size_t i = 0; i < 4 * (size_t)room->source->width; i += 4) {
    float light = (float)v3_largest(affine_vector(&room->exposure, v3_from_floats(pixels + i)));
    pixels[i + 3] = CLAMP(light, unspread[i + 3], 1);
  }
}

static void make_straight(float *pixels, int count) {
  for (float *pixel = pixels; pixel < pixels + 4 * (size_t)count; pixel += 4)
    for (int c = 0; c < 3; c++) pixel[c] /= MAX(pixel[3], 1e-10F);
}

static void tone(const Darkroom *room, float *pixels, int count, int channels) {
  for (float *pixel = pixels; pixel < pixels + (size_t)count * (size_t)channels; pixel += channels)
    v3_store(affine_vector(&room->exposure, v3_from_floats(pixel)), pixel);
  formula_tonemap((Tonemap)room->settings->tonemap, pixels, (size_t)count, channels);
}

static void develop_rows(void *user, int first, int end) {
  const Darkroom *room = user;
  const Image *source = room->source;
  bool is_toned = room->rendering->toned != NULL, changes = source->channels == 4 || !is_toned;
  g_autofree float *changed = changes ? g_malloc(image_row_bytes(source)) : NULL;
  for (int y = first; y < end; y++) {
    if (changes) memcpy(changed, image_at(source, 0, y), image_row_bytes(source));
    if (source->channels == 4 && room->settings->bloom > 0) cover_glow(room, changed, y);
    if (source->channels == 4) make_straight(changed, source->width);
    if (!is_toned) tone(room, changed, source->width, source->channels);
    encode_row(room->codes, changes ? changed : image_at(source, 0, y), room->settings->dither, y, room->display);
  }
}

static Image *display_of(const Rendering *rendering, const Settings *settings, Error *error) {
  g_autoptr(Image) source = rendering->toned      ? resource_ref(rendering->toned)
                            : settings->bloom > 0 ? bloom_spread(rendering->linear, settings->bloom, error)
                                                  : resource_ref(rendering->linear);
  Image *display =
      source ? image_new_unset(source->width, source->height, source->channels, PIXELS_U8, error) : NULL;
  if (!display) return NULL;
  Darkroom room = {.settings = settings,
                   .source = source,
                   .rendering = rendering,
                   .exposure = exposure_matrix(settings),
                   .codes = code_table(settings),
                   .display = display};
  parallel_ranges(source->height, PIXELS_PER_RANGE / source->width, develop_rows, &room);
  return display;
}

Picture *develop(const Rendering *rendering, const Settings *settings, PictureParts parts, Error *error) {
  if (!view_is_light((View)settings->view))
    return readable_picture(rendering->linear, (View)settings->view, parts.display, error);
  g_autoptr(Picture) picture = picture_new(parts.linear ? resource_ref(rendering->linear) : NULL, NULL);
  if (parts.display && !(picture->display = display_of(rendering, settings, error))) return NULL;
  return g_steal_pointer(&picture);
}

DevelopedColor develop_color(Vec3 linear, const Settings *settings) {
  Affine exposure = exposure_matrix(settings);
  DevelopedColor color = {.exposed = affine_vector(&exposure, linear)};
  float toned[3];
  v3_store(color.exposed, toned);
  formula_tonemap((Tonemap)settings->tonemap, toned, 1, 3);
  color.toned = v3_from_floats(toned);
  for (int c = 0; c < 3; c++) color.encoded.at[c] = encode_value(settings, toned[c]);
  return color;
}
