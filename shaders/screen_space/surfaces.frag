// The nearest opaque surfaces: their normal in the camera's space, and their depth. A smooth normal is longer than 1 by
// the surface's bulge over that depth.
#include "build_fragment.glsl"

out vec4 normal_and_depth;

void main() {
  Fragment f;
  bool is_drawn = build_fragment(received_material(), f);
  float depth = -dot(f.place.xyz, this_frame.camera_axes[2]);
  vec3 normal = SMOOTH_NORMALS ? normalize(f.mesh_normal.xyz) * (1.0 + clamp(f.normal.w / depth, 0.0, 0.1)) : f.face_normal.xyz;
  normal_and_depth = vec4(normal * this_frame.camera_axes, depth);
  if (MAY_DISCARD && !is_drawn) discard;
}
