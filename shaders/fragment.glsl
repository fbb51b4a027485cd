// A surface as one pixel sees it, before any light. build_fragment.glsl makes one and light_fragment.glsl lights it: in
// the forward pass at once, or later from a G-buffer. Each vector is a plane. EACH_PLANE lists those that this material
// needs, as X(member, slot); src/raster/planes.c chooses them.
#include "material/map_transforms.glsl"

struct Fragment {
  vec4 place;        // the offset from the camera; w: the pixel, as x + y * TILE_STRIDE
  vec4 normal;       // after its map
  vec4 mesh_normal;  // w: how widely the pixel's reflection spreads
  vec4 tangent;
  vec4 bitangent;  // w: the thickness, which is negative between parallel sides
  vec4 color;      // of the vertices
  vec4 uvs;        // after the material's transform and parallax; and the mesh's own
  vec4 centre;     // of the triangle
  vec4 labels;     // the id, the part, and the object's number
  vec4 face_normal;
  vec4 coat_normal;
  vec4 object_position;
  vec4 footprint;  // see light/footprint.glsl
  Texels texels;
};

Fragment blank_fragment() {
  vec4 none = vec4(0.0);
  return Fragment(none, none, none, none, none, vec4(1.0), none, none, none, none, none, none, none, no_texels());
}
