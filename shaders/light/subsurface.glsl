// The rasteriser's estimate of subsurface light: what enters on the lit side fades with the distance that it travels
// inside. That distance comes from the light's shadow map where it has one, and else from the object's thickness.
#include "light/helper_pixels.glsl"
#include "light/shadow_filter.glsl"
#include "surface.glsl"

// Scattered light goes farther than one free path, the more so the less is absorbed.
vec3 subsurface_fading(Surface s, float distance) { return exp(-distance / max(s.subsurface * (0.5 + 1.5 * s.base_color), 1e-12)); }

// The share of the matte light that leaves by the far side, were it lit head-on.
vec3 subsurface_passing(Surface s) { return 0.5 * subsurface_fading(s, s.thickness); }

// The share of the light from L that leaves here, were it not to fade. Most enters on the far side, but some creeps round
// the terminator, as far as it gets within the object's size.
vec3 subsurface_reaching(Surface s, float cosine) {
  vec3 creeping = 0.5 * min(s.subsurface / max(s.thickness, 1e-12), 1.0) * subsurface_fading(s, s.thickness * max(cosine, 0.0)) * (1.0 - abs(cosine));
  return 0.5 * max(-cosine, 0.0) + creeping;
}

float estimated_depth(Surface s, Receiver receiver, float cosine) { return s.thickness * (receiver.is_round ? max(-cosine, 0.0) : 1.0); }

// One tap of one source's map. `aside` lies within the unit disc.
vec3 subsurface_tap(Surface s, ShadowSourceRow source, Receiver receiver, vec2 aside) {
  ShadowLookup r = look_up_shadow(source, receiver.offset, receiver.normal, -1.0);
  float z = r.perspective ? -1.0 / r.key : r.key, cosine = dot(receiver.normal, normalize(towards_source(source, receiver.offset) + 1e-15));
  float spread = 0.3 * min(max(s.subsurface.r, max(s.subsurface.g, s.subsurface.b)), 0.5 * s.thickness) / (r.perspective ? z : 1.0);
  vec3 tap = shadow_tap(r.map, r.place + aside * max(vec2(spread), r.texel), r.key).xyz;
  float entry = key_of_shadow_depth(r.map, textureLod(shadow_depths, tap, 0.0).r);
  float depth = r.in_map ? max(z - (r.perspective ? -1.0 / entry : entry), 0.0) : estimated_depth(s, receiver, cosine);
  return subsurface_fading(s, depth) * subsurface_reaching(s, cosine);
}

// The taps go round a spiral, and take turns among the lamp's sources.
vec3 subsurface_by_shadow_maps(Surface s, int light, Receiver receiver) {
  ShadowSpan span = SHADOWS_IN_PARTS ? shadow_span_at(light) : ShadowSpan(light, light, light + 1, 0);
  int taps = SHADOWS_IN_PARTS ? max(span.end - span.first, 8) : 8, source = span.first, i = 0;
  vec2 noise = shadow_noise(receiver.pixel, 0), direction = vec2(cos(6.2831853 * noise.x), sin(6.2831853 * noise.x));
  vec3 sum = vec3(0.0);
  do {
    sum += subsurface_tap(s, shadow_source_at(source), receiver, direction * sqrt((float(i) + noise.y) / float(taps)));
    direction = GOLDEN_ANGLE * direction;
    if (SHADOWS_IN_PARTS && ++source == span.end) source = span.first;
  } while (++i < taps && !(SHADOWS_IN_PARTS && is_idle_helper()));
  return sum / float(taps);
}

// Like a diffuse lobe, but with its own shadow in it. `light` is a place in the light array, or -1 without shadows.
vec3 subsurface_lobe(Surface s, int light, Receiver receiver, vec3 L) {
  if (SHADOW_LIGHTS > 0 && light >= 0) return s.matte * subsurface_by_shadow_maps(s, light, receiver);
  float cosine = dot(receiver.normal, L);
  return s.matte * subsurface_fading(s, estimated_depth(s, receiver, cosine)) * subsurface_reaching(s, cosine);
}
