// The three factors of the physical models' specular lobe.
#include "brdf/fresnel.glsl"
#include "brdf/ggx.glsl"
#include "brdf/half_vector.glsl"
#include "brdf/smith.glsl"
#include "brdf/split_sum.glsl"
#include "steps/alpha.glsl"
#include "steps/f0.glsl"

struct MicrofacetFactors {
  float D, Vis;
  vec3 F;
  float grazing;  // (1 - V·H)^5
};

// Works out once what every light would need; a software driver moves nothing out of a loop by itself.
void prepare_microfacets(inout Surface s) {
  s.n_dot_v = max(dot(s.N, s.V), 1e-4);  // a smooth normal can face away at a silhouette, and then counts as grazing
  s.alpha = lobe_alpha(s.roughness);
  s.view_masking = brdf_smith_masking(s.n_dot_v, s.alpha);
  s.f0 = head_on_reflectance(s.base_color, s.metallic);
  s.matte = (1.0 - s.metallic) * (1.0 / PI) * s.base_color;
  vec2 split_sum = read_split_sum(s.n_dot_v, sqrt(s.alpha));
  s.energy_gain = s.multiscatter ? 1.0 + s.f0 * (1.0 / split_sum.x - 1.0) : vec3(1.0);  // Turquin 2019
  s.mirror_share = (s.f0 * (split_sum.x - split_sum.y) + split_sum.y) * s.energy_gain;
}

MicrofacetFactors microfacet_factors(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  float n_dot_l = abs(dot(s.N, L)), v_dot_h = dot(s.V, H);
  float visibility = s.shading == SHADING_COOK_TORRANCE ? brdf_vis_schlick(n_dot_l, s.n_dot_v, max(s.roughness, LEAST_ROUGHNESS))
                                                      : brdf_vis_smith(n_dot_l, s.n_dot_v, s.alpha, s.view_masking);
  return MicrofacetFactors(brdf_d_ggx(s.N, H, s.alpha), visibility, brdf_f_schlick(s.f0, v_dot_h), brdf_grazing_weight(v_dot_h));
}
