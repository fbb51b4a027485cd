// Finds a point in a source's shadow maps. A source has one face or a cube of six, and a face has nested maps, the first
// of them the widest. src/raster/shadow_plan.c fits them.
#include "light/receiver.glsl"

layout(std140) uniform ShadowSourceBlock {
  vec4 shadow_source_table[MOST_SHADOW_SOURCES * ShadowSourceRow_VECTORS];
  ivec4 shadow_spans[LIMIT_SHADOW_LIGHTS + 1];  // each light's, then the environment's
};
layout(std140) uniform ShadowMapBlock { vec4 shadow_map_table[MOST_SHADOW_MAPS * ShadowMapRow_VECTORS]; };

// As in src/raster/shadow_sources.h.
struct ShadowSpan {
  int first, first_soft, end, mask;
};

ShadowSpan shadow_span_at(int light) { return ShadowSpan(shadow_spans[light].x, shadow_spans[light].y, shadow_spans[light].z, shadow_spans[light].w); }

ShadowSourceRow shadow_source_at(int index) {
  int first = index * ShadowSourceRow_VECTORS;
  return ShadowSourceRow_FROM(shadow_source_table, first);
}

ShadowMapRow shadow_map_at(int row) {
  int first = row * ShadowMapRow_VECTORS;
  return ShadowMapRow_FROM(shadow_map_table, first);
}

// The surface as a map sees it. The key is z, or -1/z in perspective; either way it is linear across a flat surface.
struct ShadowLookup {
  ShadowMapRow map;
  bool in_map, perspective;
  vec2 texel;  // its size in the face's plane
  vec2 place;
  float key;
  vec2 slope;  // of the key
};

bool source_is_nearby(ShadowSourceRow source) { return SHADOWS_IN_PERSPECTIVE && source.faces > 0.0; }

vec3 towards_source(ShadowSourceRow source, vec3 offset) { return source_is_nearby(source) ? source.origin - offset : -source.forward; }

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

float shadow_map_side(ShadowMapRow map) { return SHADOWS_SHARE_LAYERS ? SHADOW_SIZE * map.share : SHADOW_SIZE; }

bool shadow_map_holds(ShadowMapRow map, vec2 place, float margin, float texels) {
  vec2 from_centre = abs(place * map.scale + map.offset - 0.5) + margin * map.scale;
  return map.layer >= 0.0 && max(from_centre.x, from_centre.y) < 0.5 - texels / shadow_map_side(map);
}

ShadowMapRow finest_shadow_map(int row, vec2 place) {
  while (SHADOWS_NESTED) {
    int finer = int(shadow_map_at(row).finer);
    ShadowMapRow map = shadow_map_at(finer);
    if (finer == row || !shadow_map_holds(map, place, map.blur, 3.0)) break;
    row = finer;
  }
  return shadow_map_at(row);
}

// Lifting the point off its surface by a texel or two of this very map clears its own depths at any scale, and moves
// the shadow by less than the filter blurs it. A `lift` below 0 sinks it instead.
ShadowLookup look_up_shadow(ShadowSourceRow source, vec3 offset, vec3 normal, float lift) {
  mat3 axes = mat3(source.right, cross(source.forward, source.right), source.forward);
  vec3 p = (offset - source.origin) * axes, n = normal * axes;
  bool perspective = source_is_nearby(source);
  int face = 0;
  if (SHADOWS_IN_CUBES && source.faces > 1.0) face = choose_cube_face(p, n);
  vec2 place = perspective ? p.xy / max(p.z, 1e-30) : p.xy;
  ShadowMapRow map = finest_shadow_map(int(source.first_map) + face, place);
  bool in_map = shadow_map_holds(map, place, 0.0, 1.0);
  vec2 texel = 1.0 / (shadow_map_side(map) * map.scale), metres = (perspective ? p.z : 1.0) * texel;
  float facing = min(dot(n, perspective ? normalize(p) : vec3(0.0, 0.0, 1.0)), -0.15);  // bounded, or an edge-on slope is endless
  p += n * (lift * max(1.6 * dot(abs(n.xy), metres) + 0.4 * max(metres.x, metres.y), 4e-7 * length(p)));  // and by more than a float's rounding
  if (!perspective) return ShadowLookup(map, in_map, false, texel, p.xy, p.z, -n.xy / facing);
  float z = max(p.z, 1e-30);
  return ShadowLookup(map, in_map, true, texel, p.xy / z, -1.0 / z, -n.xy / (facing * length(p)));
}

// The layer's coordinates, the layer, and the depth to compare with.
vec4 shadow_tap(ShadowMapRow map, vec2 place, float key) {
  vec2 uv = place * map.scale + map.offset;
  if (SHADOWS_SHARE_LAYERS || SHADOWS_SOFT) uv = clamp(uv, 2.0 / SHADOW_SIZE, 1.0 - 2.0 / SHADOW_SIZE) * map.share + map.corner;
  return vec4(uv, map.layer, clamp(key * map.depth_scale + map.depth_offset, 0.0, 1.0) - 2e-7);
}

float key_of_shadow_depth(ShadowMapRow map, float depth) { return (depth - map.depth_offset) / map.depth_scale; }
