#include "display/encoding.glsl"

vec3 encode_for_screen(vec3 linear) { return ENCODING(linear); }
