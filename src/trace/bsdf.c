#include "trace/bsdf.h"

#include "base/golden.h"
#include "rays/own_shader.h"
#include "trace/lobes/cosine.h"
#include "trace/lobes/phong.h"

#define SHARP_ALPHA 0.004F  // a narrower lobe finds the environment and glowing things best by itself

static void add_lobe(Bsdf *bsdf, Lobe lobe, float weight) {
  if (!(weight > 0)) return;
  bsdf->lobes[bsdf->lobe_count].lobe = lobe;
  bsdf->lobes[bsdf->lobe_count++].chance = weight;
  const Facets *facets = lobe == LOBE_COAT ? &bsdf->coat_facets : &bsdf->facets;
  bool has_facets = lobe == LOBE_MIRROR || lobe == LOBE_COAT || lobe == LOBE_THIN_GLASS || lobe == LOBE_REFRACTION;
  bsdf->is_sharp &= lobe >= LOBE_CLEAR_SHEET || (has_facets && facets->stretch[0] < SHARP_ALPHA);
  bsdf->reaches_behind |= lobe >= LOBE_TRANSLUCENT && lobe <= LOBE_REFRACTION;
}

static void start(Bsdf *bsdf, const Surface *s, vec3 smooth, Basis basis, vec2 alphas) {
  bsdf->surface = s;
  bsdf->smooth = smooth;
  bsdf->basis = basis;
  bsdf->facets = (Facets){.V = basis_in(&basis, s->V), .stretch = {alphas[0], alphas[1], 1, 1}};
  bsdf->lobe_count = 0;
  bsdf->rest_gain = splat(1);
  bsdf->albedo = bsdf->gloss_albedo = splat(0);
  bsdf->reaches_behind = bsdf->folds = bsdf->only_transmits = bsdf->is_lambert = false;
  bsdf->is_sharp = true;
}

// Some matte lobe is always there, for the formulas' tails.
static void add_classic_lobes(Bsdf *bsdf, const Surface *s) {
  vec3 glossy = s->specular * formula_highlight_albedo(s);
  float highlight = total(glossy);
  bsdf->rest_gain = 1 / lanes_max(s->diffuse + glossy, splat(1));
  bsdf->gloss_albedo = s->specular * formula_highlight_albedo_seen(s) * bsdf->rest_gain;
  bsdf->albedo = s->diffuse * bsdf->rest_gain + bsdf->gloss_albedo;
  bsdf->shininess = s->shininess;
  add_lobe(bsdf, LOBE_MATTE, maxf(total(s->diffuse), highlight / 4));
  add_lobe(bsdf, s->shading == SHADING_PHONG ? LOBE_PHONG : LOBE_BLINN, highlight);
}

static void add_glass_lobe(Bsdf *bsdf, Surface *s, float glass_eta) {
  float weight = total(s->transmitted_share);
  if (!(s->features & FEATURE_THIN)) {
    bsdf->boundary = (Boundary){.eta = glass_eta};
    bsdf->refracted = s->transmitted_share;
    add_lobe(bsdf, LOBE_REFRACTION, weight);
  } else if (s->roughness > MIN_ROUGHNESS) {
    add_lobe(bsdf, LOBE_THIN_GLASS, weight);
  } else {
    bsdf->through_sheet = s->transmitted_share;
    s->features &= ~FEATURE_THIN;  // so that the formula leaves out its own lobe for it
    add_lobe(bsdf, LOBE_CLEAR_SHEET, weight);
  }
}

// A faint reflection is sampled more than its share, since what it shows can be bright.
static float reflection_weight(float share) { return share > 0 ? share + 0.1F * safe_sqrt(share) : 0; }

