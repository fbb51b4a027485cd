#include "trace/fog/paths.h"

#include "trace/fog/halo.h"
#include "trace/fog/photon_beams.h"

#define SCATTERED_BLUR 0.03F  // in radians; a ray that met a thin beam by chance would leave a firefly

// There is none inside a body, and data views look through it.
static bool may_be_in_fog(const Path *path) {
  return !path->media.count && (path->order > 0 || path->gather == GATHER_LIGHT);
}

static March march_along(const Path *path, const Ray *ray) {
  return (March){.ray = *ray,
                 .random = path_random(path, FOR_LAMP_IN_FOG),
                 .sampler = path->sampler,
                 .steps = 1,
                 .has_photon_beams = path->photon_beams != NULL,
                 .stop_count = 1,
                 .stops = {INFINITY}};
}

vec3 fog_lamp_light(const Path *path, const Ray *ray) {
  if (!path->lit->lamps.count) return splat(0);
  March march = march_along(path, ray);
  if (path->scatterings == 0 && path->lit->lamps.count <= MAX_LAMPS_SAMPLED_EACH) {
    march.steps = 2;
    march_each_lamp(&march, path->lit);
  } else {
    march_picked_lamp(&march, path->lit, march.random[3]);
  }
  return path->weight * march.lights[0] * path->eta_scale;
}

vec3 fog_photon_light(const Path *path, const Ray *ray) {
  if (!path->photon_beams || path->scatterings >= path->world->stage->settings->bounces) return splat(0);
  March march = {.ray = *ray, .blur_slope = SCATTERED_BLUR, .stop_count = 1, .stops = {INFINITY}};
  photon_beams_march(path->photon_beams, path->world, LEAST_BEAM_DETAIL, &march);
  return path->weight * march.lights[0] * path->eta_scale;
}

// Paths that are about to scatter.
typedef struct Scatterers {
  Vertex vertices[BUNDLE];
  int count;
} Scatterers;

// `stopped` is the share of the ray's light that the fog has stopped before that place.
static void add_scatterer(Scatterers *scatterers, Path *path, const Ray *ray, float depth, float stopped) {
  const Fogs *fogs = &path->world->fogs;
  float distance = fogs_distance_at(fogs, ray, minf(-log1pf(-minf(stopped, BELOW_ONE)), depth), depth);
  const Fog *fog = fogs_pick(fogs, ray, distance, path_random(path, FOR_FOG)[1]);
  if (!fog || !(largest(path->weight * fog->medium.albedo) > 0)) return;
  path->weight *= fog->medium.albedo;
  path->order = 2;
  path->has_guides = path->was_turned_back = true;
  Vertex *vertex = &scatterers->vertices[scatterers->count++];
  vertex->path = path;
  vertex->point = (Point){.position = ray->origin + ray->direction * distance};
  vertex->parts_media = false;
  bsdf_of_medium(&vertex->bsdf, &fog->medium, ray->direction);
}

static int scatter_all(Scatterers *scatterers, Path **turned) {
  gather_direct(scatterers->vertices, scatterers->count, SAMPLE_REST);
  int count = paths_scatter(scatterers->vertices, scatterers->count, turned);
  for (int i = 0; i < count; i++) {
    turned[i]->last.lamp_weight = (Lobes){0};
    turned[i]->follows_photons = turned[i]->photon_beams != NULL;
    turned[i]->step++;
  }
  return count;
}

// NOLINTNEXTLINE(misc-no-recursion): these paths have scattered, and only those that have not are split
static void follow_all(const World *world, Scatterers *scatterers) {
  Path *turned[BUNDLE];
  paths_follow(world, turned, scatter_all(scatterers, turned));
}

// The camera's rays are split, so that neither the fog nor what is behind it is left to chance.
typedef struct Splits {
  Path paths[BUNDLE];
  Scatterers scatterers;
  PixelSums sums;
} Splits;

