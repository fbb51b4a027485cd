#include "trace/indirect/chains.h"

#include "trace/lobes/cosine.h"
#include "trace/path_state.h"
#include "trace/subsurface.h"

enum { MAX_SURFACES = 160, TRAPPED_AFTER = 120, BRANCH_TRAPPED_AFTER = 16 };

#define FAINT_SHARE 0.003F       // of a surfel's light; no chain is begun for less
#define LEAF_ROUGHNESS 0.2F      // a sharper highlight would be found too rarely by one sample of a lamp
#define BLURRED_ROUGHNESS 0.37F  // the same on a curve, in a blurred reflection, whose rays go by chance

// Where light comes both from before and behind a surface, a chain goes the brighter way. One of a surfel's chains
// also sends a branch the other way, on behalf of all. A branch carries both shares the brighter way.
// The chains of a rough lobe go by chance anyway, so each chooses.
typedef enum Duty { GOES_ONE_WAY, BRANCHES, IS_A_BRANCH, CHOOSES } Duty;

typedef struct Chains {
  const Work *work;
  const PhotonMap *photons;
  const Surfel *surfel;
  GArray *leaves;
  uint32_t owner, point;
  float branch_gain;
  bool is_exact;  // the first lobe has no width
  bool has_noise;
  float roughness;  // to which a flat surface's highlight is widened, if it is
  bool is_blurred;  // the chain that is under way has met a lobe that has a width
} Chains;

typedef struct Branch {
  vec3 direction, share;
} Branch;

// The cosine at which its surface is seen.
static float owner_facing(const Chains *chains) {
  return fabsf(dot(vec_at(chains->work->surfels->hits[chains->owner].view), chains->surfel->normal));
}

// What is left of light that goes from a pool's floor to its surface and back, at the slant of total reflection.
static vec3 returning_share(const Vertex *vertex, vec3 albedo) {
  float depth = vertex->point.hit.distance * fabsf(dot(vertex->path->ray.direction, vertex->point.face));
  return albedo * 0.99F * exp_minus(media_absorption(&vertex->path->media) * (4.5F * depth));
}

// Under water, light that cannot get out comes back, which straight rays leave out.
static vec3 leaf_eta_scale(const Vertex *vertex, vec3 albedo) {
  float scale = vertex->path->eta_scale;
  return scale < 1 ? scale / (1 - returning_share(vertex, albedo) * (1 - scale)) : splat(scale);
}

// Whether a ray from the floor of a body of glass gets out, before total reflection sends it to something else.
static bool escapes_glass(const World *world, Ray ray, float ior) {
  enum { MAX_REFLECTIONS = 4 };
  for (int i = 0; i < MAX_REFLECTIONS; i++) {
    Hit hit;
    Point point;
    if (!rays_first_hit(world, &ray, &(HitFilter){.min_opacity = 0.5F}, &hit)) return true;
    point_of_hit(world, &ray, &hit, &point);
    if (!point.material->is_glass) return i == 0;
    if ((1 - square(dot(ray.direction, point.smooth))) * square(ior) < 1) return true;
    ray = (Ray){point.position + point.face * point.margin, reflect(-ray.direction, point.face), INFINITY};
  }
  return true;
}

// A pool lets in the light of only a cone, which leaf_eta_scale counts on. The foot of a glass is lit from all
// round.
static vec3 gain_in_glass(const Vertex *vertex, vec3 albedo) {
  enum { TRIES = 4 };
  const Path *path = vertex->path;
  const Point *point = &vertex->point;
  if (!(path->eta_scale < 1)) return splat(1);
  Basis basis = basis_about(point->face);
  vec3 left = splat(1);
  for (uint32_t i = 0; i < TRIES; i++, left *= returning_share(vertex, albedo)) {
    Ray ray = {point->position + point->face * point->margin,
               basis_out(&basis, cosine_sample(path_random(path, FOR_LAMP_IN_FOG + i))), INFINITY};
    if (escapes_glass(path->world, ray, 1 / sqrtf(path->eta_scale))) break;
  }
  return left / leaf_eta_scale(vertex, albedo);
}

