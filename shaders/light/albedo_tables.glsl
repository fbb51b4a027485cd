// The tables of src/formulas/albedo_tables.h, one under another. Each texel holds the four corners of its cell, since
// one fetch and two mixes cost a software driver a third of what its own filter does.
uniform sampler2D albedo_tables;

float read_albedo_table(int table, float n_dot_v, float roughness) {
  vec2 cells = vec2(sqrt(n_dot_v), roughness) * float(ALBEDO_CELLS);
  vec2 cell = min(floor(cells), float(ALBEDO_CELLS - 1)), within = cells - cell;
  vec4 corners = texelFetch(albedo_tables, ivec2(cell) + ivec2(0, table * ALBEDO_CELLS), 0);
  vec2 rows = mix(corners.xz, corners.yw, within.x);
  return mix(rows.x, rows.y, within.y);
}