static void add_physical_lobes(Bsdf *bsdf, Surface *s, float glass_eta) {
  if (s->shading == SHADING_COOK_TORRANCE) s->mirror_share = formula_cook_torrance_albedo(s);
  // Float maps and vertex colours can hold more than 1.
  vec3 albedo = s->matte_share + s->mirror_share + s->sheen_share + s->coat_share;
  bsdf->rest_gain = 1 / lanes_max(albedo + s->translucent_share + s->transmitted_share, splat(1));
  bsdf->albedo = albedo * bsdf->rest_gain;
  bsdf->gloss_albedo = (s->mirror_share + s->coat_share) * bsdf->rest_gain;
  if (s->features & FEATURE_SUBSURFACE && largest(s->subsurface) > 0) {
    bsdf->sunk = lanes_min(s->matte_share / lanes_max(s->base_color, splat(1e-9F)), splat(1));
    add_lobe(bsdf, LOBE_SUBSURFACE, total(s->matte_share));
    s->matte = s->matte_share = splat(0);
  }
  // At a grazing view the shares leave the matte lobes nothing, but the lamps' formula does.
  add_lobe(bsdf, LOBE_MATTE, total(s->matte_share + s->matte * 0.3F));
  add_lobe(bsdf, LOBE_MIRROR, reflection_weight(total(s->mirror_share)));
  if (!s->features) return;
  if (s->coat_share > 0) {
    bsdf->coat_basis = basis_about(s->clearcoat_normal);
    bsdf->coat_facets =
        (Facets){.V = basis_in(&bsdf->coat_basis, s->V), .stretch = {s->coat_alpha, s->coat_alpha, 1, 1}};
    add_lobe(bsdf, LOBE_COAT, reflection_weight(3 * s->coat_share));
  }
  add_lobe(bsdf, LOBE_SHEEN, total(s->sheen_share));
  add_lobe(bsdf, LOBE_TRANSLUCENT, total(s->translucent_share + s->translucent * 0.3F));
  if (s->features & FEATURE_TRANSMISSION) add_glass_lobe(bsdf, s, glass_eta);
}

Basis own_basis(Surface *s) {
  if (s->features & (FEATURE_ANISOTROPY | FEATURE_TRANSMISSION)) formula_prepare_microfacets(s);
  vec3 along = s->features & FEATURE_ANISOTROPY ? s->anisotropy_tangent : s->tangent - s->N * dot(s->N, s->tangent);
  if (!(dot(along, along) > 1e-10F)) return basis_about(s->N);
  along = normalize(along);
  return (Basis){along, cross(s->N, along), s->N};
}

// An unknown BRDF is sampled by the cosine, by a GGX lobe as wide as its highlight, and by a wider one for its
// tails.
static void start_own(Bsdf *bsdf, Surface *s, vec3 smooth, float glass_eta) {
  const OwnLobes *lobes = s->own_lobes;
  bool has_highlight = own_lobes_have_highlight(lobes);
  start(bsdf, s, smooth, own_basis(s), has_highlight ? own_alphas(s) : splat(1));
  float all = lobes->matte + lobes->gloss + lobes->behind + 1e-3F,
        gloss = has_highlight ? maxf(lobes->gloss, all / 4) : 0;
  bsdf->albedo = splat(lobes->matte + lobes->gloss);
  bsdf->foreseen_direction = splat(NAN);
  s->mirror_share = s->translucent_share = splat(0);
  s->coat_share = 0;
  s->coat_alpha = 1;
  add_lobe(bsdf, LOBE_MATTE, maxf(lobes->matte, all / 5));
  if (has_highlight) {
    bsdf->coat_basis = bsdf->basis;
    bsdf->coat_facets = (Facets){.V = bsdf->facets.V, .stretch = lanes_sqrt(bsdf->facets.stretch)};
    add_lobe(bsdf, LOBE_MIRROR, gloss * 0.8F);
    add_lobe(bsdf, LOBE_COAT, gloss * 0.2F);
  }
  if (lobes->behind > 0) add_lobe(bsdf, LOBE_TRANSLUCENT, maxf(lobes->behind, all / 10));
  if (s->features & FEATURE_TRANSMISSION) add_glass_lobe(bsdf, s, glass_eta);
}

