#include "trace/path_state.h"

#include "base/hash.h"
#include "trace/subsurface.h"

enum { MOST_STEPS = 1024 };  // surfaces that scatter nothing count too

#define LEAST_CONTRAST 0.002F  // of two indices of refraction; the lobe between closer ones is too sharp for floats

static Sieve sieve_of(const Path *path) {
  return (Sieve){
      .chance = {.seed = sampler_seed(&path->sampler, path->step, FOR_OPACITY), .index = path->sampler.index},
      .by_half = path->order == 0 && path->gather != GATHER_LIGHT,
      .culls_backs = path->scatterings == 0};
}

static void set_guides(Path *path, vec3 albedo, vec3 normal) {
  path->has_guides = true;
  path->tally->terms[TERM_ALBEDO] += lanes_min(albedo * path->weight, splat(1));
  path->tally->terms[TERM_NORMAL] += normal;
}

static void leave_scene(Path *path) {
  const Sky *sky = &path->world->sky;
  float density = 0;
  vec3 light = path->order == 0 ? sky_backdrop(sky, path->ray.way) : sky_light(sky, path->ray.way, &density);
  if (!path->has_guides) set_guides(path, light, splat(0));
  if (path->order == 0)
    path->tally->terms[TERM_BACKDROP] += light;
  else
    path_add_rest(path,
                  path->weight * light * (path->last.sampled_rest ? share_of(path->last.density, density) : 1));
}

static void gather_emission(Path *path, const Point *point, const Surface *s) {
  vec3 light = path->weight * surface_emission(point, s) * path->squeeze;
  if (path->order == 0) {
    path->tally->terms[TERM_EMISSION] += light;
  } else if (largest(light) > 0) {
    float density = path->last.sampled_rest ? glow_density(path->world, &path->last.receiver, point) : 0;
    path_add_rest(path, light * share_of(path->last.density, density));
  }
}

static void go_straight_on(Path *path, const Point *point, vec3 factor) {
  path->weight *= factor;
  path->last.lamp_weight.diffuse *= factor;
  path->last.lamp_weight.specular *= factor;
  path->last.travelled += point->hit.distance;
  path->ray.from = point->place - point->face * point->margin;
  path->ray.length = INFINITY;
  if (path->order == 0) path->order = 2;
}

static void enter_media(Path *path, const Media *media) {
  path->media = *media;
  path->squeeze = 1 / square(media_ior(media, path->hue));
}

// Russian roulette: a dim path is ended by chance, and those that go on make up for it.
static float survival_chance(const Path *path, vec3 weight) {
  if (path->scatterings == 0) return 1;
  return least(2 * largest(weight) / (path->gather == GATHER_IRRADIANCE ? PI : 1), 1);
}

static bool follow_lobe(Path *path, const Point *point, const Bsdf *bsdf, vec3 L, float random) {
  Scattering scattering;
  bsdf_evaluate(bsdf, L, &scattering);
  vec3 value = scattering.of_rest.diffuse + scattering.of_rest.specular;
  if (!(scattering.density > 1e-20F)) return false;
  vec3 factor = path->weight / scattering.density;
  float chance = survival_chance(path, factor * lanes_max(value, scattering.of_lamps.diffuse));
  if (!(random < chance) || !(largest(factor * value) < 1e20F)) return false;
  factor /= chance;
  if (path->order++ == 0) path->matte_part = scattering.of_rest.diffuse / lanes_max(value, splat(1e-30F));
  path->weight = factor * value;
  path->last.lamp_weight = (Lobes){factor * scattering.of_lamps.diffuse, factor * scattering.of_lamps.specular};
  path->last.density = scattering.density;
  path->last.travelled = 0;
  path->scatterings++;
  path->ray = (Ray){.from = point_start(point, L), .way = L, .length = INFINITY};
  return true;
}

static void make_matte(Surface *s, vec3 color) {
  s->shading = SHADING_LAMBERT;
  s->features = 0;
  s->diffuse = color;
}

