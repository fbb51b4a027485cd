// Writes a fragment's planes, for a G-buffer. Its run takes the place of its pixel, which the reader knows.
#include "build_fragment.glsl"

layout(location = 0) out vec4 planes[PLANE_COUNT];

void main() {
  Fragment built;
  bool is_drawn = build_fragment(received_material(), built);
  Fragment f = seal(built);
  f.place.w = varying_extras.z;
#define WRITE_PLANE(member, slot) planes[slot] = f.member;
  EACH_PLANE(WRITE_PLANE)
  if (MAY_DISCARD && !is_drawn) discard;
}
