#include "build_fragment.glsl"

out vec4 wire_color;

void main() {
  Fragment f;
  wire_color = vec4(0.9, 0.45, 0.05, 1.0);
  if (MAY_DISCARD && !build_fragment(received_material(), f)) discard;
}