// The chain's own half of the samples, or both. Only both tell the edge of a sharp shadow from noise.
static vec4 lamp_light_at(const Chains *chains, Vertex *lit, bool takes_both) {
  Path path = *lit->path;
  path.weight = splat(1);
  path.eta_scale = 1;
  path.was_turned_back = true;
  lit->path = &path;
  lit->parts_media = false;
  bsdf_of_surface(&lit->bsdf, &lit->surface, lit->point.smooth, 1.5F);
  vec4 light = splat(0);
  uint32_t halves = takes_both ? 2 : 1;
  if (takes_both) path.sampler.index = chains->point;
  for (uint32_t i = 0; i < halves && path.lit->lamps.count; i++, path.sampler.seed ^= 1) {
    PixelSums sums = {0};
    path.sums = &sums;
    gather_direct(lit, 1, SAMPLE_LAMPS_ALONE);
    light += in_half(sums.terms[TERM_REST_MATTE] + sums.terms[TERM_REST_GLOSS], pattern_half(chains->point + i));
  }
  lit->path = NULL;
  return light / (float)halves;
}

static vec4 lamp_light_on_surface(const Chains *chains, const Vertex *vertex, bool takes_both) {
  float least = !chains->is_blurred     ? LEAF_ROUGHNESS
                : vertex->point.is_flat ? chains->roughness
                                        : BLURRED_ROUGHNESS;
  Vertex lit = {.point = vertex->point, .path = vertex->path};
  point_surface(&lit.point, vertex->surface.V, &lit.surface);
  lit.surface.multiscatter = vertex->surface.multiscatter;
  lit.surface.features &= vertex->surface.features & ~FEATURE_THIN;
  lit.surface.roughness = maxf(lit.surface.roughness, least);
  lit.surface.clearcoat_roughness = maxf(lit.surface.clearcoat_roughness, least);
  return lamp_light_at(chains, &lit, takes_both);
}

// Its matte light is that of the place where one random walk comes out, which is returned.
static Point walk_under_leaf(const Chains *chains, const Vertex *vertex, Leaf *leaf) {
  const Path *path = vertex->path;
  WalkEnd end = {.point = vertex->point, .media = path->media};
  subsurface_walk(path->lit, &vertex->surface, path->sampler, path->step, &(Media){0}, &end);
  leaf->gain = end.passing / lanes_max(vertex->surface.base_color, splat(1e-3F));
  leaf->lamps += in_half(end.glow * vertex->bsdf.sunk, pattern_half(chains->point));
  if (!(largest(end.passing) > 0)) return vertex->point;
  end.point.side = vertex->point.side;
  Vertex lit = {.point = end.point, .path = vertex->path};
  lit.surface = (Surface){.shading = SHADING_LAMBERT, .diffuse = end.passing * vertex->bsdf.sunk};
  lit.surface.N = lit.surface.V = end.point.smooth;
  leaf->lamps += in_half(lamp_light_at(chains, &lit, false), pattern_half(chains->point));
  return end.point;
}

static void add_caustic(const Chains *chains, const Path *path, const Point *lit, Leaf *leaf) {
  if (lit->material->is_mirror || lit->material->is_glass) return;
  vec3 position = lit->position + lit->face * lit->margin, albedo = leaf->albedo * leaf->gain;
  path->sums->terms[TERM_REST_GLOSS] +=
      photon_map_dense_light(chains->photons, chains->work, position, lit->smooth) * albedo * leaf->weight;
  if (!leaf->has_lamps) return;
  vec4 light = photon_map_sparse_light(chains->photons, chains->work, position, lit->smooth) * with_mean(albedo);
  leaf->lamps += leaf->half == 0 ? light : in_half(light, leaf->half);
}

