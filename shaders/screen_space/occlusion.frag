// Walks outwards from each pixel along a few directions, and finds how high the surfaces within reach rise over its own
// (Bavoil et al. 2008). What lies farther away counts for nothing, so things in front leave no halo. Each pixel of a
// 4 × 4 block walks other directions, which occlusion_blur.frag then averages.
#include "screen_space/nearest.glsl"

uniform float occlusion_reach;
out vec4 open_share;

void main() {
  const int DIRECTIONS = 4, STEPS = 8;
  vec4 own = surface_at(gl_FragCoord.xy);
  vec3 P = point_at(gl_FragCoord.xy, own.w);
  float radius = min(occlusion_reach / texel_size_at(max(own.w, 1e-20)), 0.5 * float(textureSize(nearest_surfaces, 0).y));
  ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  int rank = cell.x + 4 * cell.y;
  float blocked = 0.0, stagger = (float((rank * 7) & 15) + 0.5) / 16.0;
  for (int direction = 0; direction < DIRECTIONS; direction++) {
    float angle = 6.2831853 * (float(direction) + (float(rank) + 0.5) / 16.0) / float(DIRECTIONS), highest = 0.0;
    for (int i = 0; i < STEPS; i++) {
      float share = (float(i) + stagger) / float(STEPS);
      vec2 pixel = gl_FragCoord.xy + vec2(cos(angle), sin(angle)) * (1.0 + radius * share * share);
      float depth = surface_at(pixel).w;
      vec3 to_other = point_at(pixel, depth) - P;
      float distance = max(length(to_other), 1e-30), sine = max(dot(own.xyz, to_other) / distance - 0.03, 0.0) / 0.97;
      // A horizon at this elevation hides sine² of the cosine-weighted sky.
      if (depth > 0.0) highest = max(highest, sine * sine * (1.0 - smoothstep(0.8, 1.2, distance / occlusion_reach)));
    }
    blocked += highest;
  }
  open_share = vec4(1.0 - blocked / float(DIRECTIONS));
}
