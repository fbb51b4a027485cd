#include "surface.glsl"

// What a classic highlight of 1 gives out of an even surround, seen head-on, where that is most.
float brdf_highlight_albedo(Surface s) {
  float n = s.shininess;
  if (s.shading == SHADING_PHONG) return 2.0 / (n + 1.0);
  return s.shading == SHADING_BLINN_PHONG ? 8.0 / (n + 2.0) * (1.0 - exp(-0.34657359 * (n + 2.0))) : 0.0;
}

// The GGX lobe that is as wide as a classic highlight. Phong's exponent counts four times Blinn's.
float brdf_highlight_alpha(int shading, float shininess) {
  return sqrt(2.0 / (shininess * (shading == SHADING_PHONG ? 4.0 : 1.0) + 2.0));
}

// About what it gives out towards V. Blinn's narrows with the angle of view, and Phong's sinks below the horizon.
float brdf_highlight_albedo_seen(Surface s) {
  float width = brdf_highlight_alpha(s.shading, s.shininess), n_dot_v = max(dot(s.N, s.V), 0.0);
  if (s.shading == SHADING_PHONG) return brdf_highlight_albedo(s) * min(0.5 + 0.25 * n_dot_v / width, 1.0);
  float at_horizon = width * (0.29 + 0.5 * width * width * width);  // fitted to the integral, as is the power
  return brdf_highlight_albedo(s) * (n_dot_v + at_horizon * pow(max(1.0 - n_dot_v, 1e-6), max(0.5 * s.shininess, 1.0)));
}
