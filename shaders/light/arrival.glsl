// How a light arrives at a point. The LIGHTS_ constants leave out what no light in the scene uses.
#include "light/table.glsl"
#include "steps/light_space.glsl"

struct LightArrival {
  vec3 L;
  float distance, falloff, cone;
};

float light_falloff(LightRow light, float distance_squared, float inverse) {
  float distance = distance_squared * inverse, spread = dot(light.attenuation, vec3(1.0, distance, distance_squared));
  float falloff = LIGHTS_ATTENUATE ? 1.0 / max(spread, 1e-4) : min(inverse * inverse, 1e4);
  if (LIGHTS_RANGED) {
    float x = distance_squared * light.inverse_range_squared, window = clamp(1.0 - x * x, 0.0, 1.0);
    falloff *= window * window;
  }
  return LIGHTS_ABSORB ? falloff * exp(-light.absorption * distance) : falloff;
}

// A light without a cone has a cos_outer below -1, so t is 1.
float light_cone(LightRow light, vec3 L) {
  float t = clamp((dot(-L, in_surface_space(vec4(light.direction, 0.0))) - light.cos_outer) * light.cone_scale, 0.0, 1.0);
  int edge = int(light.edge);
  return edge == EDGE_LINEAR ? t : edge == EDGE_SQUARED ? t * t : t * t * (3.0 - 2.0 * t);
}

// A distant light is a point one unit away from every surface, so it needs no code of its own.
LightArrival light_arrival(LightRow light, vec3 offset) {
  float is_nearby = LIGHTS_DISTANT ? light.is_nearby : 1.0;
  vec3 to_light = in_surface_space(vec4(light.place, is_nearby)) - offset * is_nearby;
  float distance_squared = max(dot(to_light, to_light), 1e-30), inverse = inversesqrt(distance_squared);
  vec3 L = to_light * inverse;
  return LightArrival(L, distance_squared * inverse, light_falloff(light, distance_squared, inverse), LIGHTS_CONED ? light_cone(light, L) : 1.0);
}
