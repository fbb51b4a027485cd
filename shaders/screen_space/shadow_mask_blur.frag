// One round of an à-trous filter (Dammertz et al. 2010), whose stride doubles each time. It blurs the sources' hard
// shadows into one another, by as much as the gaps between the sources call for. Since it keeps to the surface, no
// light gets through a wall, and since the blur is small at a contact, that stays dark.
#include "screen_space/nearest.glsl"

uniform sampler2D unblurred_mask;
uniform float stride;
out vec4 mask;

float blur_of(vec4 surface) { return (length(surface.xyz) - 1.0) * surface.w; }

void main() {
  vec4 own = surface_at(gl_FragCoord.xy), middle = texelFetch(unblurred_mask, ivec2(gl_FragCoord.xy), 0), change = vec4(0.0);
  vec3 P = point_at(gl_FragCoord.xy, own.w), N = normalize(own.xyz + 1e-15);
  vec2 size = vec2(textureSize(unblurred_mask, 0));
  float texel = texel_size_at(own.w), own_blur = blur_of(own);
  for (int i = 0; i < 8; i++) {
    vec2 aside = vec2((i + i / 4) % 3 - 1, (i + i / 4) / 3 - 1), pixel = gl_FragCoord.xy + aside * stride;
    vec4 other = surface_at(pixel);
    vec3 its_point = point_at(pixel, other.w);
    float blur = max(min(own_blur, blur_of(other)), 1.6 * texel);
    float weight = (aside.x * aside.y == 0.0 ? 0.125 : 0.0625) * (1.0 - smoothstep(0.45, 0.9, distance(P, its_point) / blur));
    other.xyz = normalize(other.xyz + 1e-15);
    bool is_inside = all(greaterThan(pixel, vec2(0.0))) && all(lessThan(pixel, size));
    // What one pixel gains the other loses, so the light is kept.
    if (is_inside && shows_same_surface(other, its_point, P, N, texel * (1.0 + 0.15 * stride)))
      change += weight * (texelFetch(unblurred_mask, ivec2(clamp(pixel, vec2(0.0), size - 1.0)), 0) - middle);
  }
  mask = middle + change;
}
