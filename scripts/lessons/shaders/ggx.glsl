// Step 4: measured surfaces have more steep facets than Blinn's lobe allows.
#include "brdf/fresnel.glsl"
#include "brdf/ggx.glsl"
#include "brdf/smith.glsl"
#include "parts.glsl"

Lobes shade(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  float alpha = s.roughness * s.roughness;
  float visibility = brdf_vis_smith(abs(dot(s.N, L)), abs(dot(s.N, s.V)), alpha);
  return with_highlight(s, L, brdf_f_schlick(vec3(0.04), dot(s.V, H)) * brdf_d_ggx(s.N, H, alpha) * visibility);
}
