// Writes only the depth of the next layer.
#include "build_fragment.glsl"
#include "peel.glsl"

void main() {
  Fragment f;
  if (!build_fragment(received_material(), f) || !is_in_layer()) discard;
}
