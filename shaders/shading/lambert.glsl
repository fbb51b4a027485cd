#include "shading/classic.glsl"

Lobes shade(Surface s, vec3 L) { return Lobes(classic_diffuse(s, L), vec3(0.0)); }
