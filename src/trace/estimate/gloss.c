#include "trace/estimate/gloss.h"

#include "formulas/albedo_tables.h"
#include "trace/bsdf.h"

static float alpha_of(Shading shading, float roughness, float shininess) {
  if (shading >= SHADING_COOK_TORRANCE) return square(maxf(roughness, MIN_ROUGHNESS));
  return shading < SHADING_PHONG ? 1 : formula_highlight_alpha((int)shading, shininess);
}

static bool shader_shapes_gloss(const Shader *shader) {
  return shader &&
         (shader->sets_normal || shader->sets & (FIELD_BIT(MATERIAL_ROUGHNESS) | FIELD_BIT(MATERIAL_METALLIC) |
                                                 FIELD_BIT(MATERIAL_CLEARCOAT_ROUGHNESS)));
}

// The path tracer mirrors back what a mapped normal sends under the surface. This normal does so for the lobe's
// peak.
static vec3 folded_normal(vec3 normal, vec3 view, vec3 smooth) {
  vec3 mirrored = reflect(view, normal);
  return dot(mirrored, smooth) < 0 ? normalize(view + mirrored - smooth * (2 * dot(mirrored, smooth))) : normal;
}

// What sets the width of a lobe, its strength and its axes.
typedef struct Finish {
  float roughness, shininess, metallic;
  vec3 base_color, normal, tangent;
  float elongation;
} Finish;

static bool is_physical(const StageMaterial *material) {
  return material->shading >= SHADING_COOK_TORRANCE && !shader_has_shade(material->shader);
}

static bool is_brushed(const StageMaterial *material, SurfelRole role) {
  const float *own = material->own_lobes.alphas;
  if (role != SURFEL_FRONT) return false;
  if (shader_has_shade(material->shader)) return fabsf(own[0] - own[1]) > 0.1F * own[0];
  return material->features & FEATURE_ANISOTROPY && is_physical(material);
}

static bool finish_varies(const StageMaterial *material, SurfelRole role) {
  if (role == SURFEL_COAT && material->has_traced_sheen)
    return material->maps[MAP_SHEEN_ROUGHNESS] || shader_sets(material->shader, MATERIAL_SHEEN_ROUGHNESS);
  if (role != SURFEL_FRONT && role != SURFEL_COAT && !(material->features & FEATURE_TRANSMISSION)) return false;
  unsigned maps = role == SURFEL_COAT ? 1U << MAP_CLEARCOAT_NORMAL | 1U << MAP_CLEARCOAT_ROUGHNESS
                                      : 1U << MAP_NORMAL | 1U << MAP_ROUGHNESS | 1U << MAP_METALLIC;
  return material->map_roles & maps || shader_shapes_gloss(material->shader) || is_brushed(material, role);
}

static void align_with_grooves(Surface *s, Finish *finish) {
  bool is_own = s->shading == SHADING_OWN;
  s->multiscatter = false;
  if (!is_own) formula_prepare_microfacets(s);
  vec2 alphas = is_own ? own_alphas(s) : s->alphas;
  vec3 along = !is_own ? s->anisotropy_tangent : alphas[0] > alphas[1] ? own_basis(s).x : own_basis(s).y;
  finish->tangent = normalize(along - finish->normal * dot(finish->normal, along));
  finish->elongation = sqrtf(maxf(alphas[0] / alphas[1], alphas[1] / alphas[0])) - 1;
}

static Finish finish_at(const Point *point, SurfelRole role, vec3 view) {
  bool is_coat = role == SURFEL_COAT;
  Surface s;
  point_surface(point, view, &s);
  vec3 normal = role != SURFEL_FRONT && !is_coat
                    ? -s.N
                    : folded_normal(is_coat ? s.clearcoat_normal : s.N, view, point->smooth);
  Finish finish = {is_coat ? s.clearcoat_roughness : s.roughness, s.shininess, s.metallic, s.base_color, normal};
  if (is_brushed(point->material->staged, role)) align_with_grooves(&s, &finish);
  if (s.shading == SHADING_OWN)
    finish.roughness = sqrtf(sqrtf(own_alphas(&s)[0] * own_alphas(&s)[1]) / (1 + finish.elongation));
  return finish;
}

static float sheen_roughness_of(const MaterialRow *row, vec3 view, const Point *point) {
  Surface s;
  s.sheen_roughness = row->sheen_roughness;
  if (point) point_surface(point, view, &s);
  return maxf(s.sheen_roughness, LEAST_SHEEN_ROUGHNESS);
}