// Fewer leaves are lit in a large picture, where more are smoothed together; and in the faint reflection of glass
// that faces the viewer.
static void add_leaf(Chains *chains, const Vertex *vertex, vec3 albedo) {
  const Work *work = chains->work;
  bool walks = bsdf_lobe_bits(&vertex->bsdf) & LOBE_BIT(LOBE_SUBSURFACE);
  bool is_faint = surfel_material(work, chains->owner)->is_traced_glass && !walks &&
                  surfel_role(chains->surfel) != SURFEL_BEHIND && owner_facing(chains) > 0.4F;
  bool takes_both = chains->is_exact && !walks;
  Leaf leaf = {.surfel = *chains->surfel,
               .weight = vertex->path->weight * leaf_eta_scale(vertex, albedo),
               .albedo = albedo,
               .gain = splat(1),
               .half = takes_both ? 0 : pattern_half(chains->point),
               .owner = chains->owner,
               .point = chains->point,
               .thinning = (uint8_t)(walks ? 0 : (work->effort < 0) + is_faint)};
  bool is_kept = pattern_keeps(leaf.point, leaf.thinning);
  leaf.has_lamps = is_kept || (chains->is_exact && !is_faint);
  if (leaf.has_lamps && work->lit->lamps.count) leaf.lamps = lamp_light_on_surface(chains, vertex, takes_both);
  leaf.surfel.position = vertex->point.position;
  leaf.surfel.normal = vertex->point.smooth;
  leaf.surfel.cell_size *= 3;  // a reflection widens it by an unknown amount
  leaf.surfel.kind = (uint32_t)vertex->path->scatterings % 4;
  Point lit = walks ? walk_under_leaf(chains, vertex, &leaf) : vertex->point;
  add_caustic(chains, vertex->path, &lit, &leaf);
  if (is_kept) leaf.gain *= gain_in_glass(vertex, albedo);
  if (is_kept)
    leaf.landing = landing_of(chains->work->world, &lit, min_cell_for(chains->work, chains->surfel),
                              pattern_half(chains->point));
  g_array_append_val(chains->leaves, leaf);
}

static void follow(Chains *chains, Path *path, Duty duty);

// NOLINTNEXTLINE(misc-no-recursion): a branch has no branches
static void branch_off(Chains *chains, const Vertex *vertex, Branch branch) {
  Path path = *vertex->path;
  Vertex copy = *vertex;
  copy.path = &path;
  Differentials differentials = path.differentials ? *path.differentials : (Differentials){0};
  if (path.differentials) path.differentials = &differentials;
  path_turn_sharply(&copy, branch.direction, branch.share * chains->branch_gain);
  path.step++;
  if (largest(path.weight) > FAINT_SHARE * chains->branch_gain) follow(chains, &path, IS_A_BRANCH);
}

