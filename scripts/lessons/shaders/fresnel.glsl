// Step 2: every surface becomes a mirror at a grazing angle.
#include "brdf/fresnel.glsl"
#include "parts.glsl"

Lobes shade(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  return with_highlight(s, L, brdf_f_schlick(vec3(0.04), dot(s.V, H)) * blinn_distribution(s, H) / 4.0);
}
