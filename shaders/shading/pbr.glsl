#include "shading/layers.glsl"

Lobes shade(Surface s, vec3 L) { return pbr_lobes(s, L); }
