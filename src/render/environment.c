#include "render/environment.h"

#include <string.h>

#include "image/color.h"
#include "render/map_binding.h"
#include "render/panorama_filter.h"

#define BRIGHTEST 1e12F

// The layers lie one under another in an atlas, so that they take one texture unit and may have any sizes.
typedef struct Prepared {
  GLuint atlas, backdrop;
  int width, height;
  float places[PANORAMA_LAYERS][4];
} Prepared;

static void prepared_free(void *item) {
  Prepared *prepared = item;
  glDeleteTextures(1, &prepared->atlas);
  glDeleteTextures(1, &prepared->backdrop);
  g_free(prepared);
}

// Lossy compression leaves slightly negative pixels, and a half-float sun can be infinite.
static Image *clean_radiance(const Image *map, bool decodes, Error *error) {
  Image *image = image_new(map->width, map->height, 3, PIXELS_F32, error);
  for (int y = 0; image && y < map->height; y++) {
    for (int x = 0; x < map->width; x++) {
      float rgba[4];
      image_get(map, x, y, rgba);
      for (int c = 0; c < 3; c++)
        rgba[c] = decodes          ? (float)srgb_decode(rgba[c])
                  : isinf(rgba[c]) ? 65504
                  : rgba[c] > 0    ? MIN(rgba[c], BRIGHTEST)
                                   : 0;
      image_set(image, x, y, rgba);
    }
  }
  return image;
}

static GLuint upload(const Image *image) {
  GLuint texture = 0;
  glGenTextures(1, &texture);
  glBindTexture(GL_TEXTURE_2D, texture);
  glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, image->width, image->height, 0, GL_RGB, GL_FLOAT, image->pixels);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return texture;
}

// With a border of its neighbours on the sphere, so that filtering crosses the seam and the poles.
static void place_layer(Image *atlas, const Image *layer, int top) {
  for (int y = -1; y <= layer->height; y++) {
    int row = CLAMP(y, 0, layer->height - 1), turn = row == y ? layer->width : layer->width / 2;
    for (int x = -1; x <= layer->width; x++)
      memcpy(image_at(atlas, x + 1, top + y + 1), image_at(layer, (x + turn) % layer->width, row),
             image_pixel_bytes(atlas));
  }
}

static Prepared *prepare(const Image *map, bool decodes, Error *error) {
  g_autoptr(Image) radiance = clean_radiance(map, decodes, error);
  g_auto(PanoramaLayers) layers = {0};
  if (!radiance || !panorama_filter(radiance, &layers, error)) return NULL;
  Prepared prepared = {.width = layers.images[0]->width + 2};
  for (int i = 0; i < PANORAMA_LAYERS; i++) {
    const Image *layer = layers.images[i];
    memcpy(prepared.places[i], (float[]){1, (float)prepared.height + 1, (float)layer->width, (float)layer->height},
           sizeof(float[4]));
    prepared.height += layer->height + 2;
  }
  g_autoptr(Image) atlas = image_new(prepared.width, prepared.height, 3, PIXELS_F32, error);
  if (!atlas) return NULL;
  for (int i = 0; i < PANORAMA_LAYERS; i++) place_layer(atlas, layers.images[i], (int)prepared.places[i][1] - 1);
  prepared.backdrop = upload(radiance);
  prepared.atlas = upload(atlas);
  return g_memdup2(&prepared, sizeof prepared);
}

static bool decodes_map(const Frame *frame) {
  return frame->scene->environment->map->format != PIXELS_F32 && frame->settings->encoding != ENCODING_NONE;
}

static Prepared *find_prepared(const Frame *frame) {
  return copies_find(frame->renderer->copies, frame->scene->environment->map, decodes_map(frame));
}

