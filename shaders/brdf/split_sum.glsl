// What the pbr lobe reflects of a white surround (Karis 2013): F0·scale + bias.
#include "surface.glsl"

// By sqrt(N·V) and roughness; scale + bias in the upper half, and bias in the lower. Each texel holds the four corners
// of its cell, since one fetch and two mixes cost a software driver a third of what its own filter does.
uniform sampler2D split_sum_table;

float read_split_sum_half(vec2 place, int half_index) {
  vec2 cells = place * float(SPLIT_SUM_CELLS), cell = min(floor(cells), float(SPLIT_SUM_CELLS - 1)), within = cells - cell;
  vec4 corners = texelFetch(split_sum_table, ivec2(cell) + ivec2(0, half_index * SPLIT_SUM_CELLS), 0);
  vec2 rows = mix(corners.xz, corners.yw, within.x);
  return mix(rows.x, rows.y, within.y);
}

// The lobe's whole albedo at F0 = 1, and the bias.
vec2 read_split_sum(float n_dot_v, float roughness) {
  vec2 place = vec2(sqrt(n_dot_v), roughness);
  return vec2(read_split_sum_half(place, 0), read_split_sum_half(place, 1));
}
