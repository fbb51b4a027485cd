// The terms that the classic models share. Both carry 1/π, so that an intensity of π gives the textbook's numbers.
#include "steps/cosine.glsl"
#include "steps/highlight_side.glsl"
#include "surface.glsl"

vec3 classic_diffuse(Surface s, vec3 L) { return s.diffuse / PI * lit_cosine(dot(s.N, L)); }

// The base stays above 0, where pow is undefined for an exponent of 0.
vec3 classic_highlight(Surface s, vec3 L, float alignment) {
  return s.specular / PI * (pow(clamp(alignment, 1e-20, 1.0), s.shininess) * highlight_side(dot(s.N, L)));
}
