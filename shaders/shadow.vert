#include "instance.glsl"

uniform mat4 clip_from_light_offset;

out vec4 varying_uvs, varying_color;
flat out vec2 varying_row_and_thickness;

void main() {
  varying_uvs = vec4(mesh_uv, mesh_second_uv);
  varying_color = mesh_color;
  varying_row_and_thickness = vec2(instance_labels.x, abs(instance_extras.x));
  gl_Position = clip_from_light_offset * vec4(vec4(mesh_position, 1.0) * instance_rows, 1.0);
}