// The walk's two ends count as one scattering.
static bool scatter_under_surface(Path *path, Point *point, Surface *s, vec3 sunk) {
  Sieve sieve = {.chance = sieve_of(path).chance};
  path->weight *= sunk * subsurface_walk(path->world, s, &sieve, path_random(path, FOR_WALK), point);
  if (!(largest(path->weight) > 0)) return false;
  path->step++;
  make_matte(s, splat(1));
  s->N = s->V = point->smooth;
  Bsdf bsdf;
  bsdf_of_surface(&bsdf, s, point->smooth, 1);
  path->was_turned_back = true;
  path->last_glass = NULL;
  gather_direct(path, point, &bsdf);
  vec4 random = path_random(path, FOR_BSDF);
  vec3 L;
  float chance = 0;
  bsdf_sample(&bsdf, random, &L, &chance);
  return follow_lobe(path, point, &bsdf, L, random[3]);
}

// `beyond` is where a path that goes through comes to be.
static bool scatter(Path *path, Point *point, Surface *s, const Bsdf *bsdf, const Media *beyond) {
  if (!path->has_guides && (!bsdf->is_sharp || s->features & FEATURE_SUBSURFACE || !bsdf->lobe_count))
    set_guides(path, s->shading > SHADING_UNLIT && s->shading < SHADING_COOK_TORRANCE ? s->diffuse : s->base_color,
               s->N);
  if (!bsdf->lobe_count) return false;
  LastScattering earlier;
  if (point->material->is_clear_sheet) earlier = path->last;
  gather_direct(path, point, bsdf);
  if (path->gather == GATHER_SHADOW) return false;
  vec4 random = path_random(path, FOR_BSDF);
  vec3 L;
  float chance = 0;
  Lobe lobe = bsdf_sample(bsdf, random, &L, &chance);
  if (lobe == LOBE_SUBSURFACE) return scatter_under_surface(path, point, s, bsdf->sunk / chance);
  if (lobe == LOBE_CLEAR_SHEET) {
    path->last = earlier;
    go_straight_on(path, point, bsdf->through_sheet / chance);
    return true;
  }
  if (!follow_lobe(path, point, bsdf, L, random[3])) return false;
  bool goes_through = bsdf->reaches_behind && dot(L, point->smooth) < 0;
  if (goes_through && beyond) enter_media(path, beyond);
  if (!goes_through || lobe == LOBE_TRANSLUCENT) {
    path->was_turned_back = true;
    path->last_glass = NULL;
  } else if (path->was_turned_back && path->world->any_lets_lamps_by) {
    path->last_glass = &path->world->stage->objects[point->hit.object];
  }
  return true;
}

// From air, glass is one lobe among the material's. From anywhere else the path meets either a bare boundary or the
// material's opaque part, by their shares.
static void glass_bsdf(Path *path, Surface *s, vec3 smooth, float eta, Bsdf *bsdf) {
  bool takes_hue = s->dispersion > 0 && !path->is_one_hue;
  if (!path->media.count) {
    bsdf_of_surface(bsdf, s, smooth, most(eta, 1 + LEAST_CONTRAST));
  } else {
    float clear = s->transmission * (1 - s->metallic);
    if (clear >= 1 || path_random(path, FOR_BOUNDARY)[0] < clear) {
      bsdf_of_boundary(bsdf, s, smooth, fabsf(eta - 1) < LEAST_CONTRAST ? 1 + LEAST_CONTRAST : eta);
    } else {
      s->metallic /= 1 - clear;
      s->transmission = 0;
      bsdf_of_surface(bsdf, s, smooth, 1);
    }
  }
  if (takes_hue) bsdf->refracted *= hue_color(path->hue);
}

