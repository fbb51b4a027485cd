// What path.c and direct.c share. A pixel's paths are followed a bundle at a time, and each small step is taken for
// all of them before the next. One path is a long chain in which each result waits for the one before, but a
// processor can overlap the steps of several.
#pragma once

#include "rays/differentials.h"
#include "rays/media.h"
#include "rays/transmittance.h"
#include "trace/bsdf.h"
#include "trace/path.h"

// The least that a mirror has, as a matte surface sees it, beside a lamp without a size. Otherwise next to no path
// would find the patch that it throws (Kaplanyan and Dachsbacher 2013).
#define THROWING_ROUGHNESS 0.1F

// How light was sampled where the path last scattered. Light that its ray then meets is weighed against that.
typedef struct LastScattering {
  Lobes lamp_weight;  // as Path.weight, for lamps
  Receiver receiver;
  float density;    // of the ray's direction
  float travelled;  // from there to the start of the ray, which is further if it went straight on
  bool sampled_each_lamp, sampled_rest;
  bool skips_sky;        // whoever began the path has counted the sky that this ray meets
  bool is_behind_glass;  // the path has since passed a face between like media, where shadow rays end
  bool is_behind_sheet;  // the last thing that it passed is a clear sheet, through which it has met its lamps
} LastScattering;

// For the rasteriser's chains. Shadow rays have brought the lamps' light to the last reflection, also through
// glass, except for glass_bent_share.
typedef struct CountedLamps {
  vec3 direction;  // in which the path left there
  vec4 turn;       // the sum of glass_turn since
  bool holds;
} CountedLamps;

// The share of a lamp's light on a surface that is sampled apart. `share` may be NULL.
typedef struct LampsApart {
  float (*share)(const void *user, const Lamps *lamps, const Lamp *lamp, const Point *point);
  const void *user;
} LampsApart;

// For the rasteriser's estimates, which sample glowing things by themselves at one of a path's scatterings. The
// path takes no samples of them there, and what its ray then meets of them goes to TERM_EMISSION.
typedef struct SampledApart {
  int scatterings;    // of the path, once it has left there; 0 if there is no such place
  bool passes_glass;  // so it holds also for what the ray meets beyond glass
  float min_peak;     // unless it is 0, the environment is left out too where its map's channels add up to more
  LampsApart lamps;   // for the surface that the ray meets
} SampledApart;

typedef struct Path {
  Ray ray;
  vec3 weight;      // what a luminance that arrives along the ray adds to the pixel
  vec3 matte_part;  // the share of that which leaves the first surface by its diffuse lobes
  LastScattering last;
  CountedLamps counted;
  const LitWorld *lit;
  const World *world;  // which is its
  PixelSums *sums;
  Trail *trail;  // NULL if it is not guided
  // Unless it is NULL, the lamps and the sky that the ray meets are averaged over its cell, without further rays.
  Differentials *differentials;
  Sampler sampler;
  Gather gather;
  uint32_t step;    // surfaces met
  int scatterings;  // so far
  int order;        // 0 on the camera's ray, 1 on the ray that leaves the first surface, and then more
  SampledApart apart;
  // For the rasteriser's estimates: unless it is NULL, these bring the fog what mirrors and glass throw of the
  // lamps.
  const struct PhotonBeams *photon_beams;
  bool follows_photons;  // so far, it has met only mirrors and glass since it left such fog
  Media media;
  float brightest_sky;  // that a ray counts where it could not be sampled; less than INFINITY trades light for calm
  float guide_density;  // at its last turn that was not sharp, if that is above 1
  float hue;            // for dispersion
  float eta_scale;      // eta_scale_in its media
  float light;          // all channels of what it has added by scattering
  const StageObject *last_glass;  // the last but a clear sheet that it has gone through since it was turned back
  bool is_one_hue;
  bool was_turned_back;  // by any lobe on the near side, where lamps were then seen straight through glass
  bool has_guides, uses_sky_sight;
  bool mirrors_lamps;  // a mirrored ray will meet those that it can, so sampling them leaves out their highlights
} Path;

