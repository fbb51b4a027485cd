// A surfel's glossy lobe, as the GGX lobe that is most like it. It only weighs and aims rays: the shaders
// light the real one.
#pragma once

#include "trace/estimate/work.h"
#include "trace/lobes/ggx.h"

#define GLOSS_SHARP_ALPHA 0.007F  // a narrower lobe is taken to have no width

#define FAINT_CHAIN_ALPHA 0.03F  // see gloss_needs_chains
#define STRONG_CHAIN_ALPHA 0.3F

#define LEAST_SHEEN_ROUGHNESS 0.35F  // a smoother one lies so close to the horizon that few rays would count

GlossLobe gloss_of_surfel(const World *world, const Surfels *surfels, uint32_t index);
// That of the front or the coat, at a point that is seen from this direction.
GlossLobe gloss_of_point(const Point *point, SurfelRole role, vec3 view);

static inline bool gloss_is_sharp(const GlossLobe *lobe) { return lobe->alpha <= GLOSS_SHARP_ALPHA; }

// By how many radians the normal may turn before the lobe shows something else.
static inline float gloss_tolerance(float alpha) { return maxf(2.2F * alpha, 0.11F); }

// Whether a surfel is on the near side of glass, and not at a rim, where much is crowded into a cell.
bool glass_reflects_plainly(const Work *work, uint32_t index);

// The rays that it deserves. Those to the sky and those to other things are the same, so that they fit together.
Share gloss_share(const Work *work, uint32_t index, const GlossLobe *lobe, Sparseness sparseness, int boost);

static inline bool surfel_reflects(const Surfel *surfel, const StageMaterial *material) {
  return material->reflects && (surfel_role(surfel) == SURFEL_FRONT ||
                                (surfel_role(surfel) == SURFEL_COAT && !material->has_traced_sheen));
}

// A wide lobe sees about what the matte one does, which has had many more rays. This is how far that stands in for
// it in the environment's shadows. In other light the two can differ threefold, so GlossLobe.matte_part is less,
// unless the lobe is faint.
static inline float alpha_matte_part(float alpha) {
  float t = minf(maxf((alpha - 0.3F) * 4, 0), 1);
  return t * t * (3 - 2 * t);
}
static inline float gloss_matte_part(const Surfel *surfel, float alpha) {
  return surfel_role(surfel) == SURFEL_COAT ? 0 : alpha_matte_part(alpha);
}

// Whether all of the tile has one faint and blurred reflection, for which a sparse tile's rays are enough.
bool tile_has_dull_gloss(const Work *work, int tile);

// Whether a reflection is strong or sharp enough to be followed as the path tracer would; see indirect/chains.h.
static inline bool gloss_needs_chains(const StageMaterial *material, const GlossLobe *lobe) {
  return lobe->alpha < (material_is_mostly_gloss(material) ? STRONG_CHAIN_ALPHA : FAINT_CHAIN_ALPHA);
}

// The share of a lobe's light that neither chains nor the matte lobe bring, so that it must gather it itself.
static inline float gloss_own_share(const StageMaterial *material, const GlossLobe *lobe) {
  return gloss_needs_chains(material, lobe) ? 0 : 1 - lobe->matte_part;
}

static inline Facets gloss_facets(const GlossLobe *lobe, const Basis *basis) {
  vec3 V = basis_in(basis, lobe->view);
  return (Facets){.V = vec(V[0], V[1], maxf(V[2], 1e-3F)), .stretch = lobe_alphas(lobe) + (vec4){0, 0, 1, 1}};
}

// GGX's D, over its peak, for light from L.
static inline float gloss_falloff(const GlossLobe *lobe, float alpha, vec3 L) {
  vec3 sum = L + lobe->view;
  float along = square(dot(sum, lobe->normal)), all = maxf(dot(sum, sum), 1e-20F);
  return square(alpha * alpha * all / (maxf(all - along, 0) + along * alpha * alpha + 1e-30F));
}