// The pbr lobe's BRDF in the mirror direction, times π.
static inline float peak_of(const GlossLobe *lobe, float head_on) {
  float cosine = minf(maxf(dot(lobe->normal, lobe->view), 0.05F), 1), squared = square(lobe->alpha);
  float reflectance = head_on + (1 - head_on) * square(square(1 - cosine)) * (1 - cosine);
  return reflectance / (4 * squared * cosine * sqrtf(square(cosine) * (1 - squared) + squared));
}

// A fifth of the light may be off without showing, in the one direction where the lobe is brightest.
static inline float faintness_of(const StageMaterial *material, const Finish *finish, const GlossLobe *lobe) {
  float color = total(finish->base_color) / 3, gloss = 0, matte = (1 - finish->metallic) * color;
  if (shader_has_shade(material->shader)) {
    gloss = material->own_lobes.gloss;
    matte = material->own_lobes.matte;
  } else if (is_physical(material)) {
    gloss = peak_of(lobe, 0.04F + finish->metallic * (color - 0.04F));
  } else {
    gloss = total(vec_at(material->row.specular));
    matte = total(vec_at(material->row.diffuse));
  }
  return minf(maxf(2 - 5 * gloss / maxf(gloss + matte, 1e-9F), 0), 1);
}

// `point` is NULL unless the finish varies.
static GlossLobe lobe_of(const StageMaterial *material, SurfelRole role, vec3 normal, vec3 view,
                         const Point *point) {
  const MaterialRow *row = &material->row;
  GlossLobe lobe = {.normal = normal, .view = view, .alpha = 1};
  bool is_coat = role == SURFEL_COAT, is_behind = role != SURFEL_FRONT && !is_coat;
  bool is_sheen = is_coat && material->has_traced_sheen;
  if (is_sheen) lobe.sheen_roughness = sheen_roughness_of(row, view, point);
  if (is_sheen || (is_behind && !(material->features & FEATURE_TRANSMISSION))) return lobe;
  Finish finish = point ? finish_at(point, role, view)
                        : (Finish){is_coat ? row->clearcoat_roughness : row->roughness, row->shininess,
                                   row->metallic, vec_at(row->base_color), normal};
  lobe.normal = finish.normal;
  lobe.tangent = finish.tangent;
  if (is_behind) lobe.view -= lobe.normal * (2 * dot(lobe.view, lobe.normal));
  lobe.alpha = alpha_of(shader_has_shade(material->shader) ? SHADING_PBR : material->shading, finish.roughness,
                        finish.shininess) *
               (1 + finish.elongation);
  lobe.elongation = finish.elongation;
  if (role == SURFEL_FRONT) lobe.matte_part = alpha_matte_part(lobe.alpha);
  if (lobe.matte_part > 0) lobe.matte_part *= faintness_of(material, &finish, &lobe);
  if (role == SURFEL_FRONT && !is_physical(material) && lobe.alpha < 1)
    lobe.tail_decay = shader_has_shade(material->shader) ? material->own_lobes.tail_decay : 1;
  // Phong's stays round at a slant, as GGX's is when it is seen head-on.
  if (material->shading == SHADING_PHONG && !shader_has_shade(material->shader))
    lobe.normal = lobe.view = reflect(lobe.view, lobe.normal);
  // For a typical reflectance. A coat's depends only on the view.
  if (role == SURFEL_FRONT)
    lobe.grazing_gain =
        is_physical(material) ? 1 / (0.04F + 0.8F * finish.metallic) - 1 : material->own_lobes.grazing_gain;
  lobe.has_masking = !is_behind && (is_physical(material) || lobe.grazing_gain > 0);
  return lobe;
}

float gloss_tail_weight(const GlossLobe *lobe, vec3 L) {
  if (lobe->tail_decay == 0 || gloss_is_sharp(lobe)) return 1;
  Basis basis = lobe_basis(lobe);
  vec3 H = basis_in(&basis, L + lobe->view);
  vec2 slope = H / (lobe_alphas(lobe) * maxf(H[2], 1e-3F) + (vec4){0, 0, 1, 1});
  float squared = minf(square(slope[0]) + square(slope[1]), 50);
  return lobe->tail_decay * expf(-lobe->tail_decay * squared) * square(1 + squared);
}

float gloss_over_matte(const GlossLobe *lobe, vec3 normal, vec3 L) {
  float mean_weight = lobe->has_masking ? formula_albedo_table(ALBEDO_WHITE, maxf(dot(lobe->normal, lobe->view), 0),
                                                               sqrtf(lobe->alpha))
                                        : 1;
  return PI * gathering_response(lobe, normal, L) / (mean_weight * maxf(dot(L, normal), 0.05F));
}

