// Where a surface receives light, for looking up shadows, occlusion and clusters.
struct Receiver {
  vec3 offset;
  vec3 normal;     // the mesh's, before any map
  vec2 pixel;      // in the picture
  float spread;    // of the pixel's reflection, as a lobe's alpha
  vec3 footprint;  // of the same, along mirror_axes
  bool is_round;   // as against a box or a plane
};

float depth_of_offset(vec3 offset) { return -dot(offset, this_frame.camera_axes[2]); }

// In metres.
float pixel_size_at(vec3 offset) { return this_frame.pixel_size * (ORTHOGRAPHIC ? 1.0 : depth_of_offset(offset)); }
