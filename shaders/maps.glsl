// Lays a material's maps on a surface. MAPS has a bit for each map that is there.
#include "material.glsl"
#include "steps/image_uv.glsl"
#include "steps/unpack_normal.glsl"

uniform sampler2D diffuse_map_image, emission_map_image, specular_map_image, normal_map_image;
uniform sampler2D height_map_image, occlusion_map_image, roughness_map_image, metallic_map_image;
uniform vec4 map_uv_rows[2 * MAP_ROLE_COUNT];  // of each map's own transform; w picks the set of UVs
uniform mat2 normal_map_turn;                  // undoes the normal map's transform

#define HAS_MAP(role) ((MAPS & (1 << role)) != 0)

// Both sets of UVs, and how they change across a pixel before parallax tears them.
struct MapPlace {
  vec4 uvs, across, down;
};

// `w` is 1 for a place and 0 for a step.
vec2 own_map_uv(int role, vec4 uvs, float w) {
  if (!MAPS_TRANSFORMED) return uvs.xy;
  vec3 uv = vec3(map_uv_rows[2 * role].w > 0.0 ? uvs.zw : uvs.xy, w);
  return vec2(dot(map_uv_rows[2 * role].xyz, uv), dot(map_uv_rows[2 * role + 1].xyz, uv));
}

vec4 read_map(sampler2D image, int role, MapPlace place) {
  vec2 uv = to_image_uv(own_map_uv(role, place.uvs, 1.0));
  if (!HAS_MAP(MAP_HEIGHT)) return texture(image, uv);
  return textureGrad(image, uv, own_map_uv(role, place.across, 0.0), own_map_uv(role, place.down, 0.0));
}

float depth_in_height_map(vec4 uvs) { return 1.0 - textureLod(height_map_image, to_image_uv(own_map_uv(MAP_HEIGHT, uvs, 1.0)), 0.0).r; }

// Parallax occlusion (Tatarchuk 2006): walks the view ray down until it is under the relief, then interpolates.
vec4 parallax_uvs(vec4 uvs, Surface s, MaterialRow m) {
  const int STEPS = 32;
  vec2 slant = vec2(dot(s.V, s.tangent), dot(s.V, s.bitangent)) / max(dot(s.V, s.N), 0.15);  // bounded, or grazing rays smear
  vec4 stride = (-slant * sign(m.uv_scale) * m.height_scale / float(STEPS)).xyxy;
  float above = depth_in_height_map(uvs), before = above;
  int taken = 0;
  while (above > 0.0 && taken < STEPS) {
    taken++;
    before = above;
    above = depth_in_height_map(uvs + stride * float(taken)) - float(taken) / float(STEPS);
  }
  return uvs + stride * (float(taken) + min(above, 0.0) / max(before - above, 1e-6) * float(taken > 0));
}

vec3 mapped_normal(Surface s, MaterialRow m, MapPlace place) {
  vec3 n = unpack_normal_texel(read_map(normal_map_image, MAP_NORMAL, place).rgb);
  if (NORMAL_MAP_LACKS_Z) n.z = sqrt(max(1.0 - dot(n.xy, n.xy), 0.0));
  n.xy *= m.normal_tilt;
  if (MAPS_TRANSFORMED) n.xy = normal_map_turn * n.xy;
  n.xy *= sign(m.uv_scale);
  float side = gl_FrontFacing ? 1.0 : -1.0;
  return normalize(side * (n.x * s.tangent + n.y * s.bitangent) + (n.z + 1e-6) * s.N);
}

// What the maps multiply by, kept apart for light that was worked out at the vertices.
struct MapFactors {
  vec4 color;
  vec3 specular;
};

MapFactors apply_maps(inout Surface s, MaterialRow m, vec4 mesh_uvs) {
  vec4 uvs = mesh_uvs * m.uv_scale.xyxy + m.uv_offset.xyxy;
  MapPlace place = MapPlace(uvs, dFdx(uvs), dFdy(uvs));
  if (HAS_MAP(MAP_HEIGHT)) place.uvs = parallax_uvs(uvs, s, m);
  s.uv = place.uvs.xy;

  MapFactors factors = MapFactors(vec4(1.0), vec3(1.0));
  if (HAS_MAP(MAP_DIFFUSE)) factors.color = read_map(diffuse_map_image, MAP_DIFFUSE, place);
  if (DIFFUSE_MAP_PREMULTIPLIED) factors.color.rgb /= max(factors.color.a, 1e-6);
  if (HAS_MAP(MAP_SPECULAR)) factors.specular = read_map(specular_map_image, MAP_SPECULAR, place).rgb;
  if (HAS_MAP(MAP_EMISSION)) s.emission *= read_map(emission_map_image, MAP_EMISSION, place).rgb;
  if (HAS_MAP(MAP_OCCLUSION)) s.occlusion = mix(1.0, read_map(occlusion_map_image, MAP_OCCLUSION, place).r, m.occlusion_strength);
  if (HAS_MAP(MAP_METALLIC)) s.metallic *= read_map(metallic_map_image, MAP_METALLIC, place).b;
  if (HAS_MAP(MAP_ROUGHNESS)) {
    s.roughness *= read_map(roughness_map_image, MAP_ROUGHNESS, place).g;
    s.shininess = clamp(2.0 / max(s.roughness * s.roughness * s.roughness * s.roughness, 1e-9) - 2.0, 1.0, 1e4);
  }
  if (HAS_MAP(MAP_NORMAL)) s.N = mapped_normal(s, m, place);
  s.base_color *= factors.color.rgb;
  s.diffuse *= factors.color.rgb;
  s.ambient *= factors.color.rgb;
  s.specular = SPECULAR_FOLLOWS ? mix(vec3(0.5), s.base_color, s.metallic) : s.specular * factors.specular;
  return factors;
}

// Applies the material's `alpha`. False where nothing is left to draw.
bool apply_alpha(inout Surface s, MaterialRow m, float alpha) {
  if (ALPHA_BLENDS) s.opacity *= alpha;
  return !(ALPHA_MASKS && alpha < m.alpha_cutoff) && !(ALPHA_BLENDS && s.opacity <= 0.0);
}
