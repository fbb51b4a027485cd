// From the forward pass's vertices to its pixels.
#ifdef VERTEX_STAGE
#define VARYING out
#else
#define VARYING in
#endif
#include "material.glsl"

VARYING vec3 varying_offset, varying_normal;
VARYING vec4 varying_uvs, varying_color, varying_tangent;
flat VARYING vec3 varying_centre, varying_labels;
#if INTERPOLATION == INTERPOLATION_VERTEX
VARYING vec4 varying_light[8];  // the LightSums of the front, then of the back
#else
// A software driver reads a uniform once for each pixel, but this once for all. Gouraud's light leaves no room for it.
flat VARYING MaterialRow varying_material;
#endif
