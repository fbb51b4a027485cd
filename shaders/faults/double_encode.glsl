// The mistake: both the shader and the framebuffer encode, so the picture is washed out.
#include "display/encoding.glsl"

vec3 encode_for_screen(vec3 linear) { return ENCODING(ENCODING(linear)); }
