// Cook and Torrance's model, in the form that real-time tutorials teach.
#include "shading/physical.glsl"

Lobes shade(Surface s, vec3 L) {
  MicrofacetFactors m = microfacet_factors(s, L);
  return Lobes(physical_diffuse(s, L, m.F), physical_highlight(s, L, m));
}
