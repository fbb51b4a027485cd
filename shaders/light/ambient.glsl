// The ambient term of the built-in models.
#include "brdf/microfacet.glsl"
#include "light/environment.glsl"

const bool SHADING_IS_PHYSICAL = SHADING == SHADING_PBR || SHADING == SHADING_COOK_TORRANCE;

// On a curved mirror one pixel sees a patch of the surround, so it is blurred that much instead of sparkling.
float reflection_roughness(Surface s, vec3 mirrored) {
#ifdef VERTEX_STAGE
  return sqrt(s.alpha);
#else
  vec3 across = dFdx(mirrored), down = dFdy(mirrored);
  float footprint = min(sqrt(max(dot(across, across), dot(down, down))) / 4.0, 0.06);
  return sqrt(max(s.alpha, footprint));
#endif
}

vec3 environment_term(Surface s) {
  if (!SHADING_IS_PHYSICAL) return s.diffuse * environment_irradiance(s.N);
  vec3 mirrored = reflect(-s.V, s.N);
  return PI * s.matte * (1.0 - s.mirror_share) * environment_irradiance(s.N) +
         s.mirror_share * environment_reflection(mirrored, reflection_roughness(s, mirrored));
}

vec3 built_in_ambient(Surface s, vec3 ambient_light) {
  if (SHADING == SHADING_UNLIT) return vec3(0.0);
  vec3 term = (SHADING_IS_PHYSICAL ? s.base_color : s.ambient) * ambient_light;
  return s.occlusion * (ENVIRONMENT ? term + environment_term(s) : term);
}
