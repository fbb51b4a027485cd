// What holds for a whole pass. FrameBlock in src/render/blocks.h mirrors it.
// Positions in the shaders are offsets from the camera, along the world's axes, so that floats suffice far away.
layout(std140) uniform FrameBlock {
  mat4 clip_from_offset;
  mat3 camera_axes;        // right, up, and towards the viewer
  vec4 camera_position;    // w: the time
  vec4 ambient_light;      // w: 1, or 0 while the probe studies one light alone
  vec4 environment_color;  // w: the backdrop's blur
  vec4 environment_turn;   // the cosine and sine of its rotation; the size of a texel of the atlas
  vec4 environment_layers[ENVIRONMENT_ROUGHNESSES + 1];  // places in the atlas; the last is the irradiance
  vec4 cluster_scale;      // tiles a pixel; the scale and bias from log2(depth) to slice; a phase for noise, new in each pass
  ivec4 cluster_grid;      // columns, rows, slices; the first light that is found through them
  ivec4 light_ranges;      // first and end of the lights with shadows; first and end of the others
  ivec4 region;            // this tile's corner in the picture; the light that the brdf views show; the probe's question
} this_frame;