static bool differs(vec3 a, vec3 b) { return largest(lanes_abs(a - b)) > 1e-4F; }

// It is the commonest, and needs none of the mixture.
static void start_lambert(Bsdf *bsdf, const Surface *s, vec3 smooth) {
  bsdf->surface = s;
  bsdf->smooth = smooth;
  bsdf->basis = basis_about(s->N);
  bsdf->facets.stretch = splat(1);
  bsdf->rest_gain = 1 / lanes_max(s->diffuse, splat(1));
  bsdf->albedo = s->diffuse * bsdf->rest_gain;
  bsdf->gloss_albedo = splat(0);
  bsdf->lobes[0].lobe = LOBE_MATTE;
  bsdf->lobes[0].chance = 1;
  bsdf->lobe_count = total(s->diffuse) > 0;
  bsdf->reaches_behind = bsdf->only_transmits = bsdf->is_sharp = false;
  bsdf->is_lambert = true;
  bsdf->folds = differs(s->N, smooth);
}

void bsdf_of_surface(Bsdf *bsdf, Surface *s, vec3 smooth, float glass_eta) {
  if (s->shading == SHADING_LAMBERT) return start_lambert(bsdf, s, smooth);
  if (s->shading == SHADING_OWN) {
    start_own(bsdf, s, smooth, glass_eta);
  } else if (s->shading >= SHADING_COOK_TORRANCE) {
    formula_prepare_microfacets(s);
    Basis basis = s->features & FEATURE_ANISOTROPY
                      ? (Basis){s->anisotropy_tangent, cross(s->N, s->anisotropy_tangent), s->N}
                      : basis_about(s->N);
    start(bsdf, s, smooth, basis, s->alphas);
    add_physical_lobes(bsdf, s, glass_eta);
  } else {
    start(bsdf, s, smooth, basis_about(s->N), splat(1));
    if (s->shading != SHADING_UNLIT) add_classic_lobes(bsdf, s);
  }
  float sum = 0;
  for (int i = 0; i < bsdf->lobe_count; i++) sum += bsdf->lobes[i].chance;
  for (int i = 0; i < bsdf->lobe_count; i++) bsdf->lobes[i].chance /= sum;
  bsdf->folds =
      !bsdf->reaches_behind &&
      (differs(s->N, smooth) || (s->features & FEATURE_CLEARCOAT && differs(s->clearcoat_normal, smooth)));
}

void bsdf_of_boundary(Bsdf *bsdf, const Surface *s, vec3 smooth, float eta) {
  start(bsdf, s, smooth, basis_about(s->N), splat(square(maxf(s->roughness, MIN_ROUGHNESS))));
  bsdf->surface = NULL;
  bsdf->boundary = (Boundary){.eta = eta, .reflectance = s->specular_weight};
  bsdf->refracted = s->base_color;
  add_lobe(bsdf, LOBE_REFRACTION, 1);
}

void bsdf_of_medium(Bsdf *bsdf, const Medium *medium, vec3 direction) {
  *bsdf = (Bsdf){.basis = basis_about(direction), .rest_gain = splat(1), .anisotropy = medium->anisotropy};
  add_lobe(bsdf, LOBE_PHASE, 1);
}

unsigned bsdf_lobe_bits(const Bsdf *bsdf) {
  unsigned bits = 0;
  for (int i = 0; i < bsdf->lobe_count; i++) bits |= LOBE_BIT(bsdf->lobes[i].lobe);
  return bits;
}

