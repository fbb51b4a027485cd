// What lobes reflect of a white surround, by angle and roughness. Both renderers read these through
// read_albedo_table, which shaders/brdf/split_sum.glsl declares.
#pragma once

// The pbr lobe reflects F0·scale + bias (Karis 2013). WHITE is scale + bias, its whole albedo at F0 = 1.
// SHEEN is a white sheen's. ANISOTROPIC is the first of a run of tables like WHITE: for anisotropies of 1/4 to 4/4,
// each with the view across the stretch, at 60° to it, and along it.
#define ALBEDO_TABLES(X) X(WHITE) X(BIAS) X(SHEEN) X(ANISOTROPIC)

#define ALBEDO_TABLE_CONSTANT(name) ALBEDO_##name,
typedef enum AlbedoTable {
  ALBEDO_TABLES(ALBEDO_TABLE_CONSTANT) ALBEDO_TABLE_COUNT = ALBEDO_ANISOTROPIC + 4 * 3
} AlbedoTable;
enum { ALBEDO_CELLS = 32, ALBEDO_PLAIN_TABLES = 2 };  // a material without features reads only the first two

// ALBEDO_CELLS + 1 rows of roughness from 0 to 1, each of as many columns of sqrt(N·V) from 0 to 1. It is worked
// out on first use, from any thread.
const float *albedo_table(AlbedoTable table);

void split_sum_integrate(double n_dot_v, double roughness, float scale_and_bias[2]);