static bool bind_map(Frame *frame, Error *error) {
  const Environment *environment = frame->scene->environment;
  FrameBlock *block = &frame->block;
  glActiveTexture(GL_TEXTURE0 + UNIT_ENVIRONMENT);
  Prepared *prepared = find_prepared(frame);
  if (!prepared) {
    prepared = image_fits_driver(frame, environment->map, error)
                   ? prepare(environment->map, decodes_map(frame), error)
                   : NULL;
    if (!prepared) return error_at(error, environment->thing.file, environment->thing.line);
    copies_add(frame->renderer->copies, environment->map, decodes_map(frame), prepared, prepared_free);
  }
  glBindTexture(GL_TEXTURE_2D, prepared->atlas);
  memcpy(block->environment_layers, prepared->places, sizeof block->environment_layers);
  if (environment->irradiance == IRRADIANCE_SH)
    memcpy(block->environment_layers[LAYER_EXACT_IRRADIANCE], prepared->places[LAYER_SH_IRRADIANCE],
           sizeof(float[4]));
  block->atlas_texel[0] = 1.0F / (float)prepared->width;
  block->atlas_texel[1] = 1.0F / (float)prepared->height;
  return true;
}

bool environment_bind(Frame *frame, bool needed, Error *error) {
  const Environment *environment = frame->scene->environment;
  FrameBlock *block = &frame->block;
  bool exists = needed && environment->exists;
  define_flag(frame->defines, "ENVIRONMENT", exists);
  define_flag(frame->defines, "ENVIRONMENT_MAPPED", exists && environment->map);
  v3_store(v3_scale(environment->color, environment->intensity), block->environment_color);
  block->backdrop_blur = (float)environment->blur;
  block->environment_turn[0] = (float)cos(radians(environment->rotation));
  block->environment_turn[1] = (float)sin(radians(environment->rotation));
  return !exists || !environment->map || bind_map(frame, error);
}

static bool shows_background(const Frame *frame) {
  return frame->purpose != PURPOSE_SURVEY && frame->settings->view == VIEW_COLOR && !frame->settings->transparent;
}

Vec3 environment_background(const Frame *frame) {
  const Environment *environment = frame->scene->environment;
  if (!shows_background(frame)) return v3_all(0);
  bool plain_surround = environment->exists && environment->backdrop && !environment->map &&
                        !thing_has(&frame->settings->thing, SETTINGS_BACKGROUND);
  return plain_surround ? v3_scale(environment->color, environment->intensity) : frame->settings->background;
}

static void set_rays(const Frame *frame, Tile tile, GLuint program) {
  const Viewpoint *view = &frame->viewpoint;
  double half_pixel = view->orthographic ? 0 : view->half_height / view->height;
  Vec3 middle = v3((2 * tile.x + tile.width - view->width) * half_pixel,
                   (view->height - 2 * tile.y - tile.height) * half_pixel, -1);
  float columns[3][3];
  v3_store(v3_scale(view->frame.axis[0], tile.width * half_pixel), columns[0]);
  v3_store(v3_scale(view->frame.axis[1], -tile.height * half_pixel), columns[1]);
  v3_store(affine_vector(&view->frame, middle), columns[2]);
  glUniformMatrix3fv(glGetUniformLocation(program, "direction_from_screen"), 1, GL_FALSE, &columns[0][0]);
}

bool environment_draw_backdrop(const Frame *frame, Tile tile, Error *error) {
  const Environment *environment = frame->scene->environment;
  if (!shows_background(frame) || !environment->map || !environment->backdrop) return true;
  g_autoptr(GString) defines = g_string_new("");
  define_flag(defines, "ENVIRONMENT_MAPPED", true);
  define_flag(defines, "BLURRED", environment->blur > 0);
  GLuint program = frame_use_screen_program(frame, "backdrop.frag", defines->str, error);
  if (!program) return false;
  glActiveTexture(GL_TEXTURE0 + UNIT_SOURCE);
  glBindTexture(GL_TEXTURE_2D, find_prepared(frame)->backdrop);
  set_rays(frame, tile, program);
  frame_draw_screen(frame);
  return true;
}
