// How much of one source's light reaches a point.
#include "light/shadow_map.glsl"

uniform sampler2DArrayShadow shadow_maps;
uniform sampler2DArray shadow_depths;  // the same maps, read without comparing
uniform sampler2DArray shadow_tints;   // what the see-through casters let pass; alpha is the nearest one's depth

const float TINT_DEPTH_STEP = 3.0 / 65535.0;
const mat2 GOLDEN_ANGLE = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// A see-through surface is in its own shadow map, but does not shade itself.
float own_shadow_tint = 1.0;

vec3 light_through_tap(vec4 tap) {
  float lit = texture(shadow_maps, tap);
  if (!SHADOWS_TINTED) return vec3(lit);
  // Filtering blends the depth at a caster's rim with the far plane's, so a point at the far plane is behind it all.
  vec4 tint = textureLod(shadow_tints, tap.xyz, 0.0);
  return lit * (tap.w > tint.a + TINT_DEPTH_STEP || tap.w > 1.0 - 1e-6 ? min(tint.rgb / own_shadow_tint, 1.0) : vec3(1.0));
}

// Four bilinear comparisons make a tent three texels wide; one of many sources takes only one. Leaving a loop is the
// one way to make a software driver skip work.
vec3 sharp_shadow(ShadowLookup r, int taps) {
  vec4 centre = shadow_tap(r.map, r.place, r.key);
  vec2 corner = vec2(taps > 1 ? 0.5 / SHADOW_SIZE : 0.0);
  vec3 lit = vec3(0.0);
  for (int left = taps;; corner = vec2(-corner.y, corner.x)) {
    lit += light_through_tap(vec4(centre.xy + corner, centre.zw));
    if (--left == 0) break;
  }
  return lit / float(taps);
}

// What lies to one side blocks only if it is above the receiver's own plane (Isidoro 2006), and high enough to be in
// the cone towards the light. Without the second test, a wall would shade the floor beside it. A softness of 1e20
// leaves that test out.
vec4 soft_tap(ShadowLookup r, vec2 shift, float softness) {
  float aside = max(length(shift) - 1.5 * max(r.texel.x, r.texel.y), 0.0);
  return shadow_tap(r.map, r.place + shift, r.key + min(dot(r.slope, shift), -0.7 * aside / max(softness, 1e-20)));
}

float nearest_caster_depth(vec3 place) {
  float depth = textureLod(shadow_depths, place, 0.0).r;
  return SHADOWS_TINTED ? min(depth, texelFetch(shadow_tints, ivec3(place.xy * SHADOW_SIZE, max(place.z, 0.0)), 0).a + TINT_DEPTH_STEP) : depth;
}

// Percentage-closer soft shadows (Fernando 2005): the blur grows with the distance to the blockers' mean depth.
// `noise` turns the taps and moves them outwards, which trades bands for a fine grain.
vec3 soft_shadow(ShadowLookup r, float softness, int taps, vec2 noise, bool is_wanted) {
  // Within a hard shadow, a low caster that hides behind a high one blocks the light all the same.
  vec4 centre = shadow_tap(r.map, r.place, r.key);
  float cone = nearest_caster_depth(centre.xyz) < centre.w ? 1e20 : softness;
  float reach = min(softness * (r.key - key_of_shadow_depth(r.map, 0.0)), r.map.blur);
  vec2 direction = vec2(cos(6.2831853 * noise.x), sin(6.2831853 * noise.x)), blockers = vec2(0.0);
  int searches = is_wanted ? min(taps, 12) : 1, i = 0;
  do {
    vec4 tap = soft_tap(r, direction * max(vec2(reach), r.texel) * (max(float(i) - noise.y, 0.0) / float(max(searches - 1, 1))), softness);
    float depth = nearest_caster_depth(tap.xyz), weight = i == 0 ? 3.0 : 1.0;  // so that a contact stays dark
    if (depth < tap.w) blockers += weight * vec2(depth, 1.0);
    direction = GOLDEN_ANGLE * direction;
  } while (++i < searches);
  float blur = min(softness * (r.key - key_of_shadow_depth(r.map, blockers.x / max(blockers.y, 1.0))), reach);
  vec2 radius = max(vec2(blur), r.texel);
  vec3 lit = vec3(0.0);
  int filters = is_wanted && blockers.y > 0.0 ? taps : 1;
  i = 0;
  do {
    lit += light_through_tap(soft_tap(r, direction * radius * sqrt((float(i) + noise.y) / float(taps)), cone));
    direction = GOLDEN_ANGLE * direction;
  } while (++i < filters);
  return blockers.y > 0.0 ? lit / float(filters) : vec3(1.0);
}

// Interleaved gradient noise (Jimenez 2014), and Roberts' R2 sequence; both move on with the source and the pass.
vec2 shadow_noise(vec2 pixel, int source) {
  vec2 own = vec2(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))), dot(pixel, vec2(0.7548777, 0.5698403)));
  return fract(own + float(source) * vec2(0.618034, 0.4142136) + this_frame.noise_phase * vec2(1.0, 3.0));
}

// `part` counts the sources of its light, and `L` is of unit length, towards the source. `blur` gets the radius
// in metres of the penumbra that a source of this size would give, where the point is in its shadow.
vec3 source_shadow(int index, int part, Receiver receiver, vec3 L, bool is_wanted, out float blur) {
  ShadowSourceRow source = shadow_source_at(index);
  // Where a coarse mesh turns from the light, its own facets would notch the shadow's edge.
  float grazing = clamp(1.0 - dot(receiver.normal, L), 0.0, 1.0);
  ShadowLookup r = look_up_shadow(source, receiver.offset + receiver.normal * (receiver.bulge * grazing * grazing), receiver.normal, 1.0);
  bool is_soft = SHADOWS_SOFT && (!SHADOWS_SHARP || source.taps > 4.0);
  is_wanted = is_wanted && r.in_map;
  vec3 sharp = SHADOWS_SHARP ? sharp_shadow(r, is_wanted && !is_soft ? int(source.taps) : 1) : vec3(1.0);
  vec3 soft = SHADOWS_SOFT ? soft_shadow(r, source.softness, int(source.taps), shadow_noise(receiver.pixel, part), is_wanted && is_soft) : vec3(1.0);
  float caster = key_of_shadow_depth(r.map, nearest_caster_depth(shadow_tap(r.map, r.place, r.key).xyz));
  blur = source.softness * abs(r.key - caster) * (r.perspective ? -1.0 / r.key : 1.0);
  return !is_wanted ? vec3(1.0) : is_soft ? soft : sharp;
}
