#include "trace/path_state.h"

#include "base/hash.h"
#include "trace/fog/paths.h"
#include "trace/glass.h"
#include "trace/guide/turns.h"
#include "trace/subsurface.h"

enum { MAX_STEPS = 1024 };  // surfaces that scatter nothing count too

#define ROULETTE_WEIGHT 0.45F  // gives the least noise in a given time, in rooms of ordinary colours

// Where a path goes depends on all its turns together, so those of neighbouring steps are spread evenly together.
static void draw_for_bsdfs(const Vertex *vertices, int count, vec4 *randoms) {
  if (count < 1) return;
  Draws draws;
  for (int i = 0; i < count; i++) {
    const Path *path = vertices[i].path;
    draws_set(&draws, i, sampler_seed(&path->sampler, path->step / SAMPLER_PARTS, FOR_BSDF), path->sampler.index,
              path->step % SAMPLER_PARTS);
  }
  sampler_draw(&draws, count, randoms);
}

static void set_guides(Path *path, vec3 albedo, vec3 normal) {
  path->has_guides = true;
  path->sums->terms[TERM_ALBEDO] += lanes_min(albedo * path->weight, splat(1));
  path->sums->terms[TERM_NORMAL] += normal;
}

// Whether gather_direct could have found the glow or the environment that the ray now meets.
static bool could_be_sampled(const Path *path) { return path->last.sampled_rest && !path->last.is_behind_glass; }

static vec3 sky_light_in_cell(const Path *path) {
  vec3 directions[MAX_DIRECTIONS_IN_CELL], sum = splat(0);
  int count = differentials_count(path->differentials);
  float density = 0;
  differentials_directions(path->differentials, path->ray.direction, count, directions);
  for (int i = 0; i < count; i++) sum += sky_light(&path->lit->sky, directions[i], &density);
  return sum / (float)count;
}

// Returns its luminance.
static vec3 gather_sky_met(Path *path, vec3 passing) {
  if (path->last.skips_sky) return splat(0);
  float density = 0;
  vec3 light =
      path_has_cell(path) ? sky_light_in_cell(path) : sky_light(&path->lit->sky, path->ray.direction, &density);
  if (path_has_left_apart(path) && path_leaves_out_peak(path, light)) return light;
  float share = could_be_sampled(path) ? power_heuristic(path->last.density, density)
                                       : minf(path->brightest_sky / maxf(total(light), 1e-30F), 1);
  path_add_rest(path, path->weight * light * passing * (share * eta_scale_of_sky(path, &path->media)));
  return light;
}

static void leave_scene(Path *path) {
  vec3 light =
      path->order == 0 ? sky_backdrop(&path->lit->sky, path->ray.direction) : gather_sky_met(path, splat(1));
  if (path->order == 0) path->sums->terms[TERM_BACKDROP] += path->weight * light;
  if (path->order > 0 && !path->was_turned_back) {
    vec3 background = vec_of(stage_background_through_glass(path->lit->sky.staged));
    path_add_rest(path, path->weight * background * eta_scale_of_sky(path, &path->media));
    light += background;
  }
  if (!path->has_guides) set_guides(path, light, splat(0));
}

// The light of sources that no surface ends the ray at: lamps, and the environment beyond a backdrop.
static void gather_on_the_way(Path *path, const Hit *hit) {
  const World *world = path->world;
  if (path->lit->lamps.any_can_be_met && !path->last.is_behind_sheet) gather_lamps_met(path, hit);
  if (!hit || !world->any_lets_lamps_by || !world_lets_sky_by(world, hit->object)) return;
  Shadowing shadowing = {.sampler = path->sampler,
                         .is_in_body = path->media.count > 0,
                         .clear_for = hit->distance,
                         .passes_backdrops = true};
  if (largest(path->lit->sky.color) > 0 && sky_passes_backdrops(path->ray.direction, !path->was_turned_back))
    gather_sky_met(path, rays_transmittance(world, &path->ray, &shadowing));
}

