// The three factors of the physical models' specular lobe, and how the light is shared between the lobes.
#include "brdf/anisotropy.glsl"
#include "brdf/clearcoat.glsl"
#include "brdf/fresnel.glsl"
#include "brdf/ggx.glsl"
#include "brdf/half_vector.glsl"
#include "brdf/iridescence.glsl"
#include "brdf/sheen.glsl"
#include "brdf/smith.glsl"
#include "brdf/split_sum.glsl"
#include "steps/alpha.glsl"
#include "steps/f0.glsl"

struct MicrofacetFactors {
  float D, Vis;
  vec3 F;
  float grazing;  // (1 - V·H)^5
};

bool brdf_has(Surface s, int features) { return (s.features & features) != 0; }

// KHR_materials_ior, _specular and _iridescence. A film is taken at N·V, so it reflects the same at every V·H.
void brdf_prepare_fresnel(inout Surface s) {
  s.dielectric_f0 = vec3(0.04);
  s.dielectric_f90 = s.f90 = vec3(1.0);
  s.f0 = head_on_reflectance(s.base_color, s.metallic);
  if (brdf_has(s, FEATURE_SPECULAR)) {
    s.dielectric_f0 = s.specular_weight * min(brdf_f0_of_ior(s.ior) * s.specular_tint, 1.0);
    s.dielectric_f90 = vec3(s.specular_weight);
    s.f0 = mix(s.dielectric_f0, s.base_color, s.metallic);
    s.f90 = mix(s.dielectric_f90, vec3(1.0), s.metallic);
  }
  if (brdf_has(s, FEATURE_IRIDESCENCE)) {
    vec3 on_dielectric = brdf_f_film(s, s.dielectric_f0),
         film = mix(on_dielectric, brdf_f_film(s, s.base_color), s.metallic);
    s.dielectric_f0 = mix(s.dielectric_f0, on_dielectric, s.iridescence);
    s.dielectric_f90 = mix(s.dielectric_f90, on_dielectric, s.iridescence);
    s.f0 = mix(s.f0, film, s.iridescence);
    s.f90 = mix(s.f90, film, s.iridescence);
  }
}

void brdf_prepare_coatings(inout Surface s) {
  s.coat_alpha = s.coat_gain = 1.0;
  s.coat_fresnel = s.coat_share = s.sheen_albedo = 0.0;
  s.sheen_share = vec3(0.0);
  if (brdf_has(s, FEATURE_CLEARCOAT)) brdf_prepare_coat(s);
  s.under_coatings = 1.0 - s.coat_fresnel;
  if (brdf_has(s, FEATURE_SHEEN)) {
    s.sheen_albedo = read_albedo_table(ALBEDO_SHEEN, s.n_dot_v, s.sheen_roughness);
    s.sheen_share = s.sheen * (min(s.sheen_albedo, 1.0) * s.under_coatings);
    s.under_coatings = max(s.under_coatings - brdf_largest(s.sheen_share), 0.0);
  }
}

// KHR_materials_transmission takes its share first, and _diffuse_transmission a share of the rest.
void brdf_prepare_body(inout Surface s) {
  s.matte = (1.0 - s.metallic) * (1.0 / PI) * s.base_color;
  s.translucent = s.transmitted = vec3(0.0);
  if (brdf_has(s, FEATURE_TRANSLUCENCY)) {
    s.translucent = ((1.0 - s.metallic) * s.translucency / PI) * s.translucency_color;
    s.matte *= 1.0 - s.translucency;
  }
  if (brdf_has(s, FEATURE_TRANSMISSION)) {
    s.transmitted = ((1.0 - s.metallic) * s.transmission) * s.base_color;
    s.matte *= 1.0 - s.transmission;
    s.translucent *= 1.0 - s.transmission;
  }
}

// Turquin 2019.
vec3 brdf_energy_gain(Surface s, vec3 f0) {
  return s.multiscatter ? 1.0 + f0 * (1.0 / s.lobe_albedo - 1.0) : vec3(1.0);
}

