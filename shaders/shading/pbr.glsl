// glTF 2.0's BRDF (its appendix B), with multiple scattering.
#include "shading/physical.glsl"

Lobes shade(Surface s, vec3 L) {
  MicrofacetFactors m = microfacet_factors(s, L);
  return Lobes(physical_diffuse(s, L, vec3(0.04 + 0.96 * m.grazing)), physical_highlight(s, L, m) * s.energy_gain);
}
