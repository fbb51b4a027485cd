#include "instance.glsl"
#include "steps/transform_normal.glsl"
#include "varyings.glsl"

// Layers are shaded at the very depths that another program found for them.
invariant gl_Position;

#if INTERPOLATION == INTERPOLATION_VERTEX
#include "light/loop.glsl"
#include "own/run_surface.glsl"

// Gouraud 1971. A vertex cannot know which side will be seen, so both are lit.
void light_vertex(vec3 tint) {
  Surface s = plain_surface(material_at(instance_labels.x), varying_offset, varying_normal);
  s.uv = mesh_uv * s.uv_scale + s.uv_offset;
  s.base_color *= tint;
  s.diffuse *= tint;
  s.ambient *= tint;
  s.thickness = abs(instance_extras.x);
  s.object_position = vertex_object_position();
  set_tangent_frame(s, varying_tangent);
  own_surface(s);
  for (int side = 0; side < 2; side++, s.N = -s.N, s.clearcoat_normal = -s.clearcoat_normal) {
    Surface lit = s;  // lighting changes it
    LightSums sums = light_surface(lit, Receiver(s.offset, s.N, vec2(0.0), 0.0, vec3(0.0), instance_extras.x > 0.0));
    varying_light[4 * side] = vec4(sums.ambient, 0.0);
    varying_light[4 * side + 1] = vec4(sums.diffuse, 0.0);
    varying_light[4 * side + 2] = vec4(sums.specular, 0.0);
    varying_light[4 * side + 3] = sums.detail;
  }
  for (int axis = 0; axis < 3; axis++) varying_light[4 + axis].a = s.object_position[axis];
  if (loops_were_cut_short()) varying_light[0].a = -1.0;
}
#endif

void main() {
  mat3 model = transpose(mat3(instance_rows));
  vec3 normal = to_unit_length(normal_to_world(model, mesh_normal));
  varying_offset = instance_offset(mesh_position);
  varying_normal = varying_inner_normal = varying_corner_normal = normal;
  varying_tangent =
      vec4(to_unit_length(model * mesh_tangent.xyz), determinant(model) < 0.0 ? -mesh_tangent.w : mesh_tangent.w);
  varying_uvs = vec4(mesh_uv, mesh_second_uv);
  varying_color = mesh_color;
  varying_extras = instance_extras;
  send_material(instance_labels);
  gl_Position = this_frame.clip_from_offset * vec4(varying_offset, 1.0);
#if INTERPOLATION == INTERPOLATION_VERTEX
  light_vertex(VERTEX_COLORS ? mesh_color.rgb : vec3(1.0));
#else
  varying_centre = instance_offset(mesh_centre);
#if OBJECT_POSITIONS
  varying_object_position = vertex_object_position();
#endif
#endif
}

#if INTERPOLATION == INTERPOLATION_VERTEX
#include "shading/chosen.glsl"
#endif
