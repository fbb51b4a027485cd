// One soft light's shadow, or the environment's, on the nearest surfaces: the sum of its sources' hard shadows.
#define FEATURES 0
#include "light/shadow_sums.glsl"
#include "screen_space/nearest.glsl"

uniform int masked_light;
uniform float contact_blur;  // at a typical caster's thickness behind its lit side
layout(location = 0) out vec4 mask;
// The surface, with a normal that is longer than 1 by the shadows' blur over the depth.
layout(location = 1) out vec4 blurred_surface;

void main() {
  vec4 surface = surface_at(gl_FragCoord.xy);
  vec3 offset = this_frame.camera_axes * point_at(gl_FragCoord.xy, surface.w);
  vec3 normal = this_frame.camera_axes * surface.xyz, V = ORTHOGRAPHIC ? this_frame.camera_axes[2] : normalize(-offset);
  // A crack that is finer than a coarse mask would show as dashes. The way back towards the camera leads out of it.
  offset += V * (5.0 * texel_size_at(surface.w) * (1.0 - 1.0 / this_frame.tile_scale));
  float size = max(length(normal), 1e-6);
  Receiver receiver = Receiver(offset, normal / size, max(size - 1.0, 0.0) * surface.w, gl_FragCoord.xy, 0.0, true);
  ShadowSpan span = shadow_span_at(masked_light);
  vec2 sharpness;
  if (MASKS_SKY) {
    SkySums sums = sum_sky(span.first_soft, surface.w > 0.0 ? span.end : span.first_soft, receiver, sky_lobe(receiver.normal, V, MASKED_ALPHA), sharpness);
    mask = vec4(sums.matte / max(sums.all_matte, 1e-37), sums.gloss.g / max(sums.all_gloss.g, 1e-37));
  } else {
    mask = vec4(sum_lamp(span, receiver, surface.w > 0.0, sharpness), 1.0);
  }
  float blur = sharpness.x > 0.0 ? sharpness.y / sharpness.x : surface.w;
  // A map holds a caster's lit side, though at a contact it is the far side that sets the blur. So a deep shadow that is
  // no farther from its caster than that is thick stays sharper.
  float openness = MASKS_SKY ? smoothstep(0.3, 0.9, mask.g) : min(2.0 * mask.g, 1.0);
  blur *= mix(0.8, 1.4, max(openness, smoothstep(1.0, 3.0, blur / contact_blur)));
  blurred_surface = vec4(surface.xyz / size * (1.0 + min(blur / max(surface.w, 1e-30), 1.0)), surface.w);
  // Where nothing is, all of the above is NaN, which even a weight of 0 would pass on.
  if (surface.w == 0.0) mask = blurred_surface = vec4(0.0);
}
