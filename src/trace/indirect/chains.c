// Starts the chains of a surfel, and sums what they find.
#include "trace/indirect/chain_state.h"

// The shaders have the lamps and the environment that the first ray meets.
static bool start_reflection(const Chains *chains, Path *path, const GlossLobe *lobe, const GlossSampler *sampler,
                             int number) {
  path->ray = gloss_sample(sampler, number);
  if (!(dot(path->ray.direction, chains->surfel->normal) > 0)) return false;
  path->ray.origin =
      surfel_ray_origin(path->world, chains->work->surfels, chains->owner, path->ray.origin, path->ray.direction);
  path->weight *= gloss_weight(lobe, path->ray.direction);
  bool is_rough = lobe->alpha > GLOSS_SHARP_ALPHA;
  path->last = (LastScattering){.receiver = {path->ray.origin, chains->surfel->normal, lobe},
                                .density = is_rough ? gloss_density(lobe, path->ray.direction) : 1,
                                .sampled_rest = is_rough,
                                .skips_sky = true};
  for (int i = 0; path->differentials && sampler->spans_cell && i < 2; i++) {
    path->differentials->origin[i] = sampler->origin_steps[2 * i + 1];
    path->differentials->direction[i] = sampler->mirror_steps[2 * i + 1];
  }
  path->order = path->scatterings = 1;
  path->apart.scatterings = is_rough ? 1 : 0;
  path->step = 1;
  path->was_turned_back = true;
  path_skip_lamps(path);
  return true;
}

// The ray comes from just before the surfel; at a slant from further, or it might start within the glass.
static bool start_refraction(Chains *chains, Path *path, const GlossSampler *sampler, int number) {
  vec3 view = vec_at(chains->work->surfels->hits[chains->owner].view), place = gloss_sample(sampler, number).origin;
  path->ray =
      (Ray){place + view * (chains->surfel->cell_size / maxf(owner_facing(chains), 0.05F)), -view, INFINITY};
  if (path->differentials)
    *path->differentials =
        differentials_of_camera(&path->world->camera.view, &path->ray, chains->surfel->cell_size);
  return chain_enter_glass(chains, path);
}

static vec3 scattered_light(const PixelSums *sums) {
  return if_finite(sums->terms[TERM_DIFFUSE] + sums->terms[TERM_SPECULAR] + pixel_sums_rest(sums));
}

// Every step through fog has some noise.
static bool chains_may_be_sure(const Chains *chains) { return chains->is_exact && !chains->work->fog_glow; }

// Returns whether a chain has spread its cell widely.
static bool follow_share(Chains *chains, const GlossLobe *lobe, Share share, ChainSums *sums) {
  enum { WIDE = 8 };
  const Work *work = chains->work;
  bool refracts = surfel_role(chains->surfel) == SURFEL_BEHIND, is_wide = false;
  bool disperses = refracts && surfel_material(work, chains->owner)->row.dispersion > 0;
  GlossSampler sampler = gloss_sampler(work, chains->owner, lobe, share);
  bool each_branches = disperses || owner_facing(chains) < 0.25F;  // at a rim, no chain can stand for the others
  chains->count = share.count;
  // The same chain branches in each cell, so that edges come out straight. But both halves must have branches.
  bool swaps_halves =
      chains->is_exact && !each_branches && share.count > 1 && (chains->surfel->x + chains->surfel->y) % 2;
  chains->branch_gain = each_branches ? 1 : (float)share.count;
  for (int i = 0; i < share.count; i++) {
    PixelSums met = {0}, sure = {0};
    chains->by_chance = &met;
    Differentials differentials = {0};
    uint32_t point = chains->point = share.first + ((uint32_t)i ^ swaps_halves);
    Path path = path_of(work->lit, GATHER_LIGHT, (Sampler){.seed = point % 2, .index = point / 2},
                        chains_may_be_sure(chains) ? &sure : &met);
    if (chains->is_exact && work->antialiases) path.differentials = &differentials;
    if (!chains->is_exact) path.brightest_sky = work->brightest_sky;
    chains->course = (Course){.is_blurred = !chains->is_exact};
    path.has_guides = true;
    path.is_one_hue = !disperses;
    path.hue = disperses ? ((float)i + 0.5F) / (float)share.count : 0.5F;
    vec3 whole = disperses ? hue_color(path.hue) : splat(1);
    if (!(refracts ? start_refraction(chains, &path, &sampler, i)
                   : start_reflection(chains, &path, lobe, &sampler, i)))
      continue;
    if (!refracts) whole = path.weight;
    // Edge-on, the shaders' share is far from Fresnel's, and a fragment beside this one would get a speck.
    if (refracts && chains->is_exact) path_dim(&path, splat(minf(1.5F * largest(whole) / largest(path.weight), 1)));
    if (!chains->is_exact) chain_widen(chains, &path, lobe->alpha);
    chain_follow(chains, &path,
                 !chains->is_exact                             ? CHOOSES
                 : chains->leaves && (i == 0 || each_branches) ? BRANCHES
                                                               : GOES_ONE_WAY);
    sums->met.part += in_half(scattered_light(&met), pattern_half(point));
    sums->sure += scattered_light(&sure);
    if (path.apart.scatterings && total(met.terms[TERM_EMISSION]) < 1e30F)
      sums->glow += in_half(met.terms[TERM_EMISSION], pattern_half(point));
    sums->met.whole += in_half(whole, pattern_half(point));
    is_wide |= path.scatterings > 1 && differentials_count(&differentials) >= WIDE;
  }
  return is_wide;
}

Glance chains_glance(const Work *work, const ChainStart *start) {
  Chains chains = {.work = work,
                   .surfel = &work->pyramid->levels->surfels[start->surfel],
                   .owner = start->surfel,
                   .is_exact = true};
  ChainSums sums = {0};
  follow_share(&chains, &start->lobe, (Share){.count = 1}, &sums);
  return (Glance){chains.route, total(sums.met.part + sums.sure), total(chains.albedo)};
}

ChainSums chains_follow(const Work *work, const PhotonMap *photons, const ChainStart *start, GArray *leaves) {
  const GlossLobe *lobe = &start->lobe;
  Share share = start->share;
  int more = work->effort < 0 ? 4 : 8;
  Chains chains = {.work = work,
                   .photons = photons,
                   .surfel = &work->pyramid->levels->surfels[start->surfel],
                   .leaves = leaves,
                   .owner = start->surfel,
                   .is_on_lattice = start->is_on_lattice,
                   .is_exact = gloss_is_sharp(lobe)};
  bool refracts = surfel_role(chains.surfel) == SURFEL_BEHIND;
  ChainSums sums = {0};
  if (follow_share(&chains, lobe, share, &sums) && refracts && share.count < more && work->effort > -2)
    follow_share(&chains, lobe, share_of_block(work, chains.surfel, (float)(4 * more), EACH_CELL), &sums);
  Beam beam = {.origin = chains.surfel->position,
               .normal = chains.surfel->normal,
               .weight = splat((float)share.count),
               .lobe = lobe,
               .share = share};
  if (!chains.is_exact && !refracts) sums.glow += beam_sample_glow(work, &beam, false);
  sums.route = chains.route;
  sums.unsure = chains_may_be_sure(&chains) ? chains.unsure : sums.met.whole;
  if (chains.shapings) sums.shaping = chains.shaping / (float)chains.shapings;
  sums.fog_noise = sqrtf(chains.fog_variance);
  sums.is_exact = chains.is_exact && !chains.has_noise;
  return sums;
}
