// Looks up the screen-space ambient occlusion.
#include "light/receiver.glsl"

uniform sampler2D screen_occlusion;  // and the depth that it was found at

// An edge pixel holds several surfaces, so each takes the value of the neighbour at the most similar depth. A surface
// that none of them matches, such as glass, is not occluded.
float screen_occlusion_at(Receiver receiver) {
#ifndef VERTEX_STAGE
  if (!SCREEN_OCCLUSION) return 1.0;
  ivec2 size = textureSize(screen_occlusion, 0);
  float scale = ceil(this_frame.picture_size.x / float(size.x) - 0.01), depth = depth_of_offset(receiver.offset);
  vec2 best = vec2(1.0, 30.0 * scale * pixel_size_at(receiver.offset));
  for (int i = 0; i < 5; i++) {
    ivec2 aside = i == 0 ? ivec2(0) : ivec2(i == 1 ? 1 : i == 2 ? -1 : 0, i == 3 ? 1 : i == 4 ? -1 : 0);
    vec2 found = texelFetch(screen_occlusion, clamp(ivec2(receiver.pixel / scale) + aside, ivec2(0), size - 1), 0).rg;
    float gap = abs(found.y - depth) * (i == 0 ? 0.25 : 1.0);
    if (found.y > 0.0 && gap < best.y) best = vec2(found.x, gap);
  }
  return best.x;
#else
  return 1.0;
#endif
}
