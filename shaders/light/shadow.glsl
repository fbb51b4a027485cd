// Shadow maps. A light has one face or a cube of six, and a face has nested levels, the first of them the widest.
// src/render/shadow_plan.c fits them.
struct ShadowLight {
  vec4 origin;  // w: the tangent of its softness
  mat3 axes;
  vec4 kind;  // x: 1 if it has perspective; y: 1 if it is a cube
};

struct ShadowLevel {
  vec4 window;  // the scale and offset from the face's plane to the map
  vec4 depth;   // the scale and offset from a depth key to the map's depth; its layer, or -1; the widest blur, in the plane
};

layout(std140) uniform ShadowBlock {
  ShadowLight shadow_lights[LIMIT_SHADOW_LIGHTS];
  ShadowLevel shadow_levels[LIMIT_SHADOW_LIGHTS * 6 * MOST_SHADOW_LEVELS];
};

uniform sampler2DArrayShadow shadow_maps;
uniform sampler2DArray shadow_depths;  // the same maps, read without comparing

// The surface as a face sees it. The key is z, or -1/z in perspective; either way it is linear across a flat surface.
struct ShadowReceiver {
  vec2 place;
  float key;
  vec2 slope;  // of the key
};

// Turns the cube so that the face which holds `p` is +Z.
int choose_cube_face(inout vec3 p, inout vec3 n) {
  vec3 size = abs(p);
  int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  p = axis == 0 ? p.yzx : axis == 1 ? p.zxy : p;
  n = axis == 0 ? n.yzx : axis == 1 ? n.zxy : n;
  bool behind = p.z < 0.0;
  p.z = abs(p.z);
  n.z = behind ? -n.z : n.z;
  return 2 * axis + int(behind);
}

bool level_holds(ShadowLevel level, vec2 place, float margin) {
  vec2 from_centre = abs(place * level.window.xy + level.window.zw - 0.5) + margin * level.window.xy;
  return level.depth.z >= 0.0 && max(from_centre.x, from_centre.y) < 0.5 - 1.0 / SHADOW_SIZE;
}

ShadowLevel finest_level(int first, vec2 place) {
  ShadowLevel level = shadow_levels[first];
  for (int i = 1; i < SHADOW_LEVELS; i++) {
    ShadowLevel finer = shadow_levels[first + i];
    if (level_holds(finer, place, finer.depth.w + 2.0 / (SHADOW_SIZE * min(finer.window.x, finer.window.y)))) level = finer;
  }
  return level;
}

// Lifting the point off its surface by a texel or two of this very map clears its own depths at any scale, and moves
// the shadow by less than the filter blurs it.
ShadowReceiver lifted_receiver(vec3 p, vec3 n, bool perspective, ShadowLevel level) {
  vec3 ray = perspective ? normalize(p) : vec3(0.0, 0.0, 1.0);
  vec2 texel = (perspective ? p.z : 1.0) / (SHADOW_SIZE * level.window.xy);
  float lift = 1.6 * dot(abs(n.xy), texel) + 0.4 * max(texel.x, texel.y);
  p += n * max(lift, 4e-7 * length(p));  // and by more than a float's rounding
  float facing = min(dot(n, ray), -0.15);  // bounded, or a surface seen edge-on would have an endless slope
  if (!perspective) return ShadowReceiver(p.xy, p.z, -n.xy / facing);
  float z = max(p.z, 1e-30);
  return ShadowReceiver(p.xy / z, -1.0 / z, -n.xy / (facing * length(p)));
}

vec4 shadow_tap(ShadowLevel level, vec2 place, float key) {
  return vec4(place * level.window.xy + level.window.zw, level.depth.z, clamp(key * level.depth.x + level.depth.y, 0.0, 1.0) - 2e-7);
}

// Four bilinear comparisons make a tent three texels wide; or, spread out, average see-through casters' 4 × 4 pattern.
// Leaving a loop is the one way to make a software driver skip work.
float sharp_shadow(ShadowReceiver r, ShadowLevel level, bool in_map) {
  vec2 texel = 1.0 / (SHADOW_SIZE * level.window.xy);
  vec4 centre = shadow_tap(level, r.place, r.key - (SHADOWS_DITHERED ? 0.5 * dot(abs(r.slope), texel) : 0.0));
  vec2 corner = vec2((SHADOWS_DITHERED ? 1.0 : 0.5) / SHADOW_SIZE);
  float lit = 0.0;
  for (int left = in_map ? 4 : 1;; corner = vec2(-corner.y, corner.x)) {
    lit += texture(shadow_maps, vec4(centre.xy + corner, centre.zw));
    if (--left == 0) break;
  }
  return 0.25 * lit;
}

