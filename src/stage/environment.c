#include "image/asset.h"
#include "image/color.h"
#include "stage/building.h"

#define BRIGHTEST 1e12F

// Lossy compression leaves slightly negative pixels, and a half-float sun can be infinite.
static Image *clean_radiance(const Image *original, bool decodes, Error *error) {
  g_autoptr(Image) map = image_resolve(original, IMAGE_AS_COLOR, error);
  Image *image = map ? image_new(map->width, map->height, 3, PIXELS_F32, error) : NULL;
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

static Image *find_radiance(Building *building, const Image *original) {
  bool decodes = original->format != PIXELS_F32 && building->stage->settings->encoding != ENCODING_NONE;
  Image *radiance = derived_find(building->derived, original, decodes);
  if (radiance) return radiance;
  radiance = clean_radiance(original, decodes, building->error);
  return radiance ? derived_add(building->derived, original, decodes, radiance, resource_unref) : NULL;
}

bool stage_resolve_environment(Building *building) {
  const Environment *environment = building->scene->environment;
  const Settings *settings = building->stage->settings;
  StageEnvironment *resolved = &building->stage->environment;
  resolved->exists = environment->exists;
  resolved->color = v3_scale(environment->color, environment->exists ? environment->intensity : 0);
  resolved->turn[0] = cos(radians(environment->rotation));
  resolved->turn[1] = sin(radians(environment->rotation));
  resolved->shadows = environment->shadows;
  resolved->harmonics = environment->irradiance == IRRADIANCE_SH;
  resolved->blur = environment->blur;
  bool is_seen = environment->exists && environment->backdrop && !settings->transparent &&
                 (environment->map || !thing_has(&settings->thing, SETTINGS_BACKGROUND));
  resolved->shows_map = is_seen && environment->map;
  resolved->backdrop = is_seen ? v3_scale(resolved->color, environment->backdrop_intensity)
                               : v3_scale(settings->background, !settings->transparent);
  if (!environment->map) return true;
  resolved->map = stage_keep(building->stage, find_radiance(building, environment->map));
  return resolved->map || error_at(building->error, environment->thing.file, environment->thing.line);
}