// Such a lobe is always the last.
void bsdf_keep_gloss(Bsdf *bsdf, Surface *s) {
  int kept = 0;
  float sum = 0;
  for (int i = 0; i < bsdf->lobe_count; i++) {
    if (bsdf->lobes[i].lobe != LOBE_MIRROR && bsdf->lobes[i].lobe != LOBE_COAT) continue;
    sum += bsdf->lobes[i].chance;
    bsdf->lobes[kept++] = bsdf->lobes[i];
  }
  for (int i = 0; i < kept; i++) bsdf->lobes[i].chance /= sum;
  bsdf->lobe_count = kept;
  bsdf->reaches_behind = false;
  s->matte = s->matte_share = s->translucent = s->translucent_share = splat(0);
}

void bsdf_keep_glass(Bsdf *bsdf) {
  bsdf->lobes[0].lobe = bsdf->lobes[bsdf->lobe_count - 1].lobe;
  bsdf->lobes[0].chance = 1;
  bsdf->lobe_count = 1;
  bsdf->only_transmits = bsdf->surface != NULL;
}

static inline vec3 flipped(vec3 local) { return local * vec(1, 1, -1); }

static inline float lobe_density(const Bsdf *bsdf, Lobe lobe, vec3 L, vec3 local) {
  switch (lobe) {
    case LOBE_MATTE: return cosine_density(local);
    case LOBE_MIRROR: return ggx_density(&bsdf->facets, local);
    case LOBE_PHONG: return phong_density(bsdf->facets.V, bsdf->shininess, local);
    case LOBE_BLINN: return blinn_density(bsdf->facets.V, bsdf->shininess, local);
    case LOBE_COAT: return ggx_density(&bsdf->coat_facets, basis_in(&bsdf->coat_basis, L));
    case LOBE_SHEEN: return hemisphere_density(local);
    case LOBE_TRANSLUCENT: return cosine_density(flipped(local));
    case LOBE_PHASE: return phase_density(bsdf->anisotropy, local[2]);
    case LOBE_THIN_GLASS: return ggx_density(&bsdf->facets, flipped(local));
    case LOBE_REFRACTION: return refraction_density(&bsdf->facets, bsdf->boundary, local);
    default: return 0;
  }
}

static inline bool has_own_shade(const Bsdf *bsdf) {
  return bsdf->surface && bsdf->surface->shading == SHADING_OWN;
}

void bsdfs_foresee(const Bsdf *const *bsdfs, const vec3 *directions, int count) {
  unsigned left = 0;
  for (int i = 0; i < count; i++)
    left |= (unsigned)(has_own_shade(bsdfs[i]) &&
                       (bsdfs[i]->reaches_behind || dot(directions[i], bsdfs[i]->smooth) > 0))
            << i;
  while (left) {
    const OwnProgram *own = bsdfs[__builtin_ctz(left)]->surface->own;
    Bsdf *together[KERNEL_WIDTH];
    const Surface *surfaces[KERNEL_WIDTH];
    vec3 lights[KERNEL_WIDTH];
    Lobes lobes[KERNEL_WIDTH];
    int sharing = 0;
    for (unsigned rest = left; rest; rest &= rest - 1) {
      int i = __builtin_ctz(rest);
      if (bsdfs[i]->surface->own != own) continue;
      together[sharing] = (Bsdf *)bsdfs[i];
      surfaces[sharing] = bsdfs[i]->surface;
      lights[sharing++] = directions[i];
      left &= ~(1U << i);
    }
    own_program_shade(own, surfaces, lights, lobes, sharing);
    for (int i = 0; i < sharing; i++) {
      together[i]->foreseen_direction = lights[i];
      together[i]->foreseen = lobes[i];
    }
  }
}

static Lobes own_lobes_towards(const Bsdf *bsdf, vec3 L) {
  LaneMask is_same = bsdf->foreseen_direction == L;
  if (is_same[0] & is_same[1] & is_same[2]) return bsdf->foreseen;
  Lobes lobes;
  own_program_shade(bsdf->surface->own, &bsdf->surface, &L, &lobes, 1);
  return lobes;
}

