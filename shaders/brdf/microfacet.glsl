// The three factors of the physical models' specular lobe.
#include "brdf/fresnel.glsl"
#include "brdf/ggx.glsl"
#include "brdf/half_vector.glsl"
#include "brdf/smith.glsl"
#include "steps/alpha.glsl"
#include "steps/f0.glsl"

struct MicrofacetFactors {
  float D, Vis;
  vec3 F;
  float grazing;  // (1 - V·H)^5
};

// A smooth normal can face away at a silhouette; it then counts as grazing.
float facing_cosine(Surface s) { return max(dot(s.N, s.V), 1e-4); }

MicrofacetFactors microfacet_factors(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  float alpha = lobe_alpha(s.roughness), n_dot_l = abs(dot(s.N, L)), v_dot_h = dot(s.V, H);
  float visibility = SHADING == SHADING_COOK_TORRANCE ? brdf_vis_schlick(n_dot_l, facing_cosine(s), max(s.roughness, 0.045))
                                                      : brdf_vis_smith(n_dot_l, facing_cosine(s), alpha);
  vec3 F = brdf_f_schlick(head_on_reflectance(s.base_color, s.metallic), v_dot_h);
  return MicrofacetFactors(brdf_d_ggx(s.N, H, alpha), visibility, F, brdf_grazing_weight(v_dot_h));
}