// At the camera, but without a ray.
static inline Path path_of(const LitWorld *lit, Gather gather, Sampler sampler, PixelSums *sums) {
  return (Path){.weight = splat(1),
                .last = {.density = 1},
                .lit = lit,
                .world = &lit->world,
                .sums = sums,
                .sampler = sampler,
                .gather = gather,
                .media = lit->world.camera_media,
                .brightest_sky = INFINITY,
                .guide_density = 1,
                .eta_scale = 1};
}

static inline vec4 path_random(const Path *path, uint32_t purpose) {
  return sampler_point(sampler_seed(&path->sampler, path->step, purpose), path->sampler.index);
}

static inline void draws_add_path(Draws *draws, int which, const Path *path, uint32_t purpose) {
  draws_set(draws, which, sampler_seed(&path->sampler, path->step, purpose), path->sampler.index, SAMPLER_PARTS);
}

// Luminance goes with the square of the index of refraction. This is the factor from a medium to the camera's.
static inline float eta_scale_in(const Path *path, const Media *media) {
  return square(media_ior(&path->world->camera_media, path->hue) / media_ior(media, path->hue));
}

// The environment is in the air. Only an open mesh lets a path get there from a medium, and then nothing is
// squeezed.
static inline float eta_scale_of_sky(const Path *path, const Media *media) {
  return media->count || !path->world->camera_media.count ? 1 : eta_scale_in(path, media);
}

// It is filled in place: reading a struct back at once, in wider pieces than it was written in, stalls the
// processor.
static inline void path_set_filter(const Path *path, HitFilter *filter) {
  filter->sampler = path->sampler;
  filter->step = path->step;
  filter->min_opacity = path->order == 0 && path->gather != GATHER_LIGHT ? 0.5F : 0;
  filter->culls_backs = path->scatterings == 0;
  filter->passed = 0;
  filter->skips_object = false;
}

// Of a bundle's rays. They stay close together until they have been scattered; `turns` is 1 for rays that go all
// round.
static inline Spread path_spread(const Path *path, uint32_t turns) {
  return path->step + turns == 0 ? RAYS_COHERENT : path->step + turns <= 2 ? RAYS_LOOSE : RAYS_SCATTERED;
}

// Whether its differentials are those of a cell of the picture.
static inline bool path_has_cell(const Path *path) { return path->differentials && !path->differentials->is_cone; }

static inline void path_dim(Path *path, vec3 factor) {
  path->weight *= factor;
  path->last.lamp_weight.diffuse *= factor;
  path->last.lamp_weight.specular *= factor;
}

// After it has taken its new ray.
static inline void path_skip_lamps(Path *path) {
  path->last.lamp_weight = (Lobes){0};
  path->counted = (CountedLamps){.direction = path->ray.direction, .holds = true};
}

// With that of this face.
static inline vec4 path_glass_turn(const Path *path, const Point *point) {
  return path->counted.turn + glass_turn(path->world, point, path->counted.direction);
}

static inline void path_add_rest(Path *path, vec3 light) {
  vec3 matte = light * path->matte_part;
  path->light += total(light);
  path->sums->terms[TERM_REST_MATTE] += matte;
  path->sums->terms[TERM_REST_GLOSS] += light - matte;
}

// Multiple importance sampling, by the power heuristic (Veach 1997).
static inline float power_heuristic(float density, float other_density) {
  return 1 / (1 + square(other_density / density));
}

// A path where it has met a surface that scatters.
typedef struct Vertex {
  Point point;
  Bsdf bsdf;
  Surface surface;
  Media beyond;                 // on its far side; set only if it `parts_media`
  LastScattering before_sheet;  // what counts again if the path goes on through a clear sheet
  Path *path;
  bool parts_media;  // it is a face of a volume, or lies against one
} Vertex;

