// A rectangle of a G-buffer's list, as a strip of four corners. Its first vector is its corner and size in clip space.
#include "material/varying_row.glsl"

layout(location = ATTRIBUTE_INSTANCE) in vec4 rectangle;
layout(location = ATTRIBUTE_LABELS) in vec4 instance_labels;

void main() {
  send_material(instance_labels);
  gl_Position = vec4(rectangle.xy + rectangle.zw * vec2(gl_VertexID & 1, gl_VertexID >> 1), 0.0, 1.0);
}
