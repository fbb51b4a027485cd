// Lights a fragment that a G-buffer has kept.
#include "light_fragment.glsl"

uniform sampler2DArray kept_planes;
out vec4 relit_output;

void main() {
  Fragment f = blank_fragment();
#define READ_PLANE(member, slot) f.member = texelFetch(kept_planes, ivec3(gl_FragCoord.xy, slot), 0);
  EACH_PLANE(READ_PLANE)
  relit_output = light_fragment(f, received_material());
}

#include "shading/chosen.glsl"