// With which gloss_sample gives this direction, per steradian.
static inline float gloss_density(const GlossLobe *lobe, vec3 L) {
  if (lobe->elongation > 0) {
    Basis basis = lobe_basis(lobe);
    Facets facets = gloss_facets(lobe, &basis);
    return ggx_density(&facets, basis_in(&basis, L));
  }
  float cosine = maxf(dot(lobe->normal, lobe->view), 1e-3F), squared = square(lobe->alpha);
  return gloss_falloff(lobe, lobe->alpha, L) /
         (2 * PI * squared * (cosine + sqrtf(squared + (1 - squared) * square(cosine))));
}

// Its density of facets, over GGX's. This counts for small, bright sources; a whole ray's weight would make specks.
float gloss_tail_weight(const GlossLobe *lobe, vec3 L);

// How much a direction that gloss_sample gives counts, up to a factor: Schlick's Fresnel term, and the share of the
// facets that it reaches. A rough floor so reflects more of what lies low than of what lies high.
static inline float gloss_weight(const GlossLobe *lobe, vec3 L) {
  if (lobe->sheen_roughness > 0)
    return formula_sheen_response(lobe->normal, lobe->view, L, lobe->sheen_roughness) / gloss_density(lobe, L);
  if (gloss_is_sharp(lobe) || !lobe->has_masking) return 1;
  float slant = 1 - safe_sqrt((1 + dot(L, lobe->view)) / 2), cosine = maxf(dot(L, lobe->normal), 1e-3F);
  float reached = 2 * cosine / (cosine + sqrtf(square(lobe->alpha) + (1 - square(lobe->alpha)) * square(cosine)));
  float mirror_slant = 1 - minf(maxf(dot(lobe->view, lobe->normal), lobe->alpha), 1);
  return reached * (1 + lobe->grazing_gain * square(square(slant)) * slant) /
         (1 + lobe->grazing_gain * square(square(mirror_slant)) * mirror_slant);
}

// The same as gloss_density for a glossy lobe, or for the matte one if that is NULL.
static inline float gathering_density(const GlossLobe *lobe, vec3 normal, vec3 L) {
  float cosine = dot(L, normal);
  return cosine <= 0 ? 0 : lobe ? gloss_density(lobe, L) : cosine / PI;
}

// About the lobe's value times the cosine, over its albedo.
static inline float gathering_response(const GlossLobe *lobe, vec3 normal, vec3 L) {
  return gathering_density(lobe, normal, L) * (lobe ? gloss_weight(lobe, L) * gloss_tail_weight(lobe, L) : 1);
}

// How much more it shows of light from L than a matte lobe of the same albedo does.
float gloss_over_matte(const GlossLobe *lobe, vec3 normal, vec3 L);

// For a surfel that surfel_is_matte: NULL for the cosine, or else `sheen`, which it fills in.
static inline const GlossLobe *matte_lobe(const Work *work, uint32_t index, GlossLobe *sheen) {
  if (!surfel_is_sheen(&work->pyramid->levels->surfels[index], surfel_material(work, index))) return NULL;
  *sheen = gloss_of_surfel(work->world, work->surfels, index);
  return sheen;
}

typedef struct GlossSampler {
  Basis basis;
  Facets facets;
  vec3 origin;
  vec3 origin_steps[4], mirror_steps[4];  // across its cell
  const vec4 *points;
  int count;
  bool spans_cell, is_sharp;
} GlossSampler;

// A narrow lobe's rays come from all of the cell, so that the edges in a mirror are smooth.
GlossSampler gloss_sampler(const Work *work, uint32_t index, const GlossLobe *lobe, Share share);

// The ray may point under the surface.
static inline Ray gloss_sample(const GlossSampler *sampler, int number) {
  vec4 random = sampler->is_sharp ? even_point_in_cell(number, sampler->count) : sampler->points[number];
  vec3 local = sampler->is_sharp ? sampler->facets.V * vec(-1, -1, 1) : ggx_sample(&sampler->facets, random);
  Ray ray = {sampler->origin, basis_out(&sampler->basis, local), INFINITY};
  if (!sampler->spans_cell) return ray;
  ray.origin += change_within_cell(sampler->origin_steps, random[2], random[3]);
  ray.direction = normalize(ray.direction + change_within_cell(sampler->mirror_steps, random[2], random[3]));
  return ray;
}
