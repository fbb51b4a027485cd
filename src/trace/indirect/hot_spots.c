#include "trace/indirect/hot_spots.h"

#include "base/golden.h"
#include "base/parallel.h"
#include "trace/indirect/inner_glow.h"

enum { PHOTONS_OF_A_LAMP = 4096, ALL_PHOTONS = 32768, SCOUTS = 256 };

#define WIDEST_PATCH 1.5F  // times the square of the rays' reach; up to half of the rays find such a one

// Over what area all of the lamp's light would be spread, were it as bright everywhere as here.
static float patch_area(const Lamp *lamp, float flux, vec3 position, vec3 normal) {
  LightSample sample;
  if (!lamp_sample(lamp, position, (vec2){0.5F, 0.5F}, &sample)) return INFINITY;
  float irradiance = total(sample.light * lamp->diffuse) * fabsf(dot(sample.direction, normal)) /
                     (sample.density > 0 ? sample.density : 1);
  return flux / maxf(irradiance, 1e-30F);
}

static float glow_patch_area(const GlowField *field, vec3 position, vec3 normal) {
  vec3 luminance =
      glow_field_reflected(field, position, normal, NULL) + glow_field_reflected(field, position, -normal, NULL);
  return field->flux / (PI * total(luminance));
}

static float share_for_area(const HotSpots *spots, float area) {
  return minf(maxf(1.6F * (1 - area / spots->widest), 0), 1);
}

float hot_share(const HotSpots *spots, const Lamps *lamps, const Lamp *lamp, vec3 position, vec3 normal) {
  float flux = hot_spots_exist(spots) && !lamp->staged->is_distant
                   ? g_array_index(spots->fluxes, float, lamp - lamps->all)
                   : 0;
  return flux > 0 ? share_for_area(spots, patch_area(lamp, flux, position, normal)) : 0;
}

float hot_share_of_glow(const HotSpots *spots, const Work *work, vec3 position, vec3 normal) {
  bool has_any = hot_spots_exist(spots) && work->glow_field &&
                 g_array_index(spots->fluxes, float, work->lit->lamps.nearby_count) > 0;
  return has_any ? share_for_area(spots, glow_patch_area(work->glow_field, position, normal)) : 0;
}

// By the solid angle that a patch of the mean area would have there.
static float share_of_photons(const HotSpots *spots, float geometry) {
  return 1 / (1 + square(geometry * spots->mean_area));
}

float hot_share_of_ray(const HotSpots *spots, const Site *hot, vec3 position, vec3 normal) {
  vec3 between = hot->position - position;
  return 1 - share_of_photons(spots, fabsf(dot(between, normal) * dot(between, hot->normal)) /
                                         maxf(square(dot(between, between)), 1e-37F));
}

// What the photons of one lamp have found, or those of all glowing things.
typedef struct Shower {
  GArray *photons;
  float flux, hot_flux, hot_areas;
} Shower;

typedef struct Job {
  const HotSpots *spots;
  const Work *work;
  Shower *showers;
  int photons;
} Job;

static float flux_of(const Job *job, const Lamp *lamp, float distance) {
  float sum = 0;
  for (int i = 0; i < job->photons; i++) {
    Ray ray = lamp_emit(lamp, job->work->points[2 * i]);
    sum += total(lamp_flux(lamp, ray.direction, distance));
  }
  return sum / (float)job->photons;
}

// `lamp` is NULL for glowing things. Returns whether it has landed in a hot spot.
static bool shoot(const Job *job, const Lamp *lamp, uint32_t number, Shower *shower) {
  const World *world = job->work->world;
  const GlowField *field = job->work->glow_field;
  vec4 random = job->work->points[2 * number];
  vec3 flux = splat(0);
  Ray ray = lamp ? lamp_emit(lamp, random) : glow_field_emit(field, golden_fraction(number), random, &flux);
  HitFilter filter = landing_filter(number, 0);
  Hit hit;
  Point point = {.hit.object = NO_OBJECT};
  Journey journey = {ray, splat(1), lamp ? lamp->staged : NULL, number};
  if (!rays_first_hit(world, &ray, &filter, &hit) || !land(world, &journey, hit, &point) ||
      !can_be_hot(point.material))
    return false;
  float area = lamp ? patch_area(lamp, shower->flux, point.position, point.smooth)
                    : glow_patch_area(field, point.position, point.smooth),
        share = share_for_area(job->spots, area);
  if (!(share > 0)) return false;
  if (lamp) flux = lamp_flux(lamp, ray.direction, length(point.position - ray.origin));
  flux *= journey.passing * (share / (float)job->photons);
  Albedos albedos = albedos_at(world, &point);
  Photon photon = {
      .position = point.position + point.face * point.margin,
      .far_position = point.position - point.face * point.margin,
      .normal = point.smooth,
      .near = flux * (lamp ? albedos.near - albedos.thrown : albedos.near) / PI,
      .far = flux * albedos.far / PI,
      .highlight = highlight_of(&albedos, point.smooth,
                                &(Incidence){-journey.ray.direction, .thrown = lamp != NULL, .sum = 1}, 1)};
  if (total(photon.near + photon.far) > 0) g_array_append_val(shower->photons, photon);
  shower->hot_flux += total(flux);
  shower->hot_areas += total(flux) * area;
  return true;
}

