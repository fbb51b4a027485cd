// What a chain does at each surface that it meets.
#include "base/hash.h"
#include "trace/estimate/fog_glow.h"
#include "trace/estimate/fog_shafts.h"
#include "trace/indirect/chain_state.h"
#include "trace/indirect/lamp_images.h"

enum { MAX_SURFACES = 160, MAX_SPLITS = 2, TRAPPED_AFTER = 120, BRANCH_TRAPPED_AFTER = 16 };

#define FAINT_SHARE 0.003F        // of a surfel's light; no chain is begun for less
#define REFRACTED_SPREAD 0.7F     // in radians, over alpha; of two faces of common glass
#define LEAST_SPLIT_WEIGHT 0.03F  // see cast_through_layers
#define RAYS_SEEN_TOGETHER 4.0F   // about how many chains of a rough lobe a pixel has

typedef struct Branch {
  vec3 direction, share;
  bool skips_lamps;  // a leaf has their highlights
} Branch;

static void turn(Vertex *vertex, Branch branch) {
  path_turn_sharply(vertex, branch.direction, branch.share);
  if (branch.skips_lamps) path_skip_lamps(vertex->path);
}

// A copy of a vertex, whose path may go another way.
typedef struct Fork {
  Vertex vertex;
  Path path;
  Differentials differentials;
} Fork;

static void fork_path(const Path *path, Fork *fork) {
  fork->path = *path;
  if (!path->differentials) return;
  fork->differentials = *path->differentials;
  fork->path.differentials = &fork->differentials;
}

static void fork_vertex(const Vertex *vertex, Fork *fork) {
  fork_path(vertex->path, fork);
  fork->vertex = *vertex;
  fork->vertex.path = &fork->path;
}

// Those without a size, whichever way the chain goes on.
static void mirror_lamps(Chains *chains, const Vertex *vertex, Branch back) {
  if (!path_has_cell(vertex->path)) return chain_add_highlights(chains, vertex);
  // Where the ray skims a curve, most of its cell passes over that, and would leave false streaks on ripples.
  if (!vertex->point.is_flat) back.share *= minf(square(dot(vertex->surface.V, vertex->surface.N) / 0.3F), 1);
  Fork fork;
  fork_vertex(vertex, &fork);
  turn(&fork.vertex, back);
  path_add_lamp_images(&fork.path, 2 * vertex->bsdf.facets.stretch[0]);
}

// NOLINTNEXTLINE(misc-no-recursion): a branch has no branches
static void branch_off(Chains *chains, const Vertex *vertex, Branch branch) {
  Fork fork;
  fork_vertex(vertex, &fork);
  branch.share *= chains->branch_gain;
  turn(&fork.vertex, branch);
  fork.path.step++;
  Course course = chains->course;
  if (largest(fork.path.weight) > FAINT_SHARE * chains->branch_gain) chain_follow(chains, &fork.path, IS_A_BRANCH);
  chains->course = course;
}

// Curved glass shows a lamp so small that the rays of a blurred lobe would seldom meet it. So each takes the lamps
// over the solid angle that it stands for, as a sharp one does over its cell.
static void spread_out(Chains *chains, Path *path) {
  chains->course.cone = differentials_of_cone(path->ray.direction, chains->course.spread);
  path->differentials = &chains->course.cone;
}

// Such a reflection is left to a branch, or counts as matte. That would be far off for a dark, polished floor.
static bool is_faint(Duty duty, vec3 mirrored, vec3 matte) {
  return largest(mirrored) < 0.25F && (duty != CHOOSES || total(mirrored) < 0.3F * total(matte));
}

// The two ways from a smooth surface.
typedef struct Ways {
  Branch back, on;
} Ways;

static Ways ways_from(const Vertex *vertex, vec3 mirrored, bool has_leaf, Duty duty) {
  const Bsdf *bsdf = &vertex->bsdf;
  unsigned lobes = bsdf_lobe_bits(bsdf);
  vec3 V = vertex->surface.V, N = vertex->surface.N;
  Branch back = {reflect(V, N), mirrored, has_leaf && !vertex->path->mirrors_lamps}, on = {-V, splat(0)};
  back.direction -= vertex->point.smooth * (2 * minf(dot(back.direction, vertex->point.smooth), 0));
  if (lobes & LOBE_BIT(LOBE_REFRACTION)) {
    float reflectance = boundary_reflectance(bsdf->boundary, maxf(dot(V, N), 0));
    back.share += bsdf->only_transmits ? 0 : reflectance;
    on = (Branch){normalize(boundary_refract(bsdf->boundary, V, N)), bsdf->refracted * (1 - reflectance)};
    // Total reflection can lead a chain on and on along a thin wall. It would come out at a slant somewhere, so it
    // does here.
    if (reflectance >= 1 && vertex->path->step > (duty == IS_A_BRANCH ? BRANCH_TRAPPED_AFTER : TRAPPED_AFTER)) {
      on = (Branch){normalize(-V - vertex->point.smooth * 0.1F), splat(1)};
      back.share = splat(0);
    }
  } else if (lobes & GLASS_LOBES) {
    on.share = lobes & LOBE_BIT(LOBE_CLEAR_SHEET) ? bsdf->through_sheet : vertex->surface.transmitted_share;
  }
  return (Ways){back, on};
}

