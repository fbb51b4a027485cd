// What the four steps of to_pbr.lua share.
#include "brdf/half_vector.glsl"

// Blinn's lobe as a distribution of facets, scaled so that they cover the surface once.
float blinn_distribution(Surface s, vec3 H) {
  return (s.shininess + 2.0) / (2.0 * PI) * pow(max(dot(s.N, H), 1e-6), s.shininess);
}

Lobes with_highlight(Surface s, vec3 L, vec3 highlight) {
  float cosine = max(dot(s.N, L), 0.0);
  return Lobes(s.base_color / PI * cosine, highlight * cosine);
}