static void gather_emission(Path *path, const Point *point, const Surface *s) {
  vec3 light = path->weight * surface_emission(point, s) * path->eta_scale;
  if (path->order == 0) {
    path->sums->terms[TERM_EMISSION] += light;
  } else if (largest(light) > 0) {
    bool is_apart = path_has_left_apart(path);
    float density = could_be_sampled(path) || is_apart
                        ? glow_density(&path->lit->glow, path->world, &path->last.receiver, point)
                        : 0;
    if (could_be_sampled(path)) light *= power_heuristic(path->last.density, density);
    if (is_apart && density > 0)
      path->sums->terms[TERM_EMISSION] += light;
    else
      path_add_rest(path, light);
  }
}

static void go_straight_on(Path *path, const Point *point) {
  path->last.travelled += point->hit.distance;
  path->ray.origin = point->position - point->face * point->margin;
  path->ray.length = INFINITY;
  if (path->order == 0) path->order = 2;
}

static void pass_sheet(Path *path, const Point *point, vec3 passing) {
  path_dim(path, passing);
  go_straight_on(path, point);
  path->last.is_behind_sheet = true;
}

static void note_glass_passed(Path *path, const Point *point) {
  if (path->was_turned_back) path->last_glass = &path->world->stage->objects[point->hit.object];
}

static void enter_media(Path *path, const Media *media) {
  path->media = *media;
  path->eta_scale = eta_scale_in(path, media);
}

// Russian roulette: a dim path is ended by chance, and those that go on make up for it.
static float survival_chance(const Path *path, vec3 weight) {
  if (path->scatterings == 0) return 1;
  float importance = path->trail ? path->trail->importance : 1;
  return minf(length(weight) * importance / (ROULETTE_WEIGHT * (path->gather == GATHER_IRRADIANCE ? PI : 1)), 1);
}

static bool follow_lobe(Vertex *vertex, vec3 L, float random) {
  Path *path = vertex->path;
  Scattering scattering;
  bsdf_evaluate(&vertex->bsdf, L, &scattering);
  vec3 value = scattering.of_rest.diffuse + scattering.of_rest.specular;
  if (!(scattering.density > 1e-20F)) return false;
  vec3 factor = path->weight / scattering.density;
  float favour = vertex->bsdf.is_sharp ? path->guide_density : 1;
  float chance = survival_chance(path, factor * favour * lanes_max(value, scattering.of_lamps.diffuse));
  if (!(random < chance) || !(largest(factor * value) < 1e20F)) return false;
  factor /= chance;
  if (path->order++ == 0) path->matte_part = scattering.of_rest.diffuse / lanes_max(value, splat(1e-30F));
  path->weight = factor * value;
  path->last.lamp_weight = (Lobes){factor * scattering.of_lamps.diffuse, factor * scattering.of_lamps.specular};
  if (vertex_has_photon_beams(vertex)) path->last.lamp_weight.specular = splat(0);
  path->follows_photons &= vertex_has_photon_beams(vertex) && vertex->point.material->is_mirror;
  path->last.density = scattering.density;
  path->last.travelled = 0;
  path->last.is_behind_glass = path->last.is_behind_sheet = path->last.skips_sky = false;
  path->scatterings++;
  path->ray = (Ray){.origin = rays_start(path->world, &vertex->point, L), .direction = L, .length = INFINITY};
  return true;
}

static void make_matte(Surface *s, vec3 color) {
  s->shading = SHADING_LAMBERT;
  s->features = 0;
  s->diffuse = color;
}

