// The ambient term of the built-in models.
#include "brdf/split_sum.glsl"
#include "light/environment.glsl"

const bool SHADING_IS_PHYSICAL = SHADING == SHADING_PBR || SHADING == SHADING_COOK_TORRANCE;

// On a curved mirror one pixel sees a patch of the surround, so it is blurred that much instead of sparkling.
float reflection_roughness(Surface s, vec3 mirrored) {
#ifdef VERTEX_STAGE
  return lobe_roughness(s);
#else
  vec3 across = dFdx(mirrored), down = dFdy(mirrored);
  float footprint = min(sqrt(max(dot(across, across), dot(down, down))) / 4.0, 0.06);
  return sqrt(max(lobe_alpha(s.roughness), footprint));
#endif
}

vec3 environment_term(Surface s) {
  if (!SHADING_IS_PHYSICAL) return s.diffuse * environment_irradiance(s.N);
  vec3 reflected = (head_on_reflectance(s.base_color, s.metallic) * s.split_sum.x + s.split_sum.y) * multiscatter_gain(s);
  vec3 mirrored = reflect(-s.V, s.N);
  return (1.0 - s.metallic) * s.base_color * (1.0 - reflected) * environment_irradiance(s.N) +
         reflected * environment_reflection(mirrored, reflection_roughness(s, mirrored));
}

vec3 built_in_ambient(Surface s, vec3 ambient_light) {
  if (SHADING == SHADING_UNLIT) return vec3(0.0);
  vec3 term = (SHADING_IS_PHYSICAL ? s.base_color : s.ambient) * ambient_light;
  return s.occlusion * (ENVIRONMENT ? term + environment_term(s) : term);
}
