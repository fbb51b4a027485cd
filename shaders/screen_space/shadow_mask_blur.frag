// Averages the grain away, over the neighbours on the same surface. Those that differ by much more than the grain count
// for little, so a contact's edge stays.
#include "screen_space/nearest.glsl"

uniform sampler2D noisy_mask;
out vec4 mask;

void main() {
  const int REACH = 2;
  vec4 own = surface_at(gl_FragCoord.xy), middle = texelFetch(noisy_mask, ivec2(gl_FragCoord.xy), 0), sum = 1e-6 * middle;
  vec3 P = point_at(gl_FragCoord.xy, own.w), N = normalize(own.xyz + 1e-20);
  vec2 last = vec2(textureSize(noisy_mask, 0)) - 0.5;
  float tolerance = 1.5 * texel_size_at(own.w), weights = 1e-6;
  for (int y = -REACH; y <= REACH; y++) {
    for (int x = -REACH; x <= REACH; x++) {
      vec2 pixel = clamp(gl_FragCoord.xy + vec2(x, y), vec2(0.5), last);
      vec4 other = surface_at(pixel), value = texelFetch(noisy_mask, ivec2(pixel), 0);
      float unlike = (value.g - middle.g) / 0.3, weight = max(1.0 - unlike * unlike, 0.0) * (1.0 - float(x * x + y * y) / 14.0);
      if (!shows_same_surface(other, point_at(pixel, other.w), P, N, tolerance)) weight = 0.0;
      sum += weight * value;
      weights += weight;
    }
  }
  mask = sum / weights;
}
