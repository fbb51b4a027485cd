#include "image/radiance.h"
#include "stage/building.h"
#include "stage/sky.h"

static Image *find_radiance(Building *building, const Image *original) {
  bool decodes = original->format != PIXELS_F32 && building->stage->settings->encoding != ENCODING_NONE;
  MapProjection projection = environment_projection(building->scene->environment);
  uint64_t form = 2 * projection + decodes;
  Image *radiance = derived_find(building->derived, original, form);
  if (radiance) return radiance;
  radiance = image_to_radiance(original, decodes, projection, building->error);
  return radiance ? derived_add(building->derived, original, form, radiance, resource_unref) : NULL;
}

// The first visible sun, if the map is the generated sky.
static const PlacedLight *sun_of_sky(const Building *building) {
  const Image *map = building->scene->environment->map;
  for (guint i = 0; map && g_strcmp0(map->source, "sky") == 0 && i < building->layout.lights->len; i++)
    if (light_kind(layout_light(&building->layout, i)->light) == LIGHT_SUN)
      return layout_light(&building->layout, i);
  return NULL;
}

// The map depends on the sun's elevation alone, and is turned to its azimuth.
static Image *follow_sun(Building *building, const PlacedLight *sun) {
  StageEnvironment *resolved = &building->stage->environment;
  Vec3 to_sun = v3_scale(sun->direction, -1);
  double azimuth = atan2(-to_sun.z, to_sun.x), elevation = round(asin(clamp(to_sun.y, -1, 1)) * 1e6) / 1e6;
  resolved->turn[0] = cos(azimuth);
  resolved->turn[1] = sin(azimuth);
  resolved->color = v3_mul(resolved->color, light_nominal_strength(sun->light));
  g_autofree char *key = g_strdup_printf("sky at %a", elevation);
  g_autoptr(Image) map = cache_find(key);
  if (!map) map = cache_add(key, sky_panorama(elevation, building->error));
  return stage_keep(building->stage, map);
}

bool stage_resolve_environment(Building *building) {
  const Environment *environment = building->scene->environment;
  const Settings *settings = building->stage->settings;
  StageEnvironment *resolved = &building->stage->environment;
  resolved->exists = environment->exists;
  resolved->color = v3_scale(environment->color, environment->exists ? environment->intensity : 0);
  resolved->turn[0] = cos(radians(environment->rotation));
  resolved->turn[1] = sin(radians(environment->rotation));
  resolved->shadows = environment->shadows || building->stage->is_indirect;
  resolved->harmonics = environment->irradiance == IRRADIANCE_SH && !building->stage->is_indirect;
  resolved->blur = environment->blur;
  const PlacedLight *sun = sun_of_sky(building);
  if (environment->map)
    resolved->map =
        sun ? follow_sun(building, sun) : stage_keep(building->stage, find_radiance(building, environment->map));
  bool is_seen = environment->exists && environment->backdrop && !settings->transparent &&
                 (environment->map || !thing_has(&settings->thing, SETTINGS_BACKGROUND));
  resolved->shows_map = is_seen && environment->map;
  resolved->backdrop = is_seen ? v3_scale(resolved->color, environment->backdrop_intensity)
                               : v3_scale(settings->background, !settings->transparent);
  return resolved->map || !environment->map ||
         error_at(building->error, environment->thing.file, environment->thing.line);
}
