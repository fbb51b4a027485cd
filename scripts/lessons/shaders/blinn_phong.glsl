// Step 1: a normalised Blinn-Phong lobe. Its facets reflect 4% at every angle, and none hides another.
#include "parts.glsl"

Lobes shade(Surface s, vec3 L) {
  vec3 H = brdf_half_vector(L, s.V);
  return with_highlight(s, L, vec3(0.04) * blinn_distribution(s, H) / 4.0);
}