// NOLINTNEXTLINE(misc-no-recursion)
static bool go_exactly(Chains *chains, Vertex *vertex, vec3 mirrored, bool has_leaf, Duty duty) {
  const Bsdf *bsdf = &vertex->bsdf;
  unsigned lobes = bsdf_lobe_bits(bsdf);
  vec3 V = vertex->surface.V, N = vertex->surface.N;
  Branch back = {reflect(V, N), mirrored}, on = {-V, splat(0)};
  back.direction -= vertex->point.smooth * (2 * minf(dot(back.direction, vertex->point.smooth), 0));
  if (lobes & LOBE_BIT(LOBE_REFRACTION)) {
    float reflectance = boundary_reflectance(bsdf->boundary, maxf(dot(V, N), 0));
    back.share += bsdf->only_transmits ? 0 : reflectance;
    on = (Branch){normalize(boundary_refract(bsdf->boundary, V, N)), bsdf->refracted * (1 - reflectance)};
    // Total reflection can lead a chain on and on along a thin wall. It would come out somewhere, so it does here.
    if (reflectance >= 1 && vertex->path->step > (duty == IS_A_BRANCH ? BRANCH_TRAPPED_AFTER : TRAPPED_AFTER)) {
      on = (Branch){-vertex->point.smooth, splat(1)};
      back.share = splat(0);
    }
  } else if (lobes & GLASS_LOBES) {
    on.share = lobes & LOBE_BIT(LOBE_CLEAR_SHEET) ? bsdf->through_sheet : vertex->surface.transmitted_share;
  }
  // A branch leaves glass as soon as it can. Near the critical angle, the brighter way would never lead out.
  bool goes_on =
      total(on.share) > (duty == IS_A_BRANCH && lobes & LOBE_BIT(LOBE_REFRACTION) ? 0.1F : 1) * total(back.share);
  Branch major = goes_on ? on : back, minor = goes_on ? back : on;
  if (duty == BRANCHES && total(minor.share) > 0) branch_off(chains, vertex, minor);
  if (duty == IS_A_BRANCH) major.share += minor.share;
  if (duty == CHOOSES && total(major.share) > 0) {
    float sum = total(on.share + back.share);
    goes_on = path_random(vertex->path, FOR_BSDF)[2] * sum < total(on.share);
    major = goes_on ? on : back;
    major.share *= sum / total(major.share);
  }
  if (has_leaf && largest(major.share) < 0.25F && !goes_on) {
    if (duty == BRANCHES) branch_off(chains, vertex, major);
    return false;
  }
  if (goes_on && lobes & LOBE_BIT(LOBE_CLEAR_SHEET))
    return path_scatter(
        vertex, &(BsdfSample){.lobe = LOBE_CLEAR_SHEET, .lobe_chance = total(on.share) / total(major.share)}, 0);
  path_turn_sharply(vertex, major.direction, major.share);
  return true;
}

static bool go_by_chance(Chains *chains, Vertex *vertex, Sampling sampling) {
  Path *path = vertex->path;
  bool takes_lamps_apart = chains->is_blurred && !(bsdf_lobe_bits(&vertex->bsdf) & GLASS_LOBES);
  chains->has_noise = true;
  path->differentials = NULL;
  path->brightest_sky = chains->work->brightest_sky;
  if (takes_lamps_apart && path->lit->lamps.count)
    path_add_rest(path, path->weight * path->eta_scale * lamp_light_on_surface(chains, vertex, false));
  gather_direct(vertex, 1, takes_lamps_apart ? SAMPLE_REST : sampling);
  vec4 random = path_random(path, FOR_BSDF);
  BsdfSample sample = bsdf_sample(&vertex->bsdf, random);
  bool goes_on = path_scatter(vertex, &sample, random[3]);
  if (takes_lamps_apart) path->last.lamp_weight = (Lobes){0};
  chains->is_blurred = true;
  return goes_on;
}

// False if the chain ends here.
// NOLINTNEXTLINE(misc-no-recursion)
static bool pass_vertex(Chains *chains, Vertex *vertex, Duty duty) {
  Bsdf *bsdf = &vertex->bsdf;
  const Surface *s = bsdf->surface;
  unsigned lobes = bsdf_lobe_bits(bsdf), mirrors = LOBE_BIT(LOBE_MIRROR) | LOBE_BIT(LOBE_COAT);
  float alpha = bsdf->facets.stretch[0];
  if (!lobes) return false;
  bool counts_as_rough = alpha > GLOSS_SHARP_ALPHA || (chains->is_blurred && !(lobes & GLASS_LOBES));
  if (!(lobes & ~(mirrors | GLASS_LOBES)) && counts_as_rough && (alpha < STRONG_CHAIN_ALPHA || lobes & GLASS_LOBES))
    return go_by_chance(chains, vertex, SAMPLE_ALL);
  bsdf_find_albedo(bsdf);
  vec3 mirrored = splat(0), matte = bsdf->albedo;
  if (lobes & LOBE_BIT(LOBE_MIRROR) && alpha < FAINT_CHAIN_ALPHA) mirrored += s->mirror_share;
  if (lobes & LOBE_BIT(LOBE_COAT) && s->coat_alpha < FAINT_CHAIN_ALPHA) mirrored += s->coat_share;
  if (lobes & LOBE_BIT(LOBE_TRANSLUCENT)) matte += s->translucent_share;
  bool has_leaf = largest(matte - mirrored) > 1e-4F;
  if (has_leaf)
    add_leaf(chains, vertex,
             lanes_max(matte - (duty >= IS_A_BRANCH && largest(mirrored) < 0.25F ? splat(0) : mirrored), splat(0)));
  if (!(lobes & GLASS_LOBES) || alpha <= GLOSS_SHARP_ALPHA)
    return go_exactly(chains, vertex, mirrored, has_leaf, duty);
  bsdf_keep_glass(bsdf);
  return go_by_chance(chains, vertex, SAMPLE_ALL);
}