// `matte` is the albedo of the vertex's leaf, if it has one.
// NOLINTNEXTLINE(misc-no-recursion)
static bool go_exactly(Chains *chains, Vertex *vertex, vec3 mirrored, vec3 matte, Duty duty) {
  const Bsdf *bsdf = &vertex->bsdf;
  Path *path = vertex->path;
  unsigned lobes = bsdf_lobe_bits(bsdf);
  bool has_leaf = largest(matte) > 0, refracts = lobes & LOBE_BIT(LOBE_REFRACTION);
  if (refracts && chains->course.is_blurred && !path->differentials) spread_out(chains, path);
  Ways ways = ways_from(vertex, mirrored, has_leaf, duty);
  Branch back = ways.back, on = ways.on;
  if (!has_leaf && bsdf->surface && !bsdf->only_transmits && path->lit->lamps.any_cannot_be_met)
    mirror_lamps(chains, vertex, back);
  // A branch leaves glass as soon as it can. Near the critical angle, the brighter way would never lead out.
  bool goes_on = total(on.share) > (duty == IS_A_BRANCH && refracts ? 0.1F : 1) * total(back.share);
  Branch major = goes_on ? on : back, minor = goes_on ? back : on;
  if (duty == BRANCHES && total(minor.share) > 0) branch_off(chains, vertex, minor);
  if (duty == IS_A_BRANCH) major.share += minor.share;
  if (duty == CHOOSES && total(major.share) > 0) {
    float sum = total(on.share + back.share);
    goes_on = path_random(vertex->path, FOR_BSDF)[2] * sum < total(on.share);
    major = goes_on ? on : back;
    major.share *= sum / total(major.share);
  }
  if (has_leaf && !goes_on && is_faint(duty, major.share, matte)) {
    if (duty == BRANCHES) branch_off(chains, vertex, major);
    return false;
  }
  if (goes_on && lobes & LOBE_BIT(LOBE_CLEAR_SHEET))
    return path_scatter(
        vertex, &(BsdfSample){.lobe = LOBE_CLEAR_SHEET, .lobe_chance = total(on.share) / total(major.share)}, 0);
  turn(vertex, major);
  if (refracts && !path->was_turned_back && path_has_cell(path))
    path_add_lamp_images(path, REFRACTED_SPREAD * bsdf->facets.stretch[0]);
  return true;
}

void chain_widen(Chains *chains, const Path *path, float lobe_alpha) {
  float alpha = 1 / sqrtf(4 * PI * RAYS_SEEN_TOGETHER * path->last.density);
  chains->course.roughness = maxf(chains->course.roughness, minf(sqrtf(alpha), BLURRED_ROUGHNESS));
  chains->course.spread = minf(2 * alpha, 6 * lobe_alpha);
}

// A flat face needs none, and its creases would keep their noise.
static void note_shaping(Chains *chains, const Vertex *vertex) {
  if (vertex->point.is_flat || bsdf_lobe_bits(&vertex->bsdf) & GLASS_LOBES) return;
  chains->shaping += with_last(vertex->surface.N, gloss_tolerance(vertex->bsdf.facets.stretch[0]));
  chains->shapings++;
}

static bool go_by_chance(Chains *chains, Vertex *vertex, Sampling sampling) {
  Path *path = vertex->path;
  bool takes_lamps_apart = chains->course.is_blurred && !(bsdf_lobe_bits(&vertex->bsdf) & GLASS_LOBES);
  if (chains->is_exact && !chains->course.is_blurred && largest(path->weight) > 0.25F) note_shaping(chains, vertex);
  path->sums = chain_take_chance(chains, path, path->weight * path->eta_scale);
  path->differentials = NULL;
  path->brightest_sky = chains->work->brightest_sky;
  if (takes_lamps_apart && path->lit->lamps.count) {
    Lobes light = chain_lamp_light(chains, vertex, false);
    path_add_rest(path, path->weight * path->eta_scale * (light.diffuse + light.specular));
  }
  bool is_far_face = frost_gather_lamps(&chains->course.pane, vertex);
  chains->course.pane = frost_aim_at_lamp(vertex);
  gather_direct(vertex, 1, takes_lamps_apart || is_far_face ? SAMPLE_REST : sampling);
  vec4 random = path_random(path, FOR_BSDF);
  BsdfSample sample = bsdf_sample(&vertex->bsdf, random);
  bool goes_on = path_scatter(vertex, &sample, random[3]);
  if (takes_lamps_apart) path_skip_lamps(path);
  if (is_far_face) path->last.lamp_weight = (Lobes){0};
  chains->course.is_blurred = true;
  chain_widen(chains, path, vertex->bsdf.facets.stretch[0]);
  return goes_on;
}

