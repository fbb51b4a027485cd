// The GGX distribution of facet normals (Walter et al. 2007).
#include "surface.glsl"

// 1 - (N·H)² is taken from the cross product, since the subtraction loses a sharp highlight to rounding.
float brdf_d_ggx(vec3 N, vec3 H, float alpha) {
  vec3 sine = cross(N, H);
  float cosine = dot(N, H);
  float divisor = dot(sine, sine) + cosine * cosine * alpha * alpha;
  float spread = divisor > 1e-12 ? alpha / divisor : 0.0;  // opposite directions have no H
  return spread * spread * (1.0 / PI);
}
