// From the forward pass's vertices to its pixels. With Gouraud's light they fill OpenGL 3.3's 60 components.
#include "material/varying_row.glsl"

VARYING vec3 varying_offset, varying_normal;
VARYING vec4 varying_uvs, varying_color, varying_tangent;
flat VARYING vec3 varying_extras;
#if INTERPOLATION == INTERPOLATION_VERTEX
VARYING vec4 varying_light[8];               // the LightSums of the front, then of the back
#define varying_inner_normal varying_normal  // no pixel is lit by these
#define varying_corner_normal varying_normal
#define RECEIVED_OBJECT_POSITION vec3(varying_light[4].a, varying_light[5].a, varying_light[6].a)
#else
flat VARYING vec3 varying_centre, varying_corner_normal;
centroid VARYING vec3 varying_inner_normal;  // from a place that the triangle covers
#if OBJECT_POSITIONS
VARYING vec3 varying_object_position;
#define RECEIVED_OBJECT_POSITION varying_object_position
#else
#define RECEIVED_OBJECT_POSITION vec3(0.0)
#endif
#endif