// The walk's two ends count as one scattering.
static bool scatter_under_surface(Vertex *vertex, vec3 sunk) {
  Path *path = vertex->path;
  Surface *s = &vertex->surface;
  WalkEnd end = {.point = vertex->point, .media = path->media};
  subsurface_walk(path->lit, s, path->sampler, path->step, media_towards(vertex, -vertex->point.smooth), &end);
  path->weight *= sunk;
  if (path->order == 0) path->matte_part = splat(1);
  path_add_rest(path, path->weight * end.glow * path->eta_scale);
  path->weight *= end.passing;
  if (!(largest(path->weight) > 0)) return false;
  vertex->point = end.point;
  vertex->parts_media = false;
  enter_media(path, &end.media);
  path->step++;
  make_matte(s, splat(1));
  s->N = s->V = vertex->point.smooth;
  bsdf_of_surface(&vertex->bsdf, s, vertex->point.smooth, 1);
  path->was_turned_back = true;
  path->last_glass = NULL;
  gather_direct(vertex, 1, SAMPLE_ALL);
  vec4 random;
  draw_for_bsdfs(vertex, 1, &random);
  return follow_lobe(vertex, bsdf_sample(&vertex->bsdf, random).direction, random[3]);
}

// After the path has taken its new ray.
static inline void note_side(Vertex *vertex, bool is_diffuse) {
  Path *path = vertex->path;
  const Point *point = &vertex->point;
  bool goes_through = vertex->bsdf.reaches_behind && dot(path->ray.direction, point->smooth) < 0;
  if (goes_through && vertex->parts_media) {
    enter_media(path, &vertex->beyond);
    path->is_one_hue |= point->material->is_solid_glass && vertex->surface.dispersion > 0;
  }
  if (!goes_through || is_diffuse) {
    path->was_turned_back = true;
    path->last_glass = NULL;
    path->counted.holds = false;
    return;
  }
  note_glass_passed(path, point);
  if (path->apart.passes_glass && path->apart.scatterings == path->scatterings - 1) path->apart.scatterings++;
  if (path->counted.holds) path->counted.turn = path_glass_turn(path, point);
}

// False if the path ends.
static inline bool scatter(Vertex *vertex, const BsdfSample *sample, float random) {
  Path *path = vertex->path;
  if (sample->lobe == LOBE_SUBSURFACE)
    return scatter_under_surface(vertex, vertex->bsdf.sunk / sample->lobe_chance);
  if (sample->lobe == LOBE_CLEAR_SHEET) {
    path->last = vertex->before_sheet;
    pass_sheet(path, &vertex->point, vertex->bsdf.through_sheet / sample->lobe_chance);
    return true;
  }
  if (!follow_lobe(vertex, sample->direction, random)) return false;
  note_side(vertex, sample->lobe == LOBE_TRANSLUCENT);
  if (vertex_takes_lamps_alone(vertex)) path_skip_lamps(path);
  return true;
}

bool path_scatter(Vertex *vertex, const BsdfSample *sample, float random) {
  return scatter(vertex, sample, random);
}

static void foresee_samples(const Vertex *vertices, const BsdfSample *samples, int count) {
  const Bsdf *bsdfs[BUNDLE];
  vec3 directions[BUNDLE];
  for (int i = 0; i < count; i++) {
    bsdfs[i] = &vertices[i].bsdf;
    directions[i] = samples[i].direction;
  }
  bsdfs_foresee(bsdfs, directions, count);
}

// Roulette must not end the very paths that the guide has sent towards the light. So the guide's density counts
// only after this turn's, and is made up for at the mirrors and glass that follow.
int paths_scatter(Vertex *vertices, int count, Path **paths) {
  vec4 randoms[BUNDLE];
  BsdfSample samples[BUNDLE];
  float densities[BUNDLE];
  int going_on = 0;
  draw_for_bsdfs(vertices, count, randoms);
  bool is_guided = count && vertices->path->trail;
  if (is_guided) vertices_sample_guided(vertices, count, randoms, samples, densities);
  for (int i = 0; !is_guided && i < count; i++) samples[i] = bsdf_sample(&vertices[i].bsdf, randoms[i]);
  if (count > 1 && vertices->path->world->materials.any_shader) foresee_samples(vertices, samples, count);
  for (int i = 0; i < count; i++) {
    paths[going_on] = vertices[i].path;
    going_on += scatter(&vertices[i], &samples[i], randoms[i][3]);
    if (!is_guided || vertices[i].bsdf.is_sharp) continue;
    path_dim(vertices[i].path, splat(1 / densities[i]));
    vertices[i].path->guide_density = maxf(densities[i], 1);
  }
  return going_on;
}

