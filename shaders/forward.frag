#include "build_fragment.glsl"
#include "light_fragment.glsl"
#include "peel.glsl"

out vec4 forward_output;

void main() {
  MaterialRow m = received_material();
  Fragment built;
  bool is_drawn = build_fragment(m, built);
  Fragment sealed = seal(built);
  sealed.texels.of[MAP_OPACITY] = built.texels.of[MAP_OPACITY];  // only blending reads it, and that is never kept
  forward_output = light_fragment(sealed, m);
  if (MAY_DISCARD && !is_drawn) discard;
#ifdef PEELS
  if (!is_in_layer()) discard;
#endif
}

#include "shading/chosen.glsl"
