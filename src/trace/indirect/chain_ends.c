// Makes a leaf where a chain has met a matte surface, with the light that it has from lamps and photons.
#include "trace/indirect/chain_state.h"
#include "trace/lobes/cosine.h"
#include "trace/subsurface.h"

enum { CAUSTIC_THINNING = 2 };  // the sparse photons are wider than several cells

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
    if (boundary_reflectance((Boundary){.eta = 1 / ior}, fabsf(dot(ray.direction, point.smooth))) < 1) return true;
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
               basis_out(&basis, cosine_sample(path_random(path, FOR_ESCAPE + i))), INFINITY};
    if (escapes_glass(path->world, ray, 1 / sqrtf(path->eta_scale))) break;
  }
  return left / leaf_eta_scale(vertex, albedo);
}

static Lobes lamp_light_at(const Chains *chains, Vertex *lit, bool takes_both) {
  Path path = *lit->path;
  path.weight = splat(1);
  path.eta_scale = 1;
  path.order = 0;  // so that the two terms stay apart
  path.was_turned_back = true;
  lit->path = &path;
  lit->parts_media = false;
  bsdf_of_surface(&lit->bsdf, &lit->surface, lit->point.smooth, 1.5F);
  Lobes light = {0};
  uint32_t halves = takes_both ? 2 : 1;
  if (takes_both) path.sampler.index = chains->point;
  for (uint32_t i = 0; i < halves && path.lit->lamps.count; i++, path.sampler.seed ^= 1) {
    PixelSums sums = {0};
    path.sums = &sums;
    gather_direct(lit, 1, SAMPLE_LAMPS_ALONE);
    light.diffuse += in_half(sums.terms[TERM_DIFFUSE], pattern_half(chains->point + i)) / (float)halves;
    light.specular += in_half(sums.terms[TERM_SPECULAR], pattern_half(chains->point + i)) / (float)halves;
  }
  lit->path = NULL;
  return light;
}

static float least_roughness(const Chains *chains, const Vertex *vertex) {
  if (!chains->course.is_blurred) return LEAF_ROUGHNESS;
  return vertex->point.is_flat ? chains->course.roughness : BLURRED_ROUGHNESS;
}

Lobes chain_lamp_light(const Chains *chains, const Vertex *vertex, bool takes_both) {
  float least = least_roughness(chains, vertex);
  Vertex lit = {.point = vertex->point, .path = vertex->path};
  point_surface(&lit.point, vertex->surface.V, &lit.surface);
  lit.surface.multiscatter = vertex->surface.multiscatter;
  lit.surface.features &= vertex->surface.features & ~FEATURE_THIN;
  lit.surface.roughness = maxf(lit.surface.roughness, least);
  lit.surface.clearcoat_roughness = maxf(lit.surface.clearcoat_roughness, least);
  return lamp_light_at(chains, &lit, takes_both);
}

void chain_add_highlights(Chains *chains, const Vertex *vertex) {
  Path *path = vertex->path;
  path->mirrors_lamps = true;
  Lobes lobes = chain_lamp_light(chains, vertex, false);
  vec3 light = lobes.diffuse + lobes.specular;
  bool has_noise = total(light) > 0 && path->lit->lamps.count > MAX_LAMPS_SAMPLED_EACH;
  PixelSums *sums = has_noise ? chain_take_chance(chains, path, path->weight) : path->sums;
  sums->terms[TERM_REST_GLOSS] += path->weight * path->eta_scale * light;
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
  leaf->lamps += lamp_light_at(chains, &lit, false).diffuse;
  return end.point;
}

static Receiver receiver_on(const Point *point, float side, const GlossLobe *lobe) {
  return (Receiver){point->position + point->face * (side * point->margin), point->smooth * side, lobe};
}

// On one side, which has this share of the leaf's albedo.
static void add_caustic(const Chains *chains, const Path *path, Receiver receiver, vec3 share, Leaf *leaf) {
  if (!(largest(share) > 0)) return;
  vec3 gain = leaf->gain * share;
  path->sums->terms[TERM_REST_GLOSS] +=
      photon_map_dense_light(chains->photons, chains->work, &receiver) * leaf->albedo * gain * leaf->weight;
  leaf->has_caustic = pattern_keeps(leaf->point, leaf->thinning + CAUSTIC_THINNING);
  if (leaf->has_caustic)
    leaf->caustic += photon_map_sparse_light(chains->photons, chains->work, &receiver) * with_mean(gain);
}

// The parts that get a leaf of their own. A faint or wide reflection may as well count as matte.
static Glosses glosses_apart(const Vertex *vertex, vec3 albedo, Glosses glosses) {
  float share = total(glosses.front + glosses.coat) / total(albedo);
  float strength = minf(maxf(25 * share - 2, 0), 1);
  if (!(strength > 0)) return (Glosses){0};
  if (total(glosses.front) > 0)
    glosses.front *= 1 - gloss_of_point(&vertex->point, SURFEL_FRONT, vertex->surface.V).matte_part;
  return (Glosses){glosses.front * strength, glosses.coat * strength};
}

