// The rasteriser's estimate of subsurface light: what enters on the lit side fades with the distance that it travels
// inside. That distance comes from the light's shadow map where it has one, and else from the object's thickness.
#include "light/shadow_filter.glsl"
#include "surface.glsl"

// Scattered light goes farther than one free path, the more so the less is absorbed.
vec3 subsurface_fading(Surface s, float distance) { return exp(-distance / max(s.subsurface * (0.5 + 1.5 * s.base_color), 1e-12)); }

// The share of the matte light that leaves by the far side, were it lit head-on.
vec3 subsurface_passing(Surface s) { return 0.5 * subsurface_fading(s, s.thickness); }

vec3 fading_by_shadow_map(Surface s, int light, Receiver receiver, vec3 estimate) {
  const int TAPS = 8;
  ShadowSourceRow source = shadow_source_at(SHADOWS_IN_PARTS ? shadow_span_at(light).first : light);
  ShadowLookup r = look_up_shadow(source, receiver.offset, receiver.normal, -1.0);
  float z = r.perspective ? -1.0 / r.key : r.key;
  float spread = 0.3 * min(max(s.subsurface.r, max(s.subsurface.g, s.subsurface.b)), 0.5 * s.thickness) / (r.perspective ? z : 1.0);
  vec2 noise = shadow_noise(receiver.pixel, 0), direction = vec2(cos(6.2831853 * noise.x), sin(6.2831853 * noise.x));
  vec3 sum = vec3(0.0);
  for (int i = 0; i < TAPS; i++, direction = GOLDEN_ANGLE * direction) {
    vec2 shift = direction * max(vec2(spread), r.texel) * sqrt((float(i) + noise.y) / float(TAPS));
    float entry = key_of_shadow_depth(r.map, textureLod(shadow_depths, shadow_tap(r.map, r.place + shift, r.key).xyz, 0.0).r);
    sum += subsurface_fading(s, max(z - (r.perspective ? -1.0 / entry : entry), 0.0));
  }
  return r.in_map ? sum / float(TAPS) : estimate;
}

// Like a diffuse lobe, but with its own shadow in it. `light` is a place in the light array, or -1 without shadows.
vec3 subsurface_lobe(Surface s, int light, Receiver receiver, vec3 L) {
  float cosine = dot(receiver.normal, L), behind = max(-cosine, 0.0);
  vec3 fading = subsurface_fading(s, receiver.is_round ? s.thickness * behind : s.thickness);
  if (SHADOW_LIGHTS > 0 && light >= 0) fading = fading_by_shadow_map(s, light, receiver, fading);
  // Some light also creeps round the terminator, as far as it gets within the object's size.
  vec3 creeping = 0.5 * min(s.subsurface / max(s.thickness, 1e-12), 1.0) * subsurface_fading(s, s.thickness * max(cosine, 0.0)) * (1.0 - abs(cosine));
  return s.matte * fading * (0.5 * behind + creeping);
}