static void split(Splits *splits, const Path *path, const Ray *ray, float depth) {
  float stopped = -expm1f(-depth);
  Path *copy = &splits->paths[splits->scatterers.count];
  *copy = *path;
  copy->sums = &splits->sums;
  copy->trail = NULL;
  copy->weight *= stopped;
  add_scatterer(&splits->scatterers, copy, ray, depth, stopped * path_random(path, FOR_FOG)[0]);
}

// Whether the path gets to the ray's end.
static bool cross_one(Path *path, const Ray *ray, float depth, Scatterers *scatterers, Splits *splits) {
  bool may_scatter = path->scatterings <= path->world->stage->settings->bounces;
  if (may_scatter && path->scatterings > 0) {
    path_add_rest(path, fog_lamp_light(path, ray) + fog_photon_light(path, ray));
    float stopped = path_random(path, FOR_FOG)[0];
    if (stopped >= -expm1f(-depth)) return true;
    add_scatterer(scatterers, path, ray, depth, stopped);
    return false;
  }
  if (may_scatter) {
    path->sums->terms[TERM_FOG] += fog_lamp_light(path, ray);
    split(splits, path, ray, depth);
  }
  path_dim(path, splat(expf(-depth)));
  return true;
}

// NOLINTNEXTLINE(misc-no-recursion)
int fog_cross(Path **paths, Hit *hits, int count, Path **turned, int *turned_count) {
  const World *world = paths[0]->world;
  PixelSums *sums = paths[0]->sums;
  Scatterers scatterers;
  Splits splits;
  scatterers.count = splits.scatterers.count = 0;
  splits.sums = (PixelSums){0};
  int arrived = 0;
  for (int i = 0; i < count; i++) {
    Path *path = paths[i];
    Ray ray = path->ray;
    if (hits[i].object != NO_OBJECT) ray.length = hits[i].distance;
    float depth = may_be_in_fog(path) ? fogs_depth(&world->fogs, &ray, ray.length) : 0;
    if (path->order == 0 && hits[i].object == NO_OBJECT) sums->terms[TERM_VEIL] -= expm1f(-depth);
    if (depth > 0 && !cross_one(path, &ray, depth, &scatterers, &splits)) continue;
    paths[arrived] = path;
    hits[arrived++] = hits[i];
  }
  follow_all(world, &splits.scatterers);
  sums->terms[TERM_FOG] += pixel_sums_rest(&splits.sums);
  *turned_count = scatter_all(&scatterers, turned);
  return arrived;
}

static vec3 marched_light(const Path *path, const Ray *ray, SmoothFog *fog) {
  March march = march_along(path, ray);
  march.steps = 8;
  march.is_estimate = march.has_photon_beams = true;
  march_each_lamp(&march, path->lit);
  fog->variance += march.variance * square(largest(path->weight) * path->eta_scale);
  if (fog->field) halo_march(path->lit, fog->field, &march, fog->halo_share, NULL);
  march.blur = fog->blur;
  photon_beams_march(fog->beams, path->world, fog->beam_detail, &march);
  return march.lights[0];
}

void fog_cross_smoothly(Path *path, float distance, SmoothFog *fog) {
  Ray ray = {path->ray.origin, path->ray.direction, distance};
  float passing = may_be_in_fog(path) ? fogs_passing(&path->world->fogs, &ray, distance) : 1;
  if (passing == 1) return;
  if (fog)
    path_add_rest(path,
                  path->weight * (marched_light(path, &ray, fog) + fog->glow * (1 - passing)) * path->eta_scale);
  path_dim(path, splat(passing));
}

vec3 fog_trace(Path path) {
  float depth = fogs_depth(&path.world->fogs, &path.ray, path.ray.length);
  if (!(depth > 0) || path.scatterings > path.world->stage->settings->bounces) return splat(0);
  Splits splits;
  splits.scatterers.count = 0;
  splits.sums = (PixelSums){0};
  path.media.count = 0;
  split(&splits, &path, &path.ray, depth);
  follow_all(path.world, &splits.scatterers);
  return if_finite(pixel_sums_rest(&splits.sums));
}
