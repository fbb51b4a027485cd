// All that a shading function sees. Vectors are in the world, and of unit length.
const float PI = 3.14159265358979;

struct Surface {
  vec3 position;
  vec3 N, V, tangent, bitangent;
  vec2 uv;
  float time;
  // The material's fields, after their maps.
  vec3 base_color, diffuse, specular, ambient, emission;
  float metallic, roughness, shininess, occlusion, opacity;
  // For moonlit's own use.
  vec3 offset;     // from the camera
  vec2 split_sum;  // the scale and bias of F0 in what the lobe reflects of a white surround
};

// The BRDF times the cosine.
struct Lobes {
  vec3 diffuse, specular;
};