// NOLINTNEXTLINE(misc-no-recursion)
static void follow(Chains *chains, Path *path, Duty duty) {
  for (; path->step < MAX_SURFACES && largest(path->weight) > 1e-4F; path->step++) {
    Vertex vertex;
    Outcome outcome = path_find_vertex(path, &vertex, chains->work->fog_glow);
    if (outcome == ENDS || (outcome == SCATTERS && !pass_vertex(chains, &vertex, duty))) return;
  }
}

// The shaders have the lamps and the environment that the first ray meets.
static bool start_reflection(const Chains *chains, Path *path, const GlossLobe *lobe, const GlossSampler *sampler,
                             int number) {
  path->ray = gloss_sample(sampler, number);
  if (!(dot(path->ray.direction, chains->surfel->normal) > 0)) return false;
  path->ray.origin =
      surfel_ray_origin(path->world, chains->work->surfels, chains->owner, path->ray.origin, path->ray.direction);
  bool is_rough = lobe->alpha > GLOSS_SHARP_ALPHA;
  path->last = (LastScattering){.receiver = {path->ray.origin, chains->surfel->normal},
                                .density = is_rough ? gloss_density(lobe, path->ray.direction) : 1,
                                .sampled_rest = is_rough,
                                .skips_sky = true};
  for (int i = 0; path->differentials && sampler->spans_cell && i < 2; i++) {
    path->differentials->origin[i] = sampler->origin_steps[2 * i + 1];
    path->differentials->direction[i] = sampler->mirror_steps[2 * i + 1];
  }
  path->order = path->scatterings = 1;
  path->step = 1;
  path->was_turned_back = true;
  return true;
}

// The ray comes from just before the surfel; at a slant from further, or it might start within the glass.
// The shaders multiply by what the first face lets in.
static bool start_refraction(Chains *chains, Path *path, const GlossSampler *sampler, int number) {
  vec3 view = vec_at(chains->work->surfels->hits[chains->owner].view), place = gloss_sample(sampler, number).origin;
  path->ray =
      (Ray){place + view * (chains->surfel->cell_size / maxf(owner_facing(chains), 0.05F)), -view, INFINITY};
  for (int i = 0; path->differentials && i < 2; i++)
    path->differentials->origin[i] = vec_of(path->world->camera.view.frame.axis[i]) * chains->surfel->cell_size;
  Vertex vertex;
  if (path_find_vertex(path, &vertex, chains->work->fog_glow) != SCATTERS ||
      !(bsdf_lobe_bits(&vertex.bsdf) & GLASS_LOBES))
    return false;
  path->weight /= lanes_max(glass_transmitted_share(path->world, &vertex.point, view), splat(1e-6F));
  bsdf_keep_glass(&vertex.bsdf);
  bool goes_on = vertex.bsdf.facets.stretch[0] <= GLOSS_SHARP_ALPHA
                     ? go_exactly(chains, &vertex, splat(0), false, GOES_ONE_WAY)
                     : go_by_chance(chains, &vertex, SAMPLE_REST);
  if (!vertex.point.material->is_solid_glass) path->last.lamp_weight = (Lobes){0};
  path->step++;
  return goes_on;
}