static bool has_only_sharp_gloss(const Vertex *vertex) {
  unsigned lobes = bsdf_lobe_bits(&vertex->bsdf);
  return lobes & LOBE_BIT(LOBE_MIRROR) && !(lobes & LOBE_BIT(LOBE_SHEEN)) &&
         vertex->bsdf.facets.stretch[0] <= GLOSS_SHARP_ALPHA &&
         (!(lobes & LOBE_BIT(LOBE_COAT)) || vertex->surface.coat_alpha <= GLOSS_SHARP_ALPHA);
}

static Glosses unfollowed_glosses(const Vertex *vertex, bool has_sharp_ones) {
  const Bsdf *bsdf = &vertex->bsdf;
  const Surface *s = bsdf->surface;
  unsigned lobes = bsdf_lobe_bits(bsdf);
  float least = has_sharp_ones ? 0 : FAINT_CHAIN_ALPHA;
  Glosses glosses = {0};
  if (lobes & LOBE_BIT(LOBE_MIRROR) && bsdf->facets.stretch[0] >= least) glosses.front = s->mirror_share;
  if (lobes & (LOBE_BIT(LOBE_PHONG) | LOBE_BIT(LOBE_BLINN))) glosses.front = bsdf->gloss_albedo;
  if (lobes & LOBE_BIT(LOBE_COAT) && s->coat_alpha >= least) glosses.coat = splat(s->coat_share);
  if (lobes & LOBE_BIT(LOBE_SHEEN) && vertex->point.material->staged->has_traced_sheen)
    glosses.coat = s->sheen_share;
  return glosses;
}

// False if the chain ends here.
// NOLINTNEXTLINE(misc-no-recursion)
static bool pass_vertex(Chains *chains, Vertex *vertex, Duty duty) {
  Bsdf *bsdf = &vertex->bsdf;
  const Surface *s = bsdf->surface;
  unsigned lobes = bsdf_lobe_bits(bsdf), mirrors = LOBE_BIT(LOBE_MIRROR) | LOBE_BIT(LOBE_COAT);
  float alpha = bsdf->facets.stretch[0];
  if (!lobes) return false;
  bool counts_as_rough = alpha > GLOSS_SHARP_ALPHA || (chains->course.is_blurred && !(lobes & GLASS_LOBES));
  if (!(lobes & ~(mirrors | GLASS_LOBES)) && counts_as_rough && (alpha < STRONG_CHAIN_ALPHA || lobes & GLASS_LOBES))
    return go_by_chance(chains, vertex, SAMPLE_ALL);
  bsdf_find_albedo(bsdf);
  vec3 mirrored = splat(0), matte = bsdf->albedo;
  if (lobes & LOBE_BIT(LOBE_MIRROR) && alpha < FAINT_CHAIN_ALPHA) mirrored += s->mirror_share;
  if (lobes & LOBE_BIT(LOBE_COAT) && s->coat_alpha < FAINT_CHAIN_ALPHA) mirrored += s->coat_share;
  if (lobes & LOBE_BIT(LOBE_TRANSLUCENT)) matte += s->translucent_share;
  bool has_leaf = largest(matte - mirrored) > 1e-4F;
  vec3 unmirrored = has_leaf ? lanes_max(matte - mirrored, splat(0)) : splat(0);
  bool is_followed = duty < IS_A_BRANCH || !is_faint(duty, mirrored, unmirrored);
  if (is_followed) matte = unmirrored;
  vertex->path->mirrors_lamps = has_leaf && duty < IS_A_BRANCH && has_only_sharp_gloss(vertex);
  Glosses glosses = has_leaf && duty != IS_A_BRANCH ? unfollowed_glosses(vertex, !is_followed) : (Glosses){0};
  if (has_leaf && chains->leaves) chain_add_leaves(chains, vertex, matte, glosses);
  chains->albedo += matte * vertex->path->weight;
  bool is_sharp = !(lobes & GLASS_LOBES) || alpha <= GLOSS_SHARP_ALPHA;
  if (is_sharp) return go_exactly(chains, vertex, mirrored, unmirrored, duty);
  bsdf_keep_glass(bsdf);
  return go_by_chance(chains, vertex, SAMPLE_ALL);
}

