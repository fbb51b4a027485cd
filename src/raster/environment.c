#include "raster/environment.h"

#include <string.h>

#include "formulas/panorama_filter.h"
#include "gpu/texture.h"
#include "image/panorama.h"
#include "image/panorama_sun.h"

// The second set is for `indirect`. It shares the mirror's slice, which keeps its suns. Its others are without
// them, and it has one more, for half the least roughness.
enum { SECOND_SET = ENVIRONMENT_ROUGHNESSES + 1, ALL_SLICES = PANORAMA_SLICES + SECOND_SET, SOFT_WIDTH = 512 };

// The slices lie one under another in an atlas, so that they take one texture unit and may have any sizes.
typedef struct Prepared {
  GLuint atlas, backdrop;
  int width, height;
  float places[ALL_SLICES][4];
  PanoramaSun suns[MAX_PANORAMA_SUNS];
  int sun_count;
} Prepared;

static void prepared_free(void *item) {
  Prepared *prepared = item;
  glDeleteTextures(1, &prepared->atlas);
  glDeleteTextures(1, &prepared->backdrop);
  g_free(prepared);
}

static GLuint upload(const Image *image) {
  GLuint texture = gpu_float_texture(image->width, image->height, 3, image->pixels, GL_LINEAR);
  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
  return texture;
}

// With a border of its neighbours on the sphere, so that filtering crosses the seam and the poles.
static void place_slice(Image *atlas, const Image *slice, int top) {
  for (int y = -1; y <= slice->height; y++) {
    int row = CLAMP(y, 0, slice->height - 1), turn = row == y ? slice->width : slice->width / 2;
    for (int x = -1; x <= slice->width; x++)
      memcpy(image_at(atlas, x + 1, top + y + 1), image_at(slice, (x + turn) % slice->width, row),
             image_pixel_bytes(atlas));
  }
}

// The first slice is the soft one. Where there is no sun, the others are left out.
static bool filter_without_suns(const Image *sharpest, Prepared *prepared, PanoramaSlices *slices, Error *error) {
  g_autoptr(Image) rest = panorama_resample(sharpest, sharpest->width, error);
  if (!rest) return false;
  prepared->sun_count = panorama_take_suns(rest, prepared->suns);
  if (prepared->sun_count && !panorama_filter(rest, ENVIRONMENT_ROUGHNESSES, slices, error)) return false;
  resource_unref(slices->images[0]);
  return (slices->images[0] = panorama_resample(rest, MIN(rest->width, SOFT_WIDTH), error)) != NULL;
}

static Prepared *prepare(const Image *radiance, bool parts_sun, Error *error) {
  g_auto(PanoramaSlices) slices = {0}, sunless = {0};
  Prepared prepared = {0};
  if (!panorama_filter(radiance, PANORAMA_SLICES, &slices, error) ||
      (parts_sun && !filter_without_suns(slices.images[0], &prepared, &sunless, error)))
    return NULL;
  const Image *images[ALL_SLICES] = {0};
  for (int i = 0; i < ALL_SLICES; i++) {
    if (i != PANORAMA_SLICES)
      images[i] = i < PANORAMA_SLICES ? slices.images[i] : sunless.images[i - PANORAMA_SLICES - 1];
    const Image *slice = images[i];
    memcpy(prepared.places[i],
           slice ? (float[]){1, (float)prepared.height + 1, (float)slice->width, (float)slice->height}
                 : prepared.places[MAX(i - PANORAMA_SLICES - 1, 0)],
           sizeof(float[4]));
    prepared.height += slice ? slice->height + 2 : 0;
  }
  prepared.width = slices.images[0]->width + 2;
  g_autoptr(Image) atlas = image_new(prepared.width, prepared.height, 3, PIXELS_F32, error);
  if (!atlas) return NULL;
  for (int i = 0; i < ALL_SLICES; i++)
    if (images[i]) place_slice(atlas, images[i], (int)prepared.places[i][1] - 1);
  prepared.backdrop = upload(radiance);
  prepared.atlas = upload(atlas);
  return g_memdup2(&prepared, sizeof prepared);
}

static const Prepared *find_prepared(Device *device, const Image *map, bool parts_sun, Error *error) {
  uint64_t form = parts_sun ? 's' : 'e';
  Prepared *prepared = derived_find(device->uploads, map, form);
  if (prepared) return prepared;
  prepared = device_fits_image(device, map, error) ? prepare(map, parts_sun, error) : NULL;
  return prepared ? derived_add(device->uploads, map, form, prepared, prepared_free) : NULL;
}

static void describe_atlas(const Prepared *prepared, const StageEnvironment *environment, EnvironmentBlock *block) {
  for (int i = 0; i < prepared->sun_count; i++) {
    v3_store(stage_environment_turned(environment, prepared->suns[i].direction), block->to_suns[i]);
    v3_store(v3_mul(prepared->suns[i].illuminance, environment->color), block->sun_lights[i]);
  }
  memcpy(block->slices, prepared->places, sizeof(float[ENVIRONMENT_ROUGHNESSES + 1][4]));
  memcpy(block->slices[ENVIRONMENT_ROUGHNESSES + 1], prepared->places[PANORAMA_SLICES],
         sizeof(float[SECOND_SET][4]));
  if (environment->harmonics)
    memcpy(block->slices[SLICE_EXACT_IRRADIANCE], prepared->places[SLICE_SH_IRRADIANCE], sizeof(float[4]));
  block->atlas_texel[0] = 1.0F / (float)prepared->width;
  block->atlas_texel[1] = 1.0F / (float)prepared->height;
}

bool environment_upload(GpuBuffer *buffer, Device *device, const StageEnvironment *environment, EnvironmentUse use,
                        ShaderInputs *surfaces, ShaderInputs *backdrop, Error *error) {
  bool lights = use.lights && environment->exists, shows_map = use.backdrop && environment->shows_map;
  EnvironmentBlock block = {.backdrop_blur = (float)environment->blur,
                            .turn = {(float)environment->turn[0], (float)environment->turn[1]}};
  v3_store(v3_scale(environment->color, use.lights), block.color);
  v3_store(v3_scale(environment->backdrop, use.backdrop), block.backdrop);
  v3_store(stage_background_through_glass(environment), block.through_glass);
  define_flag(surfaces->defines, "ENVIRONMENT", lights);
  define_flag(surfaces->defines, "ENVIRONMENT_MAPPED", lights && environment->map);
  define_flag(backdrop->defines, "BACKDROP", use.backdrop && v3_largest(environment->backdrop) > 0);
  define_flag(backdrop->defines, "ENVIRONMENT_MAPPED", shows_map);
  define_flag(backdrop->defines, "BLURRED", shows_map && environment->blur > 0);
  int suns = 0;
  if (environment->map && (lights || shows_map)) {
    const Prepared *prepared = find_prepared(device, environment->map, use.parts_sun, error);
    if (!prepared) return false;
    describe_atlas(prepared, environment, &block);
    suns = lights ? prepared->sun_count : 0;
    shader_inputs_add(surfaces, "environment_atlas", GL_TEXTURE_2D, prepared->atlas, 0);
    shader_inputs_add(backdrop, "environment_atlas", GL_TEXTURE_2D, prepared->atlas, 0);
    shader_inputs_add(backdrop, "backdrop_image", GL_TEXTURE_2D, prepared->backdrop, 0);
  }
  define_number(surfaces->defines, "ENVIRONMENT_SUNS", suns);
  buffer_fill(buffer, &block, sizeof block, 0);
  buffer_bind_block(buffer, BLOCK_ENVIRONMENT);
  return true;
}