// Returns whether a chain has spread its cell widely.
static bool follow_share(Chains *chains, const GlossLobe *lobe, Share share, RatioSums *sums) {
  enum { WIDE = 8 };
  const Work *work = chains->work;
  bool refracts = surfel_role(chains->surfel) == SURFEL_BEHIND, is_wide = false;
  bool disperses = refracts && surfel_material(work, chains->owner)->row.dispersion > 0;
  GlossSampler sampler = gloss_sampler(work, chains->owner, lobe, share);
  int branching = (chains->surfel->x + chains->surfel->y) % 2 % share.count;  // so that both halves have branches
  bool each_branches = disperses || owner_facing(chains) < 0.25F;  // at a rim, no chain can stand for the others
  chains->branch_gain = each_branches ? 1 : (float)share.count;
  for (int i = 0; i < share.count; i++) {
    PixelSums met = {0};
    Differentials differentials = {0};
    uint32_t point = chains->point = share.first + (uint32_t)i;
    Path path = path_of(work->lit, GATHER_LIGHT, (Sampler){.seed = point % 2, .index = point / 2}, &met);
    if (chains->is_exact && work->antialiases) path.differentials = &differentials;
    if (!chains->is_exact) path.brightest_sky = work->brightest_sky;
    chains->is_blurred = !chains->is_exact;
    path.has_guides = true;
    path.is_one_hue = !disperses;
    path.hue = disperses ? ((float)i + 0.5F) / (float)share.count : 0.5F;
    vec3 whole = disperses ? hue_color(path.hue) : splat(1);
    if (!(refracts ? start_refraction(chains, &path, &sampler, i)
                   : start_reflection(chains, &path, lobe, &sampler, i)))
      continue;
    follow(chains, &path, !chains->is_exact ? CHOOSES : i == branching || each_branches ? BRANCHES : GOES_ONE_WAY);
    vec3 light = met.terms[TERM_DIFFUSE] + met.terms[TERM_SPECULAR] + met.terms[TERM_REST_MATTE] +
                 met.terms[TERM_REST_GLOSS];
    sums->part += in_half(total(light) < 1e30F ? light : splat(0), pattern_half(point));
    sums->whole += in_half(whole, pattern_half(point));
    is_wide |= path.scatterings > 1 && differentials_count(&differentials) >= WIDE;
  }
  return is_wide;
}

ChainSums chains_follow(const Work *work, const PhotonMap *photons, uint32_t surfel, const GlossLobe *lobe,
                        GArray *leaves) {
  int more = work->effort < 0 ? 4 : 8;
  Chains chains = {.work = work,
                   .photons = photons,
                   .surfel = &work->pyramid->levels->surfels[surfel],
                   .leaves = leaves,
                   .owner = surfel,
                   .roughness = gloss_is_sharp(lobe) ? LEAF_ROUGHNESS : minf(sqrtf(lobe->alpha), BLURRED_ROUGHNESS),
                   .is_exact = gloss_is_sharp(lobe)};
  bool refracts = surfel_role(chains.surfel) == SURFEL_BEHIND;
  Share share = gloss_share(work, surfel, lobe, false, 1);
  ChainSums sums = {0};
  if (follow_share(&chains, lobe, share, &sums.met) && refracts && share.count < more && work->effort > -2)
    follow_share(&chains, lobe, share_of_block(work, chains.surfel, (float)(4 * more), EACH_CELL), &sums.met);
  Beam beam = {.origin = chains.surfel->position,
               .normal = chains.surfel->normal,
               .weight = splat((float)share.count),
               .lobe = lobe,
               .share = share};
  if (!chains.is_exact && !refracts) beam_sample_glow(work, &beam, false, &sums.met);
  sums.is_exact = chains.is_exact && !chains.has_noise;
  return sums;
}
