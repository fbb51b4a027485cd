// What the pbr lobe reflects of a white surround (Karis 2013): F0·scale + bias.
#include "surface.glsl"

// Each renderer defines it, over the tables of src/formulas/albedo_tables.h.
float read_albedo_table(int table, float n_dot_v, float roughness);

// The lobe's whole albedo at F0 = 1, and the bias.
vec2 read_split_sum(float n_dot_v, float roughness) {
  return vec2(read_albedo_table(ALBEDO_WHITE, n_dot_v, roughness), read_albedo_table(ALBEDO_BIAS, n_dot_v, roughness));
}