void path_turn_sharply(Vertex *vertex, vec3 direction, vec3 factor) {
  Path *path = vertex->path;
  vec3 normal = vertex->surface.N;
  bool refracts = vertex->parts_media && dot(direction, normal) < 0;
  if (path->differentials)
    differentials_turn(path->differentials, &vertex->point, normal, path->ray.direction, direction,
                       refracts ? media_ior(&path->media, path->hue) / media_ior(&vertex->beyond, path->hue) : 1);
  path->weight *= factor;
  path->last = (LastScattering){
      .lamp_weight.specular = path->weight, .receiver.position = vertex->point.position, .density = 1e18F};
  path->order = 2;
  path->scatterings++;
  path->ray = (Ray){
      .origin = rays_start(path->world, &vertex->point, direction), .direction = direction, .length = INFINITY};
  note_side(vertex, false);
}

static Outcome meet_glass(Vertex *vertex) {
  if (glass_prepare_bsdf(vertex)) return SCATTERS;
  go_straight_on(vertex->path, &vertex->point);
  note_glass_passed(vertex->path, &vertex->point);
  vertex->path->last.is_behind_glass = true;
  vertex->path->last.is_behind_sheet = false;
  enter_media(vertex->path, &vertex->beyond);
  return GOES_STRAIGHT_ON;
}

// Shadow rays pass a clear sheet however few bounces are left, so paths must too.
static Outcome pass_last_surface(Path *path, const Point *point, Surface *s) {
  if (!point->material->is_clear_sheet || s->roughness > MIN_ROUGHNESS) return ENDS;
  formula_prepare_microfacets(s);
  pass_sheet(path, point, s->transmitted_share);
  return largest(path->weight) > 0 ? GOES_STRAIGHT_ON : ENDS;
}

// The vertex has its path and its point, and its surface if that runs a shader.
static Outcome meet_surface(Vertex *vertex) {
  Path *path = vertex->path;
  const Settings *settings = path->world->stage->settings;
  const Point *point = &vertex->point;
  Surface *s = &vertex->surface;
  const Materials *materials = &path->world->materials;
  const RayMaterial *met = point->material;  // one that touches it may take its place
  vertex->parts_media = (materials->any_glass || materials->any_volume) && glass_find_media(vertex);
  if (!point_runs_shader(point) || point->material != met) point_surface(point, -path->ray.direction, s);
  s->multiscatter = settings->multiscatter;
  if (path->order == 0) path->sums->coverage++;
  bool measures = path->order == 0 && path->gather == GATHER_IRRADIANCE;
  if (measures) {
    make_matte(s, splat(1));
    path->weight *= PI;
  }
  if (path->gather == GATHER_SHADOW) s->features &= ~FEATURE_SUBSURFACE;  // it ends here, so it takes no walk
  if (point->material->glows && !measures) gather_emission(path, point, s);
  if (path->scatterings > settings->bounces) return pass_last_surface(path, point, s);
  if (point->material->is_solid_glass && !measures) return meet_glass(vertex);
  if (point->material->is_clear_sheet) vertex->before_sheet = path->last;
  if (path->scatterings && path->last.density < 1 && path->lit->lamps.any_cannot_be_met &&
      !point->material->is_glass) {
    s->roughness = maxf(s->roughness, THROWING_ROUGHNESS);
    s->clearcoat_roughness = maxf(s->clearcoat_roughness, THROWING_ROUGHNESS);
  }
  bsdf_of_surface(&vertex->bsdf, s, point->smooth, 1);
  return SCATTERS;
}

