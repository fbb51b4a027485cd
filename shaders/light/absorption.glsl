// Beer's law, as KHR_materials_volume has it.
#include "surface.glsl"

vec3 left_after_absorption(Surface s, float distance) {
  if ((s.features & FEATURE_ABSORPTION) == 0) return vec3(1.0);
  return pow(max(s.attenuation_color, 1e-20), vec3(distance / s.attenuation_distance));
}
