#include "instance.glsl"
#include "steps/transform_normal.glsl"

uniform mat4 clip_from_light_offset;
uniform vec3 distant_direction;  // 0 for a lamp
uniform float shift_to_light;    // along the normal

out vec4 varying_uvs, varying_color;
out vec3 varying_normal, varying_ray;
flat out vec2 varying_row_and_thickness;

void main() {
  varying_uvs = vec4(mesh_uv, mesh_second_uv);
  varying_color = mesh_color;
  varying_row_and_thickness = vec2(instance_labels.x, abs(instance_extras.x));
  vec3 offset = vec4(mesh_position, 1.0) * instance_rows;
  varying_normal = normal_to_world(transpose(mat3(instance_rows)), mesh_normal);
  varying_ray = distant_direction == vec3(0.0) ? offset : distant_direction;
  vec3 normal = to_unit_length(varying_normal);
  float side = dot(normal, varying_ray), most = distant_direction == vec3(0.0) ? 0.5 * abs(side) : shift_to_light;  // never past a lamp
  offset -= normal * (sign(side) * min(shift_to_light, most));
  gl_Position = clip_from_light_offset * vec4(offset, 1.0);
}