GlossLobe gloss_of_point(const Point *point, SurfelRole role, vec3 view) {
  const StageMaterial *material = point->material->staged;
  return lobe_of(material, role, point->smooth, view, finish_varies(material, role) ? point : NULL);
}

GlossLobe gloss_of_surfel(const World *world, const Surfels *surfels, uint32_t index) {
  const Surfel *surfel = &surfels_finest(surfels)->surfels[index];
  const StageMaterial *material = stage_material(world->stage, surfels->hits[index].hit.object);
  bool varies = finish_varies(material, surfel_role(surfel));
  Point point;
  if (varies) surfel_point(world, surfels, index, &point);
  return lobe_of(material, surfel_role(surfel), surfel->normal, vec_at(surfels->hits[index].view),
                 varies ? &point : NULL);
}

bool tile_has_dull_gloss(const Work *work, int tile) {
  unsigned object = work->surfels->tile_bounds[tile].object;
  if (!work->pyramid->is_sheet[tile] || object == NO_OBJECT) return false;
  const StageMaterial *material = stage_material(work->world->stage, object);
  return !material_is_mostly_gloss(material) && !(material->features & FEATURE_CLEARCOAT) &&
         material->row.roughness > 0.22F && !(material->map_roles & 1U << MAP_ROUGHNESS) &&
         !shader_sets(material->shader, MATERIAL_ROUGHNESS);
}

static vec3 mirror_direction(const Surfels *surfels, uint32_t index) {
  return reflect(vec_at(surfels->hits[index].view), surfels_finest(surfels)->surfels[index].normal);
}

bool glass_reflects_plainly(const Work *work, uint32_t index) {
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  const StageMaterial *material = surfel_material(work, index);
  return material->features & FEATURE_TRANSMISSION && !(material->map_roles & 1U << MAP_NORMAL) &&
         surfel_role(surfel) != SURFEL_BEHIND &&
         (surfel_is_flat(surfel) || dot(vec_at(work->surfels->hits[index].view), surfel->normal) > 0.4F);
}

Share gloss_share(const Work *work, uint32_t index, const GlossLobe *lobe, Sparseness sparseness, int boost) {
  const StageMaterial *material = surfel_material(work, index);
  bool is_faint = !material_is_mostly_gloss(material) ||
                  (work->effort < 0 && gloss_is_sharp(lobe) && !material_is_metallic(material) &&
                   surfel_role(&work->pyramid->levels->surfels[index]) != SURFEL_BEHIND);
  int count = is_faint               ? samples_for(sparseness ? 1 : 4, work->effort, 1, 32)
              : gloss_is_sharp(lobe) ? samples_for(16, work->effort, material->row.dispersion > 0 ? 16 : 8, 32)
                                     : samples_for(16, work->effort, 8, 256);
  if (!is_faint && gloss_is_sharp(lobe) && glass_reflects_plainly(work, index))
    count = samples_for(8, work->effort, 8, 32);
  if (work->mirrored_edges && work->mirrored_edges[index] && gloss_is_sharp(lobe)) count = MAX(count, 16);
  float thinning = sparseness == ONE_IN_16_CELLS ? 0.5F : 1;
  return share_of_block(work, &work->pyramid->levels->surfels[index], (float)(count * boost) * thinning,
                        sparseness);
}

GlossSampler gloss_sampler(const Work *work, uint32_t index, const GlossLobe *lobe, Share share) {
  GlossSampler sampler;
  sampler.points = work->points + share.first;
  sampler.count = share.count;
  sampler.is_sharp = gloss_is_sharp(lobe);
  sampler.basis = lobe_basis(lobe);
  sampler.facets = gloss_facets(lobe, &sampler.basis);
  sampler.origin = work->pyramid->levels->surfels[index].position;
  sampler.spans_cell = share.count > 1 && work->antialiases && lobe->alpha < 0.03F;
  if (!sampler.spans_cell) return sampler;
  Neighbours neighbours = surfel_neighbours(work->surfels, index);
  surfel_position_steps(work->surfels, index, &neighbours, sampler.origin_steps);
  for (int i = 0; i < 4; i++)
    sampler.mirror_steps[i] =
        mirror_direction(work->surfels, neighbours.of[i]) - mirror_direction(work->surfels, index);
  return sampler;
}