// The light that comes straight from lamps stays with the matte leaf. Its site is for one of the two lobes, by
// chance.
static void add_glossy_twin(Chains *chains, const Vertex *vertex, Leaf leaf, Glosses glosses) {
  leaf.surfel.kind += TWIN_CLASSES;
  leaf.albedo = glosses.front + glosses.coat;
  leaf.gain = splat(1);
  leaf.lamps = splat(0);
  leaf.has_lamps = false;
  if (!chains->is_exact && chains->work->effort >= 0)
    leaf.thinning = 0;  // a lobe's light varies more than the matte one's
  leaf.landing = landing_on_mirror(chains->work->world, &vertex->point, vertex->path->ray.direction,
                                   min_cell_for(chains->work, chains->surfel), pattern_half(chains->point));
  if (total(glosses.coat) > 0 && path_random(vertex->path, FOR_BSDF)[3] * total(leaf.albedo) < total(glosses.coat))
    leaf.landing.key |= KEY_COAT;
  leaf.has_caustic = !photon_grid_is_empty(&chains->photons->glossy) &&
                     pattern_keeps(leaf.point, leaf.thinning + CAUSTIC_THINNING);
  if (leaf.has_caustic) {
    GlossLobe lobe =
        gloss_of_point(&vertex->point, leaf.landing.key & KEY_COAT ? SURFEL_COAT : SURFEL_FRONT, vertex->surface.V);
    Receiver receiver = receiver_on(&vertex->point, 1, &lobe);
    leaf.caustic = photon_map_glossy_light(chains->photons, chains->work, &receiver);
  }
  g_array_append_val(chains->leaves, leaf);
}

// Fewer leaves have a site in a large picture, where more are smoothed together; and where a cell has several
// chains but shows little of each.
static uint8_t thinning_of(const Chains *chains, const Path *path) {
  bool is_faint = glass_reflects_plainly(chains->work, chains->owner);
  if (chains->work->effort < 0)
    return (uint8_t)(!chains->is_on_lattice + (is_faint || largest(path->weight) < 0.25F));
  return is_faint || (!chains->is_exact && chains->count >= 4);
}

// The leaves of blurred chains are seen from all sides, so they cannot share their highlights.
static void add_lamps(Chains *chains, const Vertex *vertex, bool takes_both, Leaf *leaf) {
  Lobes light = chain_lamp_light(chains, vertex, takes_both);
  leaf->lamps = light.diffuse + (chains->is_exact ? light.specular : splat(0));
  float rarity = chains->work->effort < 0 ? (float)(1 << leaf->thinning) : 1;
  if (!chains->is_exact) path_add_rest(vertex->path, leaf->weight * light.specular * rarity);
}

void chain_add_leaves(Chains *chains, const Vertex *vertex, vec3 albedo, Glosses glosses) {
  const Work *work = chains->work;
  glosses = glosses_apart(vertex, albedo, glosses);
  vec3 gloss = glosses.front + glosses.coat;
  albedo = lanes_max(albedo - gloss, splat(0));
  bool walks = bsdf_lobe_bits(&vertex->bsdf) & LOBE_BIT(LOBE_SUBSURFACE);
  bool takes_both = chains->is_exact && !walks;
  Leaf leaf = {.surfel = *chains->surfel,
               .weight = vertex->path->weight * leaf_eta_scale(vertex, albedo),
               .albedo = albedo,
               .gain = splat(1),
               .half = takes_both ? 0 : pattern_half(chains->point),
               .is_sure = chain_is_sure(chains, vertex->path),
               .owner = chains->owner,
               .point = chains->point,
               .thinning = walks ? 0 : thinning_of(chains, vertex->path)};
  bool is_kept = pattern_keeps(leaf.point, leaf.thinning);
  leaf.surfel.position = vertex->point.position;
  leaf.surfel.normal = vertex->point.smooth;
  leaf.surfel.cell_size *= 3;  // a reflection widens it by an unknown amount
  leaf.surfel.kind = (uint32_t)vertex->path->scatterings % TWIN_CLASSES;
  leaf.has_lamps = is_kept || chains->is_exact || work->effort >= 0;
  if (leaf.has_lamps && work->lit->lamps.count) add_lamps(chains, vertex, takes_both, &leaf);
  Point lit = walks ? walk_under_leaf(chains, vertex, &leaf) : vertex->point;
  vec3 behind = bsdf_lobe_bits(&vertex->bsdf) & LOBE_BIT(LOBE_TRANSLUCENT)
                    ? within_unit(vertex->surface.translucent_share / lanes_max(albedo, splat(1e-9F)))
                    : splat(0);
  add_caustic(chains, vertex->path, receiver_on(&lit, 1, NULL), 1 - behind, &leaf);
  add_caustic(chains, vertex->path, receiver_on(&lit, -1, NULL), behind, &leaf);
  if (is_kept) leaf.gain *= gain_in_glass(vertex, albedo);
  if (is_kept)
    leaf.landing = landing_of(work->world, &lit, min_cell_for(work, chains->surfel), pattern_half(chains->point));
  g_array_append_val(chains->leaves, leaf);
  if (total(gloss) > 0) add_glossy_twin(chains, vertex, leaf, glosses);
}