// Most lamps have none, which the first few photons tell.
static void shower_lamps(void *user, int first, int end) {
  const Job *job = user;
  for (int index = first; index < end; index++) {
    const Lamps *lamps = &job->work->lit->lamps;
    const Lamp *lamp = index < lamps->nearby_count ? &lamps->all[index] : NULL;
    Shower *shower = &job->showers[index];
    *shower =
        (Shower){.photons = g_array_new(false, false, sizeof(Photon)),
                 .flux = lamp ? flux_of(job, lamp, sqrtf(job->spots->widest) / 2) : job->work->glow_field->flux};
    for (int i = 0, hot = 0; i < job->photons && (i < SCOUTS || hot || (lamp && lamp->staged->pattern)); i++)
      hot += shoot(job, lamp, (uint32_t)i, shower);
  }
}

static void plant_tree(HotSpots *spots) {
  g_autofree LightSource *sources = g_new(LightSource, spots->photons->len + 1);
  for (guint i = 0; i < spots->photons->len; i++) {
    const Photon *photon = &g_array_index(spots->photons, Photon, i);
    sources[i] = (LightSource){.centre = photon->position,
                               .axis = photon->normal,
                               .radius = sqrtf(spots->mean_area) / 2,
                               .intensity = total(photon->near + photon->far),
                               .cos_edge = total(photon->far) > 0 ? -1 : 0,
                               .range = INFINITY};
  }
  light_tree_build(&spots->tree, sources, spots->photons->len);
}

void hot_spots_find(HotSpots *spots, const Work *work, float reach, bool only_of_lamps) {
  int count = work->lit->lamps.nearby_count + (work->glow_field && !only_of_lamps);
  hot_spots_clear(spots);
  *spots = (HotSpots){.photons = g_array_new(false, false, sizeof(Photon)),
                      .fluxes = g_array_new(false, true, sizeof(float)),
                      .widest = WIDEST_PATCH * square(reach)};
  g_autofree Shower *showers = g_new(Shower, count + 1);
  int each = CLAMP(1 << g_bit_storage((gulong)(ALL_PHOTONS / MAX(count, 1)) / 2), 16, PHOTONS_OF_A_LAMP);
  parallel_ranges(count, 1, shower_lamps, &(Job){spots, work, showers, each});
  float hot_flux = 0, hot_areas = 0;
  for (const Shower *shower = showers; shower < showers + count; shower++) {
    g_array_append_vals(spots->fluxes, &(float){shower->photons->len ? shower->flux : 0}, 1);
    g_array_append_vals(spots->photons, shower->photons->data, shower->photons->len);
    g_array_unref(shower->photons);
    hot_flux += shower->hot_flux;
    hot_areas += shower->hot_areas;
  }
  guint of_lamps = spots->photons->len;
  float wax_area = reach > 0 && !only_of_lamps ? inner_glow_add_photons(work, spots->photons) : 0;
  for (guint i = of_lamps; i < spots->photons->len; i++) {
    float flux = PI * total(g_array_index(spots->photons, Photon, i).near);
    hot_flux += flux;
    hot_areas += flux * wax_area / 4;  // a quarter of a body faces any one way
  }
  spots->mean_area = hot_areas / maxf(hot_flux, 1e-30F);
  plant_tree(spots);
}

void hot_spots_clear(HotSpots *spots) {
  g_clear_pointer(&spots->photons, g_array_unref);
  g_clear_pointer(&spots->fluxes, g_array_unref);
  light_tree_clear(&spots->tree);
}

PhotonLight photon_light_at(const Photon *photon, vec3 place) {
  bool is_near = dot(place - photon->position, photon->normal) > 0;
  vec3 between = (is_near ? photon->position : photon->far_position) - place;
  float distance = maxf(length(between), 1e-9F);
  vec3 direction = between / distance;
  vec3 along_normal = is_near ? photon->near * highlight_gain(&photon->highlight, direction) : photon->far;
  return (PhotonLight){{place, direction, distance * SHORT_OF_A_LAMP},
                       along_normal * fabsf(dot(direction, photon->normal))};
}

void hot_spots_sample(const HotSpots *spots, const World *world, const HotReceiver *receivers, int count) {
  static const Shadowing shadowing = {.takes_mean = true, .passes_glass = true};
  LightPick picks[BUNDLE];
  Ray rays[BUNDLE];
  vec3 lights[BUNDLE], passing[BUNDLE];
  for (int i = 0; i < count; i++)
    picks[i] = (LightPick){.receiver = {receivers[i].position, receivers[i].normal}, .random = receivers[i].random};
  light_tree_pick(&spots->tree, picks, count);
  for (int i = 0; i < count; i++) {
    const Photon *photon = &g_array_index(spots->photons, Photon, MAX(picks[i].source, 0));
    PhotonLight light = photon_light_at(photon, receivers[i].position);
    vec3 direction = light.ray.direction;
    float falloff = 1 / square(light.ray.length);
    float response =
        gathering_response(receivers[i].lobe.alpha > 0 ? &receivers[i].lobe : NULL, receivers[i].normal, direction);
    float share =
        share_of_photons(spots, dot(direction, receivers[i].normal) * dot(direction, photon->normal) * falloff);
    lights[i] = picks[i].source < 0 ? splat(0) : light.intensity * (response * falloff * share / picks[i].chance);
    rays[i] = light.ray;
    if (!(total(lights[i]) > 0)) rays[i].length = 0;
  }
  rays_transmittances(world, &(RayBatch){.rays = rays, .count = count, .spread = RAYS_LOOSE, .shares_rule = true},
                      &shadowing, passing);
  for (int i = 0; i < count; i++) *receivers[i].sum += receivers[i].weight * in_half(lights[i] * passing[i], 1);
}
