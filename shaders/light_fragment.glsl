// From a Fragment to what the view shows of it.
#include "fragment.glsl"
#include "light/loop.glsl"
#include "material/varying_row.glsl"
#include "views.glsl"

Surface surface_of(Fragment f, MaterialRow m, vec3 mesh_normal) {
  Surface s = plain_surface(m, INTERPOLATION == INTERPOLATION_FLAT ? f.centre.xyz : f.place.xyz, f.normal.xyz);
  s.tangent = f.tangent.xyz;
  s.bitangent = f.bitangent.xyz;
  s.thickness = abs(f.bitangent.w);
  s.uv = f.uvs.xy;
  s.clearcoat_normal = HAS_PLANE_coat_normal ? f.coat_normal.xyz : mesh_normal;
  if (HAS_MAP(MAP_ANISOTROPY)) s.anisotropy_direction = mapped_anisotropy_direction(f.texels.of[MAP_ANISOTROPY], own_map_turn(MAP_ANISOTROPY));
  s = with_maps(s, f.texels, f.color, SPECULAR_FOLLOWS);
  if (ALPHA_BLENDS) s.opacity *= mapped_alpha(f.texels, f.color);
  if (SHADING == SHADING_UNLIT && OWN_SHADER == 0) s.emission += s.base_color;
  return s;
}

#if INTERPOLATION == INTERPOLATION_VERTEX
// The vertices were lit without the maps, which tint their light here.
LightSums light_pixel(inout Surface s, Fragment f, Receiver receiver) {
  int side = gl_FrontFacing ? 0 : 4;
  vec3 color = f.texels.of[MAP_DIFFUSE].rgb;
  vec3 highlight_tint = SHADING_IS_PHYSICAL ? mix(vec3(1.0), color, s.metallic) : f.texels.of[MAP_SPECULAR].rgb;
  prepare_microfacets(s);
  s.emission *= 1.0 - s.coat_fresnel;
  s.occlusion *= screen_occlusion_at(receiver);
  return LightSums(max(varying_light[side].rgb, 0.0) * color * s.occlusion, max(varying_light[side + 1].rgb, 0.0) * color,
                   max(varying_light[side + 2].rgb, 0.0) * highlight_tint, varying_light[side + 3]);
}
#else
LightSums light_pixel(inout Surface s, Fragment f, Receiver receiver) { return light_surface(s, receiver); }
#endif

vec4 light_fragment(Fragment f, MaterialRow m) {
  vec3 mesh_normal = HAS_PLANE_mesh_normal ? f.mesh_normal.xyz : f.normal.xyz;
  float row = floor(f.place.w / float(TILE_STRIDE));
  vec2 pixel = (vec2(f.place.w - row * float(TILE_STRIDE), row) + 0.5) * this_frame.tile_scale + this_frame.tile_corner;
  Surface s = surface_of(f, m, mesh_normal);
  LightSums light = light_pixel(s, f, Receiver(f.place.xyz, mesh_normal, max(f.normal.w, 0.0), pixel, f.mesh_normal.w, f.bitangent.w > 0.0));
  Shaded shaded = Shaded(s, light, f);
  vec4 result = PROBING ? probe_answer(shaded) : vec4(VIEW(shaded), 1.0) * (BLENDED ? s.opacity : 1.0);
#if INTERPOLATION == INTERPOLATION_VERTEX
  if (varying_light[0].a < 0.0) return vec4(-1e30);
#endif
  return loops_were_cut_short() ? vec4(-1e30) : result;
}