static void guide_denoiser(const Vertex *vertex) {
  const Surface *s = &vertex->surface;
  bool is_mirror = vertex->bsdf.is_sharp && vertex->bsdf.lobe_count && !(s->features & FEATURE_SUBSURFACE);
  bool is_classic = s->shading > SHADING_UNLIT && s->shading < SHADING_COOK_TORRANCE;
  if (!is_mirror) set_guides(vertex->path, is_classic ? s->diffuse : s->base_color, s->N);
}

static void gather_up_to(Path *path, const Hit *hit) {
  if (path->scatterings) gather_on_the_way(path, hit->object != NO_OBJECT ? hit : NULL);
}

// Casts each path's ray, and adds the light that it meets on the way.
static void cast(const World *world, Path *const *paths, int count, Hit *hits) {
  if (count < 1) return;
  Ray rays[BUNDLE];
  HitFilter filters[BUNDLE];
  for (int i = 0; i < count; i++) {
    rays[i] = paths[i]->ray;
    path_set_filter(paths[i], &filters[i]);
  }
  rays_first_hits(world, &(RayBatch){.rays = rays, .count = count, .spread = path_spread(paths[0], 0)}, filters,
                  hits);
  for (int i = 0; i < count; i++) gather_up_to(paths[i], &hits[i]);
}

static void run_shaders(Vertex *vertices, int count) {
  const Point *points[BUNDLE];
  vec3 views[BUNDLE];
  Surface *surfaces[BUNDLE];
  for (int i = 0; i < count; i++) {
    points[i] = &vertices[i].point;
    views[i] = -vertices[i].path->ray.direction;
    surfaces[i] = &vertices[i].surface;
  }
  if (count > 0) points_run_shaders(points, views, surfaces, count);
}

// The paths that have met a surface get a vertex, with its point; the count of those is returned.
static int arrive(const World *world, Path *const *paths, const Hit *hits, int count, Vertex *vertices) {
  if (count < 1) return 0;
  // Those that met something go to the front of `order`. A branch here would be mispredicted too often.
  int order[BUNDLE], met = 0, missed = count;
  for (int i = 0; i < count; i++) {
    bool is_met = hits[i].object != NO_OBJECT;
    order[is_met ? met : missed - 1] = i;
    met += is_met;
    missed -= !is_met;
  }
  const Sky *sky = &paths[0]->lit->sky;
  for (int i = met; sky->table && paths[0]->order && i < count; i++) {
    SkySample escape = sky_sample_along(sky, paths[order[i]]->ray.direction);
    sky_prefetch(sky, &escape);
  }
  for (int i = 0; i < met; i++) {
    vertices[i].path = paths[order[i]];
    if (i == 0 || hits[order[i]].triangle != hits[order[i - 1]].triangle) {
      point_of_hit(world, &vertices[i].path->ray, &hits[order[i]], &vertices[i].point);
      continue;
    }
    vertices[i].point = vertices[i - 1].point;
    point_move_to_hit(world, &vertices[i].path->ray, &hits[order[i]], &vertices[i].point);
  }
  for (int i = met; i < count; i++) leave_scene(paths[order[i]]);
  if (world->materials.any_shader) run_shaders(vertices, met);
  return met;
}

Outcome path_meet(Path *path, Hit hit, Vertex *vertex, SmoothFog *fog) {
  gather_up_to(path, &hit);
  if (path->world->fogs.count)
    fog_cross_smoothly(path, hit.object != NO_OBJECT ? hit.distance : path->ray.length, fog);
  return arrive(path->world, &path, &hit, 1, vertex) ? meet_surface(vertex) : ENDS;
}

