#include "light/loop.glsl"
#include "maps.glsl"
#include "steps/renormalize.glsl"
#include "varyings.glsl"
#include "views.glsl"

out vec4 forward_output;

#if INTERPOLATION == INTERPOLATION_VERTEX
MaterialRow pixel_material() { return material_at(varying_labels.x); }

// The vertices were lit without the maps, which tint their light here.
LightSums light_pixel(Surface s, MapFactors factors, vec3 geometric_normal) {
  int side = gl_FrontFacing ? 0 : 4;
  vec3 highlight_tint = SHADING_IS_PHYSICAL ? mix(vec3(1.0), factors.color.rgb, s.metallic) : factors.specular;
  return LightSums(max(varying_light[side].rgb, 0.0) * factors.color.rgb * s.occlusion, max(varying_light[side + 1].rgb, 0.0) * factors.color.rgb,
                   max(varying_light[side + 2].rgb, 0.0) * highlight_tint, varying_light[side + 3]);
}
#else
MaterialRow pixel_material() { return varying_material; }

LightSums light_pixel(Surface s, MapFactors factors, vec3 geometric_normal) { return light_surface(s, varying_offset, geometric_normal); }
#endif

void main() {
  MaterialRow m = pixel_material();
  vec4 tint = VERTEX_COLORS ? max(varying_color, 0.0) : vec4(1.0);  // an edge pixel's centre may lie outside the triangle
  vec3 lit_at = INTERPOLATION == INTERPOLATION_FLAT ? varying_centre : varying_offset;
  Surface s = plain_surface(m, lit_at, restore_unit_length(varying_normal), varying_uvs.xy, tint);
  if (TANGENTS) set_tangent_frame(s, varying_tangent);
  if (!gl_FrontFacing) turn_round(s);
  vec3 geometric_normal = s.N;
  MapFactors factors = apply_maps(s, m, varying_uvs);
  bool is_there = apply_alpha(s, m, factors.color.a * tint.a);
  if (SHOWS_BASE_COLOR) s.emission += s.base_color;

  Shaded shaded = Shaded(s, light_pixel(s, factors, geometric_normal), varying_offset, varying_uvs.xy, varying_labels, factors.color);
  forward_output = PROBING ? probe_answer(shaded) : vec4(VIEW(shaded), 1.0) * (BLENDED ? s.opacity : 1.0);
  if ((ALPHA_MASKS || ALPHA_BLENDS) && !is_there) discard;
}

#include "shading/chosen.glsl"
