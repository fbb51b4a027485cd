// Writes only depth. Masks cut holes; a see-through surface fills a share of the texels, which the filter averages.
#include "maps.glsl"

in vec4 varying_uvs, varying_color;
flat in vec3 varying_labels;

// Bayer's 4 × 4 pattern. Each object reads its bits in another order, so that the shadows of stacked ones multiply.
float dither_threshold() {
  ivec2 cell = ivec2(gl_FragCoord.xy) & 3;
  int mixed = cell.x ^ cell.y, object = int(varying_labels.z);
  int rank = (mixed & 1) << 3 | (cell.y & 1) << 2 | (mixed & 2) | cell.y >> 1;
  rank = ((rank | rank << 4) >> (object & 3) ^ object >> 2) & 15;
  return (float(rank) + 0.5) / 16.0;
}

void main() {
  if (!ALPHA_MASKS && !BLENDED) return;
  MaterialRow m = material_at(varying_labels.x);
  Surface s = plain_surface(m, vec3(1.0), vec3(0.0, 0.0, 1.0), vec2(0.0), vec4(1.0));
  float alpha = apply_maps(s, m, varying_uvs).color.a * (VERTEX_COLORS ? varying_color.a : 1.0);
  if (!apply_alpha(s, m, alpha) || s.opacity < dither_threshold()) discard;
}
