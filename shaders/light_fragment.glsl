// From a Fragment to what the view shows of it.
#include "fragment_surface.glsl"
#include "light/loop.glsl"
#include "material/varying_row.glsl"
#include "views.glsl"

#if INTERPOLATION == INTERPOLATION_VERTEX
// What shadows leave of the ambient term and of the lamps' light, by lighting this pixel with them and without.
LightSums shadowed_shares(Surface s, Receiver receiver) {
  LightSums sums[2];
  for (int i = 0; i < 2; i++) {
    Surface lit = s;
    heeds_shadows = i == 1;
    sums[i] = light_surface(lit, receiver);
  }
  vec3 lamps = (sums[1].diffuse + sums[1].specular + 1e-20) / (sums[0].diffuse + sums[0].specular + 1e-20);
  return LightSums((sums[1].ambient + 1e-20) / (sums[0].ambient + 1e-20), lamps, lamps, sums[1].detail);
}

// The vertices were lit without the maps and the shadows, which dim their light here.
LightSums light_pixel(inout Surface s, Fragment f, Receiver receiver) {
  int side = gl_FrontFacing ? 0 : 4;
  vec3 color = f.texels.of[MAP_DIFFUSE].rgb;
  vec3 highlight_tint = SHADING_IS_PHYSICAL ? mix(vec3(1.0), color, s.metallic) : f.texels.of[MAP_SPECULAR].rgb;
  LightSums left = LightSums(vec3(1.0), vec3(1.0), vec3(1.0), varying_light[side + 3]);
  if (SURFELS || SHADOW_MAPS > 0) left = shadowed_shares(s, receiver);
  prepare_microfacets(s);
  s.emission *= 1.0 - s.coat_fresnel;
  s.occlusion *= screen_occlusion_at(receiver);
  return LightSums(max(varying_light[side].rgb, 0.0) * color * s.occlusion * left.ambient,
                   max(varying_light[side + 1].rgb, 0.0) * color * left.diffuse,
                   max(varying_light[side + 2].rgb, 0.0) * highlight_tint * left.specular, left.detail);
}
#else
LightSums light_pixel(inout Surface s, Fragment f, Receiver receiver) { return light_surface(s, receiver); }
#endif

// By what passes on the way to the camera. `gain` is for the light that the surface is given back.
void dim_on_the_way(inout Surface s, inout LightSums light, vec3 passing, vec3 gain) {
  s.emission *= passing;
  light = LightSums(light.ambient * passing * gain, light.diffuse * passing * gain, light.specular * passing,
                    light.detail * (DETAIL == DETAIL_GLOSS ? passing.rgbg : vec4(1.0)));
}

vec4 light_fragment(Fragment f, MaterialRow m) {
  vec3 mesh_normal = HAS_PLANE_mesh_normal ? f.mesh_normal.xyz : f.normal.xyz;
  float row = floor(f.place.w / float(TILE_STRIDE));
  vec2 pixel = (vec2(f.place.w - row * float(TILE_STRIDE), row) + 0.5) * this_frame.tile_scale + this_frame.tile_corner;
  Surface s = surface_of(f, m, mesh_normal);
  if (OWN_OPACITY && HALF_OPACITY_CUTS && s.opacity < 0.5) discard;
  LightSums light = light_pixel(
      s, f, Receiver(f.place.xyz, mesh_normal, pixel, f.mesh_normal.w, f.footprint.xyz, f.bitangent.w > 0.0));
  if (FOG) dim_on_the_way(s, light, vec3(fog_in_front.a), vec3(1.0));
  if (SUBMERGED) {
    dim_on_the_way(s, light, exp(this_estimates.medium.rgb * dot(f.place.xyz, s.V)),
                   1.0 / (1.0 - min(matte_albedo(s), 1.0) * this_estimates.medium.a));
  }
  Shaded shaded = Shaded(s, light, f);
  vec4 result = PROBING ? probe_answer(shaded) : vec4(VIEW(shaded), 1.0) * (BLENDED ? s.opacity : 1.0);
#if INTERPOLATION == INTERPOLATION_VERTEX
  if (varying_light[0].a < 0.0) return vec4(-1e30);
#endif
  return loops_were_cut_short() ? vec4(-1e30) : result;
}
