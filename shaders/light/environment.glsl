// Light from all round. The atlas holds the map blurred for evenly spaced roughnesses, and its irradiance.
#include "surface.glsl"

uniform sampler2D environment_atlas;

// With v from the top row.
vec2 panorama_uv(vec3 direction) {
  vec2 turn = this_environment.turn;
  vec2 level = vec2(turn.x * direction.x - turn.y * direction.z, turn.y * direction.x + turn.x * direction.z);
  return vec2(atan(level.y, level.x + 1e-20) / (2.0 * PI) + 0.5, atan(length(level), direction.y) / PI);
}

vec3 read_environment_slice(int slice, vec2 uv) {
  vec4 place = this_environment.slices[slice];
  return textureLod(environment_atlas, (place.xy + uv * place.zw) * this_environment.atlas_texel, 0.0).rgb;
}

// The second set has no suns but in the mirror's slice, and one more slice, halfway to the first blurred one.
vec3 blurred_slices(bool is_second_set, vec3 direction, float roughness) {
  float place = clamp(roughness, 0.0, 0.9999) * float(ENVIRONMENT_ROUGHNESSES - 1);
  float gap = is_second_set && place < 1.0 ? 0.5 : 1.0, below = floor(place / gap) * gap;
  float share = (place * place - below * below) / (gap * (2.0 * below + gap));  // a lobe widens with the square
  int slice = int(place) + (is_second_set ? ENVIRONMENT_ROUGHNESSES + 1 + int(place >= 0.5) : 0);
  vec2 uv = panorama_uv(direction);
  return mix(read_environment_slice(slice, uv), read_environment_slice(slice + 1, uv), share);
}

vec3 blurred_panorama(vec3 direction, float roughness) { return blurred_slices(false, direction, roughness); }

// What a white matte surface with this normal shows: the irradiance over π. Own shaders may call it.
vec3 environment_irradiance(vec3 N) {
  return this_environment.color *
         (ENVIRONMENT_MAPPED ? read_environment_slice(ENVIRONMENT_ROUGHNESSES, panorama_uv(N)) : vec3(1.0));
}

// What a white metal of this roughness shows of the surround in this direction. Own shaders may call it.
vec3 environment_reflection(vec3 direction, float roughness) {
  return this_environment.color * (ENVIRONMENT_MAPPED ? blurred_panorama(direction, roughness) : vec3(1.0));
}
