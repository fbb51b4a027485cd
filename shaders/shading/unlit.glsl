#include "surface.glsl"

Lobes shade(Surface s, vec3 L) { return Lobes(vec3(0.0), vec3(0.0)); }