static bool meet_glass(Path *path, Point *point, const Point *touching, Surface *s) {
  // The camera may start inside it, and a mesh may be open.
  if (point->side < 0 && !media_holds(&path->media, point->material)) {
    if (!path->media.count) path->weight *= decayed(point->material->absorption * point->hit.distance);
    media_cross(&path->media, point->material, true);
  }
  Media beyond = path->media;
  media_cross(&beyond, point->material, point->side > 0);
  if (touching) media_cross(&beyond, touching->material, touching->side > 0);
  float eta = media_ior(&beyond, path->hue) / media_ior(&path->media, path->hue);
  if (path->media.count && beyond.count && fabsf(eta - 1) < LEAST_CONTRAST) {
    go_straight_on(path, point, splat(1));
    path->last.sampled_rest = false;  // shadow rays end at this face, so they found nothing beyond it
    enter_media(path, &beyond);
    return true;
  }
  Bsdf bsdf;
  glass_bsdf(path, s, point->smooth, eta, &bsdf);
  bool goes_on = scatter(path, point, s, &bsdf, &beyond);
  path->is_one_hue |= s->dispersion > 0 && dot(path->ray.way, point->smooth) < 0;
  return goes_on;
}

// Shadow rays pass a clear sheet however few bounces are left, so paths must too.
static bool pass_last_surface(Path *path, const Point *point, Surface *s) {
  if (!point->material->is_clear_sheet || s->roughness > LEAST_ROUGHNESS) return false;
  formula_prepare_microfacets(s);
  go_straight_on(path, point, s->transmitted_share);
  return largest(path->weight) > 0;
}

// False if the path ends here.
static bool meet_surface(Path *path, const Sieve *sieve, const Hit *hit) {
  const Settings *settings = path->world->stage->settings;
  Point point, other;
  point_of_hit(path->world, &path->ray, hit, &point);
  if (path->media.count) path->weight *= decayed(media_absorption(&path->media) * hit->distance);
  bool touches =
      (point.material->is_solid_glass || path->media.count) && rays_touching(path->world, sieve, &point, &other);
  if (touches && !other.material->is_solid_glass) point = other;
  Surface s;
  point_surface(&point, -path->ray.way, &s);
  s.multiscatter = settings->multiscatter;
  if (path->order == 0) path->tally->coverage++;
  bool measures = path->order == 0 && path->gather == GATHER_IRRADIANCE;
  if (measures) make_matte(&s, splat(PI));
  if (point.material->glows && !measures) gather_emission(path, &point, &s);
  if (path->scatterings > settings->bounces) return pass_last_surface(path, &point, &s);
  if (point.material->is_solid_glass && !measures) return meet_glass(path, &point, touches ? &other : NULL, &s);
  Bsdf bsdf;
  bsdf_of_surface(&bsdf, &s, point.smooth, 1);
  return scatter(path, &point, &s, &bsdf, NULL);
}

static void trace(Path *path) {
  for (; path->step < MOST_STEPS; path->step++) {
    Sieve sieve = sieve_of(path);
    Hit hit;
    bool is_met = rays_first_hit(path->world, &path->ray, &sieve, &hit);
    if (path->scatterings && path->world->lamps.any_can_be_met) gather_lamps_met(path, is_met ? &hit : NULL);
    if (!is_met) return leave_scene(path);
    if (!meet_surface(path, &sieve, &hit)) return;
  }
}

void paths_trace(const World *world, Gather gather, int x, int y, int first, int end, Tally *tally) {
  uint32_t seed = (uint32_t)hash_word(hash_word(0, (uint64_t)world->stage->seed), (uint64_t)y << 32 | (uint64_t)x);
  Path fresh = {.weight = splat(1),
                .last = {.density = 1},
                .world = world,
                .tally = tally,
                .sampler = {.seed = seed},
                .gather = gather,
                .squeeze = 1};
  for (int index = first; index < end; index++) {
    Path path = fresh;
    path.sampler.index = (uint32_t)index;
    vec4 random = gather == GATHER_LIGHT ? path_random(&path, FOR_CAMERA) : (vec4){0.5F, 0.5F, 0, 0};
    path.ray = trace_camera_ray(&world->camera, x + (double)random[0], y + (double)random[1],
                                (vec2){random[2], random[3]});
    if (world->materials.any_glass) path.hue = path_random(&path, FOR_HUE)[0];
    trace(&path);
  }
}
