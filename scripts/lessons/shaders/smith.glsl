// Step 3: seen at a slant, facets crowd together, and hide each other.
#include "brdf/fresnel.glsl"
#include "brdf/smith.glsl"
#include "parts.glsl"

Lobes shade(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  float visibility = brdf_vis_smith(abs(dot(s.N, L)), abs(dot(s.N, s.V)), s.roughness * s.roughness);
  return with_highlight(s, L, brdf_f_schlick(vec3(0.04), dot(s.V, H)) * blinn_distribution(s, H) * visibility);
}
