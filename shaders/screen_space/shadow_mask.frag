// One soft light's shadow, or the environment's, on the nearest surfaces.
#define FEATURES 0
#include "light/shadow_sums.glsl"
#include "screen_space/nearest.glsl"

uniform int masked_light;
out vec4 mask;

void main() {
  vec4 surface = surface_at(gl_FragCoord.xy);
  vec3 offset = this_frame.camera_axes * point_at(gl_FragCoord.xy, surface.w);
  vec3 normal = this_frame.camera_axes * surface.xyz, V = ORTHOGRAPHIC ? this_frame.camera_axes[2] : normalize(-offset);
  float size = max(length(normal), 1e-6);
  Receiver receiver = Receiver(offset, normal / size, max(size - 1.0, 0.0) * surface.w, gl_FragCoord.xy, 0.0, true);
  ShadowSpan span = shadow_span_at(masked_light);
  if (MASKS_SKY) {
    SkySums sums = sum_sky(no_sky_sums(), span.first_soft, surface.w > 0.0 ? span.end : span.first_soft, receiver, sky_lobe(receiver.normal, V, MASKED_ALPHA));
    mask = vec4(sums.matte / max(sums.all_matte, 1e-37), sums.gloss.g / max(sums.all_gloss.g, 1e-37));
  } else {
    mask = vec4(sum_lamp(span, receiver, surface.w > 0.0), 1.0);
  }
}
