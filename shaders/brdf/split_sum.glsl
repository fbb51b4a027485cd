// What the pbr lobe reflects of a white surround (Karis 2013), and the energy that it loses by scattering only once.
#include "brdf/microfacet.glsl"

uniform sampler2D split_sum_table;  // by sqrt(N·V) and roughness, with both ends on texel centres

float lobe_roughness(Surface s) { return sqrt(lobe_alpha(s.roughness)); }

vec2 read_split_sum(Surface s) {
  const float SIZE = float(SPLIT_SUM_SIZE);
  vec2 place = vec2(sqrt(facing_cosine(s)), lobe_roughness(s));
  return textureLod(split_sum_table, (place * (SIZE - 1.0) + 0.5) / SIZE, 0.0).rg;
}

// K gives the lost energy back (Turquin 2019).
vec3 multiscatter_gain(Surface s) {
  if (!MULTISCATTER) return vec3(1.0);
  return 1.0 + head_on_reflectance(s.base_color, s.metallic) * (1.0 / (s.split_sum.x + s.split_sum.y) - 1.0);
}