// Those that go on are left in `paths`, and their count is returned.
static int pass_surfaces(const World *world, Path **paths, const Hit *hits, int count) {
  Vertex vertices[BUNDLE];
  int met = arrive(world, paths, hits, count, vertices), scattering = 0, going_on = 0;
  for (int i = 0; i < met; i++) {
    Vertex *vertex = &vertices[scattering];
    if (i != scattering) {
      vertex->path = vertices[i].path;
      vertex->point = vertices[i].point;
      if (point_runs_shader(&vertex->point)) vertex->surface = vertices[i].surface;
    }
    Outcome outcome = meet_surface(vertex);
    if (outcome == GOES_STRAIGHT_ON) paths[going_on++] = vertex->path;
    if (outcome == SCATTERS && !vertex->path->has_guides) guide_denoiser(vertex);
    scattering += outcome == SCATTERS && vertex->bsdf.lobe_count;
  }
  gather_direct(vertices, scattering, SAMPLE_ALL);
  if (scattering && vertices->path->gather == GATHER_SHADOW) return 0;
  going_on += paths_scatter(vertices, scattering, paths + going_on);
  for (int i = 0; i < going_on; i++) paths[i]->step++;
  return going_on;
}

// Takes each path past its next surface, or its next scattering in fog. Likewise.
static int advance(const World *world, Path **paths, int count) {
  Hit hits[BUNDLE];
  Path *turned[BUNDLE];
  int turned_count = 0;
  cast(world, paths, count, hits);
  if (world->fogs.count) count = fog_cross(paths, hits, count, turned, &turned_count);
  count = pass_surfaces(world, paths, hits, count);
  for (int i = 0; i < turned_count; i++) paths[count++] = turned[i];
  return count;
}

// Those that the lens lets out are left in `paths`, and their count is returned.
static int leave_camera(const World *world, Path **paths, int count, int x, int y) {
  vec4 randoms[BUNDLE];
  Draws draws;
  for (int i = 0; i < count; i++) draws_add_path(&draws, i, paths[i], FOR_CAMERA);
  sampler_draw(&draws, count, randoms);
  for (int i = 0; i < count && paths[0]->gather != GATHER_LIGHT; i++) randoms[i] = (vec4){0.5F, 0.5F, 0, 0};
  float lens_radius = (float)world->camera.view.lens_radius;
  for (int i = 0; i < count; i++) {
    vec2 lens = lens_radius > 0 ? on_circle(randoms[i][3]) * (lens_radius * sqrtf(randoms[i][2])) : splat(0);
    paths[i]->ray = camera_ray(&world->camera, x + (double)randoms[i][0], y + (double)randoms[i][1],
                               (const double[]){lens[0], lens[1]});
  }
  for (int i = 0; world->materials.any_dispersion && i < count; i++)
    paths[i]->hue = path_random(paths[i], FOR_HUE)[0];
  int leaving = 0;
  for (int i = 0; i < count; i++)
    if (paths[i]->ray.length >= 0) paths[leaving++] = paths[i];
  return leaving;
}

void paths_follow(const World *world, Path **paths, int count) {
  for (int step = 0; count > 0 && step < MAX_STEPS; step++) count = advance(world, paths, count);
}

void paths_trace(const LitWorld *lit, const PathRun *run, PixelSums *sums) {
  const World *world = &lit->world;
  uint32_t seed =
      (uint32_t)hash_word(hash_word(0, (uint64_t)world->stage->seed), (uint64_t)run->y << 32 | (uint64_t)run->x);
  Path fresh = path_of(lit, run->gather, (Sampler){.seed = seed}, sums);
  fresh.uses_sky_sight = true;
  Path bundle[BUNDLE], *paths[BUNDLE];
  Trail trails[BUNDLE];
  for (int first = run->first; first < run->end; first += BUNDLE) {
    int count = MIN(run->end - first, BUNDLE);
    for (int i = 0; i < count; i++) {
      paths[i] = &bundle[i];
      bundle[i] = fresh;
      bundle[i].sampler.index = (uint32_t)(first + i);
      if (run->guide)
        bundle[i].trail =
            trail_start(&trails[i], run->guide, run->x, run->y, run->light_before / (float)MAX(run->first, 1));
    }
    paths_follow(world, paths, leave_camera(world, paths, count, run->x, run->y));
    float mean = run->teaches ? (run->light_before + pixel_sums_light(sums)) / (float)(first + count) : 0;
    for (int i = 0; mean > 0 && i < count; i++) trail_teach(&trails[i], bundle[i].light, mean);
  }
}