// Only a flat mirror or a pane shows the beams in fog as finely as the camera does.
static float beam_detail(const Chains *chains, const Path *path) {
  if (chains->course.is_blurred) return LEAST_BEAM_DETAIL;
  float spread = path->differentials ? differentials_width(path->differentials) : 0;
  float sharpness = 1 / (1 + spread * (float)chains->work->pyramid->levels->height);
  return maxf(minf(largest(path->weight), 1) * sharpness, LEAST_BEAM_DETAIL);
}

// Through glass, a chain sees about the fog that its cell would.
static Outcome meet(Chains *chains, Path *path, Hit hit, Vertex *vertex) {
  const Work *work = chains->work;
  const FogGlow *glow = work->fog_glow;
  if (!glow) return path_meet(path, hit, vertex, NULL);
  vec3 direction = -vec_at(work->surfels->hits[chains->owner].view);
  const FogShafts *shafts = work->fog_shafts;
  int x = chains->surfel->x, y = chains->surfel->y;
  vec3 luminance = path->was_turned_back ? glow->mean : fog_glow_at(glow, x, y, direction, 0);
  ShaftReading seen =
      path->was_turned_back ? shafts->mean : fog_shafts_at(shafts, x / shafts->stride, y / shafts->stride);
  SmoothFog fog = {luminance + seen.luminance, seen.halo_share,           work->glow_field,
                   work->photon_beams,         beam_detail(chains, path), chains->surfel->cell_size};
  Outcome outcome = path_meet(path, hit, vertex, &fog);
  chains->fog_variance += fog.variance;
  return outcome;
}

// False if the chain ends there.
// NOLINTNEXTLINE(misc-no-recursion)
static bool take_step(Chains *chains, Path *path, Hit hit, Duty duty) {
  Vertex vertex;
  path->mirrors_lamps = false;
  Outcome outcome = meet(chains, path, hit, &vertex);
  if (outcome == ENDS) return false;
  chains->route += (uint32_t)hash_word(path->step, vertex.point.hit.object);
  bool goes_on = outcome != SCATTERS || pass_vertex(chains, &vertex, duty);
  path->step++;
  return goes_on;
}

// Chance would leave a surface that is partly there full of holes. So a sharp chain leaves a copy of itself at
// each, with that one's share of its weight. Beyond the first few it goes by chance, and is smoothed.
// NOLINTNEXTLINE(misc-no-recursion)
static Hit cast_through_layers(Chains *chains, Path *path, Duty duty) {
  HitFilter filter;
  Hit hit;
  path_set_filter(path, &filter);
  bool splits = path->world->materials.any_missed && !chains->course.is_blurred;
  for (int layer = 0; splits && largest(path->weight) > LEAST_SPLIT_WEIGHT; layer++) {
    HitFilter any = filter;
    any.min_opacity = FAINT_SHARE;
    if (!rays_first_hit(path->world, &path->ray, &any, &hit) ||
        !world_material(path->world, hit.object)->may_be_missed)
      return hit;
    Point point;
    point_of_hit(path->world, &path->ray, &hit, &point);
    float opacity = point_opacity(&point);
    if (opacity >= 1) return hit;
    if (point.material->has_inside || layer == MAX_SPLITS) {
      path->sums = chain_take_chance(chains, path, path->weight * path->eta_scale);
      break;
    }
    Fork fork;
    fork_path(path, &fork);
    path_dim(&fork.path, splat(opacity));
    Course course = chains->course;
    if (take_step(chains, &fork.path, hit, duty)) chain_follow(chains, &fork.path, duty);
    chains->course = course;
    path_dim(path, splat(1 - opacity));
    filter.passed = hit.distance;
  }
  rays_first_hit(path->world, &path->ray, &filter, &hit);
  return hit;
}

// NOLINTNEXTLINE(misc-no-recursion)
void chain_follow(Chains *chains, Path *path, Duty duty) {
  while (path->step < MAX_SURFACES && largest(path->weight) > 1e-4F)
    if (!take_step(chains, path, cast_through_layers(chains, path, duty), duty)) return;
}

bool chain_enter_glass(Chains *chains, Path *path) {
  vec3 view = -path->ray.direction;
  Vertex vertex;
  if (meet(chains, path, path_cast(path), &vertex) != SCATTERS || !(bsdf_lobe_bits(&vertex.bsdf) & GLASS_LOBES))
    return false;
  path->weight /= lanes_max(glass_transmitted_share(path->world, &vertex.point, view), splat(1e-6F));
  bsdf_keep_glass(&vertex.bsdf);
  bool goes_on =
      vertex.bsdf.facets.stretch[0] <= GLOSS_SHARP_ALPHA
          ? go_exactly(chains, &vertex, splat(0), splat(0), GOES_ONE_WAY)
          : go_by_chance(chains, &vertex, vertex.point.material->is_solid_glass ? SAMPLE_ALL : SAMPLE_REST);
  if (!vertex.point.material->is_solid_glass && chains->course.is_blurred) path_skip_lamps(path);
  path->step++;
  return goes_on;
}
