// GGX with two widths (Burley 2012), as KHR_materials_anisotropy has it.
#include "surface.glsl"

void brdf_prepare_anisotropy(inout Surface s) {
  float angle = s.anisotropy_rotation * (PI / 180.0), c = cos(angle), n = sin(angle);
  vec2 mapped = dot(s.anisotropy_direction, s.anisotropy_direction) > 1e-8 ? s.anisotropy_direction : vec2(1.0, 0.0);
  vec3 way = (c * mapped.x - n * mapped.y) * s.tangent + (n * mapped.x + c * mapped.y) * s.bitangent;
  way -= s.N * dot(s.N, way);
  s.anisotropy_tangent = normalize(dot(way, way) > 1e-10 ? way : cross(s.N, s.tangent + s.bitangent));
  s.alphas.x = mix(s.alpha, 1.0, s.anisotropy * s.anisotropy);
}

// A direction's components along the stretch and across it.
vec2 brdf_anisotropic_slant(Surface s, vec3 way) {
  return vec2(dot(way, s.anisotropy_tangent), dot(way, cross(s.N, s.anisotropy_tangent)));
}

float brdf_d_anisotropic(Surface s, vec3 H) {
  vec2 slant = brdf_anisotropic_slant(s, H) / s.alphas;
  float spread = max(dot(slant, slant) + dot(s.N, H) * dot(s.N, H), 1e-12);
  return 1.0 / (PI * s.alphas.x * s.alphas.y * spread * spread);
}

// As brdf_smith_masking, for a direction with this cosine.
float brdf_anisotropic_masking(Surface s, vec3 way, float cosine) {
  vec2 slant = brdf_anisotropic_slant(s, way) * s.alphas;
  return sqrt(dot(slant, slant) + cosine * cosine);
}

float brdf_vis_anisotropic(Surface s, vec3 L, float n_dot_l) {
  return 0.5 / max(n_dot_l * s.view_masking + s.n_dot_v * brdf_anisotropic_masking(s, L, n_dot_l), 1e-9);
}

// The alpha of the round lobe that reflects as much towards V. It is fitted to the lobe's integral, which it meets
// within 6% up to 55° from the normal, and errs towards losing light.
float brdf_anisotropic_albedo_alpha(Surface s) {
  vec2 slant = brdf_anisotropic_slant(s, s.V);
  float along = slant.x * slant.x, across = slant.y * slant.y, squared = across * across, stretch = s.alphas.x - s.alphas.y;
  float share = 0.6 - 0.16 * s.alphas.y - 0.15 * along + (0.38 * stretch - 0.13) * across + (0.8 * squared - 0.39) * squared;
  return min(s.alphas.y + stretch * share, 1.0);
}
