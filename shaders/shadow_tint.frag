// What one side of a see-through caster lets pass, and its depth. Light goes through glass in a straight line.
#include "light/absorption.glsl"
#include "shadow_caster.glsl"

in vec3 varying_normal, varying_ray;
out vec4 tint_and_depth;

vec3 passing_glass(Surface s) {
  if ((FEATURES & FEATURE_TRANSMISSION) == 0) return vec3(0.0);
  float f0 = (s.ior - 1.0) * (s.ior - 1.0) / ((s.ior + 1.0) * (s.ior + 1.0));
  float grazing = 1.0 - clamp(abs(dot(normalize(varying_normal), normalize(varying_ray))), 0.0, 1.0), squared = grazing * grazing;
  float reflected = s.specular_weight * mix(f0, 1.0, squared * squared * grazing);
  // A solid has two sides, each of which tints the light, and they share its absorption.
  vec3 color = (FEATURES & FEATURE_THIN) != 0 ? s.base_color : s.base_color * left_after_absorption(s, 0.5 * s.thickness);
  return color * (s.transmission * (1.0 - s.metallic) * (1.0 - reflected));
}

void main() {
  Surface s;
  if (!read_caster(s)) discard;
  tint_and_depth = vec4(mix(vec3(1.0), passing_glass(s), s.opacity), clamp(gl_FragCoord.z, 0.0, 1.0));
}
