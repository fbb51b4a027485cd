// A varnish with an index of 1.5, as KHR_materials_clearcoat has it: its Fresnel term is taken at N·V.
#include "brdf/fresnel.glsl"
#include "brdf/ggx.glsl"
#include "brdf/half_vector.glsl"
#include "brdf/smith.glsl"
#include "brdf/split_sum.glsl"
#include "steps/alpha.glsl"

float brdf_coat_cosine(Surface s) { return clamp(dot(s.clearcoat_normal, s.V), 1e-4, 1.0); }

float brdf_coat_fresnel(Surface s) { return s.clearcoat * (0.04 + 0.96 * brdf_grazing_weight(brdf_coat_cosine(s))); }

void brdf_prepare_coat(inout Surface s) {
  s.coat_alpha = lobe_alpha(s.clearcoat_roughness);
  s.coat_fresnel = brdf_coat_fresnel(s);
  float albedo = read_albedo_table(ALBEDO_WHITE, brdf_coat_cosine(s), sqrt(s.coat_alpha));
  s.coat_gain = s.multiscatter ? 1.0 / albedo : 1.0;
  s.coat_share = s.coat_fresnel * albedo * s.coat_gain;
}

// The BRDF times the cosine.
float brdf_coat_lobe(Surface s, vec3 L) {
  float cosine = max(dot(s.clearcoat_normal, L), 0.0);
  return s.coat_fresnel * s.coat_gain * brdf_d_ggx(s.clearcoat_normal, brdf_half_vector(L, s.V), s.coat_alpha) *
         brdf_vis_smith(cosine, brdf_coat_cosine(s), s.coat_alpha) * cosine;
}
