// All that a shading function sees. Vectors are in the world, and of unit length.
const float PI = 3.14159265358979;
const float LEAST_ROUGHNESS = 0.045;  // keeps α² and the peak of D within a float's precision

struct Surface {
  vec3 position;
  vec3 N, V, tangent, bitangent;
  vec2 uv;
  float time;
  // The material's fields after their maps: base_color, roughness and the rest of src/scene/material_table.h.
  MATERIAL_MEMBERS
  float occlusion;
  vec3 clearcoat_normal;
  vec2 anisotropy_direction;  // from its map, along the tangent and the bitangent, before anisotropy_rotation
  float film_thickness;       // in nm
  // The rasteriser knows these when it compiles, so branches on them cost nothing there.
  int shading, features;
  bool multiscatter;
  // What follows from those, for the built-in terms.
  vec3 offset;  // from the camera
  float n_dot_v, alpha, view_masking;
  vec3 f0, matte;
  vec3 energy_gain, mirror_share;  // K and R of docs/shading.md
};

// The BRDF times the cosine.
struct Lobes {
  vec3 diffuse, specular;
};