// A part metal is a blend of a metal and a non-metal, whose rough facets give back more than K does for their mean F0.
// The difference has been scattered many times, so it leaves as matte light.
vec3 brdf_blend_remainder(Surface s, float scale, float bias) {
  if (!s.multiscatter) return vec3(0.0);
  vec3 f0_step = s.f0 - s.dielectric_f0, f90_step = s.f90 - s.dielectric_f90;
  float weight = (1.0 - s.metallic) / max(s.metallic, 1e-4) * (1.0 / s.lobe_albedo - 1.0);
  return max(f0_step * (f0_step * scale + f90_step * bias) * weight, 0.0);
}

// Works out once what every light would need; a software driver moves nothing out of a loop by itself.
void prepare_microfacets(inout Surface s) {
  s.n_dot_v = max(dot(s.N, s.V), 1e-4);  // a smooth normal can face away at a silhouette, and then counts as grazing
  s.alpha = lobe_alpha(s.roughness);
  s.alphas = vec2(s.alpha);
  s.anisotropy_tangent = s.tangent;
  s.view_masking = brdf_smith_masking(s.n_dot_v, s.alpha);
  vec2 split_sum = read_split_sum(s.n_dot_v, sqrt(s.alpha));
  if (brdf_has(s, FEATURE_ANISOTROPY)) {
    brdf_prepare_anisotropy(s);
    s.view_masking = brdf_anisotropic_masking(s, s.V, s.n_dot_v);
    split_sum = brdf_anisotropic_split_sum(s);
  }
  brdf_prepare_fresnel(s);
  brdf_prepare_coatings(s);
  brdf_prepare_body(s);

  float scale = split_sum.x - split_sum.y, bias = split_sum.y;
  s.lobe_albedo = split_sum.x;
  s.energy_gain = s.shading == SHADING_COOK_TORRANCE ? vec3(1.0) : brdf_energy_gain(s, s.f0);
  s.mirror_share = (s.f0 * scale + s.f90 * bias) * s.energy_gain * s.under_coatings;
  vec3 reflected = (s.dielectric_f0 * scale + s.dielectric_f90 * bias) * brdf_energy_gain(s, s.dielectric_f0);
  float entering = max(1.0 - brdf_largest(reflected), 0.0) * s.under_coatings;
  s.matte_share = s.matte * (PI * entering) + brdf_blend_remainder(s, scale, bias) * s.under_coatings;
  s.translucent_share = s.translucent * (PI * entering);
  s.transmitted_share = s.transmitted * entering;
}

// About what cook_torrance's own formula reflects of an even surround. Unlike `mirror_share`, it has
// Schlick's visibility term, which is taken where most of the lobe's light comes from.
vec3 brdf_cook_torrance_albedo(Surface s) {
  float n_dot_l = mix(s.n_dot_v, 0.6, s.roughness * s.roughness);
  return s.mirror_share * brdf_vis_schlick(n_dot_l, s.n_dot_v, max(s.roughness, MIN_ROUGHNESS)) /
         brdf_vis_smith(n_dot_l, s.n_dot_v, s.alpha, s.view_masking);
}

MicrofacetFactors microfacet_factors(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  float n_dot_l = abs(dot(s.N, L)), v_dot_h = dot(s.V, H), grazing = brdf_grazing_weight(v_dot_h);
  vec3 F = s.f0 + (s.f90 - s.f0) * grazing;
  if (brdf_has(s, FEATURE_ANISOTROPY))
    return MicrofacetFactors(brdf_d_anisotropic(s, H), brdf_vis_anisotropic(s, L, n_dot_l), F, grazing);
  float visibility = s.shading == SHADING_COOK_TORRANCE
                         ? brdf_vis_schlick(n_dot_l, s.n_dot_v, max(s.roughness, MIN_ROUGHNESS))
                         : brdf_vis_smith(n_dot_l, s.n_dot_v, s.alpha, s.view_masking);
  return MicrofacetFactors(brdf_d_ggx(s.N, H, s.alpha), visibility, F, grazing);
}