static inline void evaluate_unfolded(const Bsdf *bsdf, vec3 L, Scattering *scattering) {
  const Surface *s = bsdf->surface;
  vec3 local = basis_in(&bsdf->basis, L);
  Lobes lobes = {0};
  if (has_own_shade(bsdf)) {
    lobes = own_lobes_towards(bsdf, L);
  } else if (s) {
    formula_shade(s, L, &lobes);
  }
  float sum = 0;
  for (int i = 0; i < bsdf->lobe_count; i++) {
    float density = lobe_density(bsdf, bsdf->lobes[i].lobe, L, local);
    sum += density * bsdf->lobes[i].chance;
    if (bsdf->lobes[i].lobe == LOBE_PHASE) lobes.specular += density;
    if (bsdf->lobes[i].lobe == LOBE_REFRACTION)
      lobes.specular += (local[2] < 0 ? bsdf->refracted : splat(1)) * density;
  }
  *scattering = (Scattering){.of_lamps = lobes, .of_rest = lobes, .density = sum};
  if (s && (s->shading == SHADING_COOK_TORRANCE || (s->shading == SHADING_PBR && s->multiscatter)))
    scattering->of_rest.diffuse = (local[2] > 0 ? s->matte_share : -s->translucent_share) * (local[2] / PI);
  scattering->of_rest.diffuse *= bsdf->rest_gain;
  scattering->of_rest.specular *= bsdf->rest_gain;
}

// What a mapped normal sends under the surface would be lost, and leave black rims. Lamps are not seen that way, so
// that their light stays the formula's.
void bsdf_evaluate(const Bsdf *bsdf, vec3 L, Scattering *scattering) {
  float height = dot(L, bsdf->smooth);
  if (height <= 0 ? !bsdf->reaches_behind : bsdf->only_transmits) {
    *scattering = (Scattering){0};
    return;
  }
  if (bsdf->is_lambert && !bsdf->folds) {
    float density = maxf(dot(L, bsdf->basis.z), 0) * (1 / PI);
    vec3 value = bsdf->surface->diffuse * density;
    *scattering =
        (Scattering){.of_lamps.diffuse = value, .of_rest.diffuse = value * bsdf->rest_gain, .density = density};
    return;
  }
  evaluate_unfolded(bsdf, L, scattering);
  if (bsdf->only_transmits) scattering->of_lamps.diffuse = scattering->of_rest.diffuse = splat(0);
  if (!bsdf->folds) return;
  Scattering under;
  evaluate_unfolded(bsdf, L - bsdf->smooth * (2 * height), &under);
  scattering->of_rest.diffuse += under.of_rest.diffuse;
  scattering->of_rest.specular += under.of_rest.specular;
  scattering->density += under.density;
}

static inline vec3 lobe_sample(const Bsdf *bsdf, Lobe lobe, vec2 random, float choice) {
  switch (lobe) {
    case LOBE_MIRROR: return ggx_sample(&bsdf->facets, random);
    case LOBE_PHONG: return phong_sample(bsdf->facets.V, bsdf->shininess, random);
    case LOBE_BLINN: return blinn_sample(bsdf->facets.V, bsdf->shininess, random);
    case LOBE_COAT: return ggx_sample(&bsdf->coat_facets, random);
    case LOBE_SHEEN: return hemisphere_sample(random);
    case LOBE_TRANSLUCENT: return flipped(cosine_sample(random));
    case LOBE_PHASE: return phase_sample(bsdf->anisotropy, random);
    case LOBE_THIN_GLASS: return flipped(ggx_sample(&bsdf->facets, random));
    case LOBE_REFRACTION: return refraction_sample(&bsdf->facets, bsdf->boundary, random, choice);
    default: return cosine_sample(random);
  }
}

