// A caster's material, as its light sees it.
#include "material/read_maps.glsl"
#include "material/table.glsl"

in vec4 varying_uvs, varying_color;
flat in vec2 varying_row_and_thickness;

// False where a mask cuts it away.
bool read_caster(out Surface s) {
  s = plain_surface(material_at(varying_row_and_thickness.x), vec3(1.0), vec3(0.0, 0.0, 1.0));
  s.thickness = varying_row_and_thickness.y;
  vec4 color = VERTEX_COLORS ? varying_color : vec4(1.0);
  Texels texels = read_maps(s, varying_uvs, false);
  bool is_drawn = is_there(s, texels, color);
  s = with_maps(s, texels, color, false);
  if (ALPHA_BLENDS) s.opacity *= mapped_alpha(texels, color);
  return is_drawn;
}
