#include "instance.glsl"

uniform mat4 clip_from_light_offset;

out vec4 varying_uvs, varying_color;
flat out vec3 varying_labels;

void main() {
  varying_uvs = vec4(mesh_uv, mesh_second_uv);
  varying_color = mesh_color;
  varying_labels = instance_labels.xyz;
  gl_Position = clip_from_light_offset * vec4(instance_offset(mesh_position), 1.0);
}