// What lies to one side blocks only if it is above the receiver's own plane (Isidoro 2006), and high enough to be in
// the cone towards the light. Without the second test, a wall would shade the floor beside it.
vec4 soft_tap(ShadowReceiver r, ShadowLevel level, vec2 shift, bool perspective, float softness) {
  float aside = max(length(shift) - 1.5 / (SHADOW_SIZE * min(level.window.x, level.window.y)), 0.0);
  float rise = 0.7 * aside / max(softness, 1e-6);
  float cone = perspective ? r.key / max(1.0 - rise, 1e-6) : r.key - rise;
  return shadow_tap(level, r.place + shift, min(r.key + dot(r.slope, shift), cone));
}

// Interleaved gradient noise (Jimenez 2014) turns each pixel's taps, which trades bands for a fine grain.
vec2 first_tap_direction() {
#ifdef VERTEX_STAGE
  return vec2(1.0, 0.0);
#else
  vec2 pixel = gl_FragCoord.xy + vec2(this_frame.region.xy);
  float turn = 6.2831853 * fract(52.9829189 * fract(dot(pixel, vec2(0.06711056, 0.00583715))) + this_frame.cluster_scale.w);
  return vec2(cos(turn), sin(turn));
#endif
}

const mat2 GOLDEN_ANGLE = mat2(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// Percentage-closer soft shadows (Fernando 2005): the blur grows with the distance to the blockers' mean depth.
float soft_shadow(ShadowReceiver r, ShadowLevel level, bool perspective, float softness, bool in_map) {
  const int SEARCH_TAPS = 12, FILTER_TAPS = 20;
  float nearest = -level.depth.y / level.depth.x;
  float reach = min(softness * (perspective ? 1.0 - r.key / nearest : r.key - nearest), level.depth.w);
  vec2 texel = 1.0 / (SHADOW_SIZE * level.window.xy), direction = first_tap_direction(), blockers = vec2(0.0);
  for (int i = 0; i < (in_map ? SEARCH_TAPS : 0); i++, direction = GOLDEN_ANGLE * direction) {
    vec4 tap = soft_tap(r, level, direction * max(vec2(reach), texel) * float(i) / float(SEARCH_TAPS - 1), perspective, softness);
    float depth = textureLod(shadow_depths, tap.xyz, 0.0).r;
    if (depth < tap.w) blockers += vec2(depth, 1.0);
  }
  float key = (blockers.x / max(blockers.y, 1.0) - level.depth.y) / level.depth.x;
  float blur = min(softness * (perspective ? 1.0 - r.key / key : r.key - key), reach);
  vec2 radius = max(vec2(blur), texel);
  float blocked = 0.0;
  for (int i = 0; i < (blockers.y > 0.0 ? FILTER_TAPS : 0); i++, direction = GOLDEN_ANGLE * direction) {
    vec2 shift = direction * radius * sqrt((float(i) + 0.5) / float(FILTER_TAPS));
    blocked += 1.0 - texture(shadow_maps, soft_tap(r, level, shift, perspective, softness));
  }
  return 1.0 - blocked / float(FILTER_TAPS);
}

// S: the share of the light that reaches a point with this geometric normal.
float shadow_term(int index, vec3 offset, vec3 normal) {
  ShadowLight light = shadow_lights[index];
  vec3 p = (offset - light.origin.xyz) * light.axes, n = normal * light.axes;
  bool perspective = SHADOWS_IN_PERSPECTIVE && light.kind.x > 0.0;
  int face = 0;
  if (SHADOWS_IN_CUBES && light.kind.y > 0.0) face = choose_cube_face(p, n);
  vec2 place = perspective ? p.xy / max(p.z, 1e-30) : p.xy;
  ShadowLevel level = finest_level((index * 6 + face) * MOST_SHADOW_LEVELS, place);
  bool in_map = level_holds(level, place, 0.0);
  ShadowReceiver receiver = lifted_receiver(p, n, perspective, level);
  float lit = SHADOWS_SOFT ? soft_shadow(receiver, level, perspective, light.origin.w, in_map) : sharp_shadow(receiver, level, in_map);
  return in_map ? lit : 1.0;
}
