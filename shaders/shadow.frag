// Writes only depth.
#include "shadow_caster.glsl"

void main() {
  Surface s;
  if (ALPHA_MASKS && !read_caster(s)) discard;
}