static inline bool vertex_has_photon_beams(const Vertex *vertex) {
  return vertex->path->follows_photons && vertex->point.material && vertex->point.material->throws_photons;
}

static inline bool path_has_left_apart(const Path *path) {
  return path->scatterings && path->scatterings == path->apart.scatterings;
}

// `light` is the environment's.
static inline bool path_leaves_out_peak(const Path *path, vec3 light) {
  return path->apart.min_peak > 0 &&
         total(light / lanes_max(path->lit->sky.color, splat(1e-30F))) > path->apart.min_peak;
}

static inline bool vertex_has_lamps_apart(const Vertex *vertex) {
  return vertex->path->apart.lamps.share && path_has_left_apart(vertex->path) && vertex->point.material;
}

// Such a path would rarely find a lamp behind a pane by chance, so it samples lamps through glass, as chains do.
// Nor could its next ray leave out a share of each lamp.
static inline bool vertex_takes_lamps_alone(const Vertex *vertex) {
  const RayMaterial *material = vertex->point.material;
  bool any_glass = vertex->path->world->materials.any_glass;
  return vertex->path->photon_beams && (any_glass || vertex_has_lamps_apart(vertex)) && material &&
         !material->is_mirror && !material->is_glass;
}

// The media that a ray from the vertex starts in.
static inline const Media *media_towards(const Vertex *vertex, vec3 direction) {
  return vertex->parts_media && dot(direction, vertex->point.smooth) < 0 ? &vertex->beyond : &vertex->path->media;
}

// Where the path will not go on, SAMPLE_LAMPS_ALONE gets all of the lamps' light that photons do not carry.
typedef enum Sampling { SAMPLE_LAMPS = 1, SAMPLE_REST = 2, SAMPLE_ALL = 3, SAMPLE_LAMPS_ALONE = 5 } Sampling;

// Samples the lamps, or the glowing surfaces and the environment, for up to BUNDLE vertices. It notes how in each
// path's `last`.
void gather_direct(Vertex *vertices, int count, Sampling sampling);
// The light of the lamps with a size that the ray meets. `hit` is NULL if it leaves the scene.
void gather_lamps_met(Path *path, const Hit *hit);

// Sends each vertex's path on by chance. Those that do go on are put in `paths`, and their count is returned.
int paths_scatter(Vertex *vertices, int count, Path **paths);
// Follows up to BUNDLE paths, which have their rays, to their ends.
void paths_follow(const World *world, Path **paths, int count);

// The steps of one path, for the rasteriser's estimates, which choose their own way at each surface.
typedef enum Outcome { ENDS, GOES_STRAIGHT_ON, SCATTERS } Outcome;
// The light in fog that does not come straight from lamps.
typedef struct SmoothFog {
  vec3 glow;        // the luminance that it would show, if it hid all that is behind it; but for the halo
  vec3 halo_share;  // that is not in shadow
  const struct GlowField *field;  // NULL if there is no halo
  const struct PhotonBeams *beams;
  float beam_detail, blur;  // for those
  float variance;           // of the light that marching the lamps has added to the path; it is added to
} SmoothFog;
static inline Hit path_cast(const Path *path) {
  HitFilter filter;
  Hit hit;
  path_set_filter(path, &filter);
  rays_first_hit(path->world, &path->ray, &filter, &hit);
  return hit;
}
// Adds the light that its ray meets on the way to that hit. If it SCATTERS, the vertex is whole. Where `fog` is
// NULL, fog only dims.
Outcome path_meet(Path *path, Hit hit, Vertex *vertex, SmoothFog *fog);
// By chance, or through a clear sheet. False if the path ends. `random` is for Russian roulette.
bool path_scatter(Vertex *vertex, const BsdfSample *sample, float random);
// Along the one direction of a lobe that has no width, whose share is `factor`.
void path_turn_sharply(Vertex *vertex, vec3 direction, vec3 factor);
