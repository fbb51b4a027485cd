// A surface's shadows: from the screen's masks where they show it, and else from the shadow maps themselves.
#include "light/helper_pixels.glsl"
#include "light/shadow_sums.glsl"
#include "screen_space/camera_space.glsl"
#include "surface.glsl"

// Multisampling shades a pixel's centre, which can lie past a crease and inside the neighbour. The way back towards the
// camera is free; but it leads away from a light that shines through the surface.
Receiver drawn_back(Receiver receiver, vec3 V) {
  if (!IS_LIT_FROM_BEHIND) receiver.offset += V * (5.0 * this_frame.overshoot * pixel_size_at(receiver.offset));
  return receiver;
}

uniform sampler2DArray shadow_masks;

#ifdef VERTEX_STAGE
const bool READS_MASKS = false;
#else
const bool READS_MASKS = MASK_SCALE > 0 && !BLENDED && !IS_LIT_FROM_BEHIND && (FEATURES & FEATURE_TRANSMISSION) == 0;
#endif

// The four texels of the masks around a pixel.
struct MaskPlace {
  ivec2 corner;
  vec4 weights;  // bilinear among those that show the same surface
  bool is_found;
};

ivec2 mask_texel(ivec2 corner, int index) { return clamp(corner + ivec2(index & 1, index >> 1), ivec2(0), textureSize(shadow_masks, 0).xy - 1); }

// 1 if the texel shows the surface with this point and normal, which are in the camera's space. At a tight curve or an
// outline no texel may do that, and then one that is merely near will do.
float mask_match(ivec2 texel, vec3 point, vec3 normal, float tolerance) {
  vec4 surface = texelFetch(shadow_masks, ivec3(texel, 0), 0);
  vec3 its_point = point_in_camera_space((vec2(texel) + 0.5) * float(MASK_SCALE), surface.w);
  if (shows_same_surface(surface, its_point, point, normal, tolerance)) return 1.0;
  // Multisampling shades a triangle past its edge. Where it is seen edge-on, that point may be anywhere on the line of sight.
  bool is_astray = this_frame.overshoot > 0.0 && (ORTHOGRAPHIC ? normal.z : dot(normal, normalize(-point))) < 0.3;
  bool is_near = surface.w > 0.0 && (is_astray || distance(its_point, point) < 12.0 * tolerance);
  return is_near ? 1e-7 * max(dot(surface.xyz, normal) + 0.3, is_astray ? 1e-3 : 0.0) : 0.0;
}

MaskPlace find_in_masks(Receiver receiver) {
  if (!READS_MASKS) return MaskPlace(ivec2(0), vec4(0.0), false);
  vec3 point = receiver.offset * this_frame.camera_axes, normal = receiver.normal * this_frame.camera_axes;
  float tolerance = float(MASK_SCALE) * pixel_size_at(receiver.offset);
  vec2 place = receiver.pixel / float(MASK_SCALE) - 0.5;
  ivec2 corner = ivec2(floor(place));
  // A pixel that has a texel of its own may still be on an edge, so it takes the neighbours on its surface's side.
  for (int axis = 0; axis < 2 && MASK_SCALE == 1; axis++) {
    ivec2 own = ivec2(receiver.pixel), aside = ivec2(1 - axis, axis);
    if (mask_match(mask_texel(own - aside, 0), point, normal, tolerance) > mask_match(mask_texel(own + aside, 0), point, normal, tolerance))
      corner -= aside;
  }
  vec2 within = place - vec2(corner);
  vec4 weights = vec4(1.0 - within.x, within.x, 1.0 - within.x, within.x) * vec4(vec2(1.0 - within.y), vec2(within.y)) + 1e-4;
  for (int i = 0; i < 4; i++) weights[i] *= mask_match(mask_texel(corner, i), point, normal, tolerance);
  float total = dot(weights, vec4(1.0));
  return MaskPlace(corner, weights / max(total, 1e-20), total > 0.0);
}

vec4 read_mask(MaskPlace place, int layer) {
  vec4 sum = vec4(0.0);
  for (int i = 0; i < 4 && READS_MASKS; i++) sum += place.weights[i] * texelFetch(shadow_masks, ivec3(mask_texel(place.corner, i), layer), 0);
  return sum;
}

// S: the share of the light at this place in the light array that reaches the point.
vec3 lamp_shadow(int light, Receiver receiver, MaskPlace place, bool is_wanted) {
  ShadowSpan span = SHADOWS_IN_PARTS || READS_MASKS ? shadow_span_at(light) : ShadowSpan(light, light, light + 1, 0);
  bool is_masked = place.is_found && span.mask > 0;
  vec2 unused;
  vec3 own = sum_lamp(span, receiver, is_wanted && !is_masked && !is_idle_helper(), unused);
  return is_masked ? read_mask(place, span.mask).rgb : own;
}

// The shares of the environment's light that reach the matte lobe, the glossy one, and the far side.
struct SkyShadow {
  vec3 matte, gloss, behind;
};

// A sun in the map is sharp, so it is not in the mask.
SkyShadow sky_shadow(Surface s, Receiver receiver, MaskPlace place) {
  if (!ENVIRONMENT_SHADOWS) return SkyShadow(vec3(1.0), vec3(1.0), vec3(1.0));
  ShadowSpan span = shadow_span_at(SHADOW_LIGHTS);
  bool is_masked = place.is_found && span.mask > 0;
  vec4 lobe = sky_lobe(s.N, s.V, s.alpha), mask = read_mask(place, span.mask);
  vec3 masked_gloss = mix(vec3(mask.a), mask.rgb, smoothstep(MASKED_ALPHA, 0.7, s.alpha));
  vec2 unused;
  int end = is_idle_helper() ? span.first : is_masked ? span.first_soft : span.end;
  SkySums sums = sum_sky(span.first, end, receiver, lobe, unused);
  if (READS_MASKS && !ENVIRONMENT_HAS_SUN && is_masked) return SkyShadow(mask.rgb, masked_gloss, mask.rgb);
  for (int i = span.first_soft; READS_MASKS && ENVIRONMENT_HAS_SUN && is_masked && i < span.end; i++)
    sums = add_sky_region(sums, shadow_source_at(i), dot(receiver.normal, -shadow_source_at(i).forward), lobe, mask.rgb, masked_gloss);
  return SkyShadow(sums.matte / max(sums.all_matte, 1e-37), sums.gloss / max(sums.all_gloss, 1e-37), sums.behind / max(sums.all_behind, 1e-37));
}
