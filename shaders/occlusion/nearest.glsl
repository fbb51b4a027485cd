// Reads what surfaces.frag drew. The depth is 0 where nothing is.
uniform sampler2D nearest_surfaces;
uniform vec4 plane_from_pixel;  // a scale and an offset
uniform float occlusion_reach;

vec4 surface_at(vec2 pixel) { return texelFetch(nearest_surfaces, clamp(ivec2(pixel), ivec2(0), textureSize(nearest_surfaces, 0) - 1), 0); }

// In the camera's space.
vec3 point_at(vec2 pixel, float depth) {
  return vec3(((floor(pixel) + 0.5) * plane_from_pixel.xy + plane_from_pixel.zw) * (ORTHOGRAPHIC ? 1.0 : depth), -depth);
}
