// Writes only depth. Masks cut holes; a see-through surface fills a share of the texels, which the filter averages.
#include "maps.glsl"

in vec4 varying_uvs, varying_color;
flat in float varying_row;

void main() {
  if (!ALPHA_MASKS && !BLENDED) return;
  MaterialRow m = material_at(varying_row);
  Surface s = plain_surface(m, vec3(1.0), vec3(0.0, 0.0, 1.0), vec2(0.0), vec4(1.0));
  float alpha = apply_maps(s, m, varying_uvs).color.a * (VERTEX_COLORS ? varying_color.a : 1.0);
  ivec2 cell = ivec2(gl_FragCoord.xy) & 1;
  float threshold = (float(2 * (cell.x ^ cell.y) + cell.y) + 0.5) / 4.0;
  if (!apply_alpha(s, m, alpha) || s.opacity < threshold) discard;
}