BsdfSample bsdf_sample(const Bsdf *bsdf, vec3 random) {
  int i = 0;
  float choice = random[2];
  while (i + 1 < bsdf->lobe_count && choice >= bsdf->lobes[i].chance) choice -= bsdf->lobes[i++].chance;
  BsdfSample sample = {.lobe = bsdf->lobes[i].lobe, .lobe_chance = bsdf->lobes[i].chance};
  if (sample.lobe >= LOBE_CLEAR_SHEET) return sample;
  vec3 local = lobe_sample(bsdf, sample.lobe, random, minf(choice / sample.lobe_chance, BELOW_ONE));
  sample.direction = basis_out(sample.lobe == LOBE_COAT ? &bsdf->coat_basis : &bsdf->basis, local);
  sample.direction *= 1.5F - 0.5F * dot(sample.direction, sample.direction);  // Newton's step to unit length
  if (bsdf->folds) sample.direction -= bsdf->smooth * (2 * minf(dot(sample.direction, bsdf->smooth), 0));
  return sample;
}

// How many of an own `shade`'s directions each of its lobes gets, for its albedo. A faint highlight needs as many
// as a strong one.
static void share_out_directions(const Bsdf *bsdf, int *counts) {
  static const int needs[LOBE_SUBSURFACE + 1] = {
      [LOBE_MATTE] = 5, [LOBE_MIRROR] = 8, [LOBE_COAT] = 3, [LOBE_TRANSLUCENT] = 2};
  int all = 0, so_far = 0;
  for (int i = 0; i < bsdf->lobe_count; i++) all += needs[bsdf->lobes[i].lobe];
  for (int i = 0; i < bsdf->lobe_count; i++) {
    int before = KERNEL_WIDTH * so_far / all;
    so_far += needs[bsdf->lobes[i].lobe];
    counts[i] = KERNEL_WIDTH * so_far / all - before;
  }
}

static float mixed_density(const Bsdf *bsdf, const int *counts, vec3 L) {
  vec3 local = basis_in(&bsdf->basis, L);
  float sum = 0;
  for (int i = 0; i < bsdf->lobe_count; i++)
    if (counts[i]) sum += lobe_density(bsdf, bsdf->lobes[i].lobe, L, local) * (float)counts[i];
  return sum;
}

// A white matte surface must come to 1, which takes most of the error out of the matte part.
void bsdf_find_albedo(Bsdf *bsdf) {
  if (!has_own_shade(bsdf)) return;
  Surface *s = (Surface *)bsdf->surface;
  const Surface *surfaces[KERNEL_WIDTH];
  vec3 directions[KERNEL_WIDTH], matte = splat(0), gloss = splat(0), behind = splat(0);
  Lobes lobes[KERNEL_WIDTH];
  int counts[G_N_ELEMENTS(bsdf->lobes)];
  share_out_directions(bsdf, counts);
  for (int lobe = 0, next = 0; lobe < bsdf->lobe_count; lobe++) {
    for (int i = 0; i < counts[lobe]; i++, next++) {
      vec2 place = {((float)i + 0.5F) / (float)counts[lobe], golden_fraction((uint32_t)next)};
      surfaces[next] = s;
      directions[next] = basis_out(&bsdf->basis, lobe_sample(bsdf, bsdf->lobes[lobe].lobe, place, 0));
    }
  }
  own_program_shade(s->own, surfaces, directions, lobes, KERNEL_WIDTH);
  float white = 0;
  for (int i = 0; i < KERNEL_WIDTH; i++) {
    float density = mixed_density(bsdf, counts, directions[i]), cosine = dot(directions[i], s->N);
    if (!(density > 1e-20F)) continue;
    if (cosine < 0) behind += lobes[i].diffuse / density;
    if (cosine <= 0) continue;
    matte += lobes[i].diffuse / density;
    gloss += lobes[i].specular / density;
    white += cosine / (PI * density);
  }
  s->mirror_share = bsdf->gloss_albedo = gloss;
  s->translucent_share = behind;
  bsdf->albedo = matte / maxf(white, 1e-6F) + gloss;
}
