// The material table. MaterialRow in src/render/blocks.h mirrors a row.
#include "frame.glsl"
#include "light/albedo_tables.glsl"
#include "surface.glsl"

struct MaterialRow {
  vec3 base_color;
  float metallic;
  vec3 emission;
  float roughness;
  vec3 diffuse;
  float shininess;
  vec3 specular;
  float opacity;
  vec3 ambient;
  float alpha_cutoff;
  vec2 uv_scale, uv_offset;
  vec2 normal_tilt;
  float height_scale, occlusion_strength;
};

layout(std140) uniform MaterialBlock { MaterialRow material_table[MATERIALS_PER_PAGE]; };

// Where a whole draw has one material, the block is bound at its row.
MaterialRow material_at(float instance_row) { return material_table[SHARES_MATERIAL ? 0 : int(instance_row)]; }

// The material before any map, at a place.
Surface plain_surface(MaterialRow m, vec3 offset, vec3 N, vec2 uv, vec4 tint) {
  Surface s;
#ifdef SHADING
  s.shading = SHADING;
  s.multiscatter = MULTISCATTER;
#endif
  s.features = 0;
  s.offset = offset;
  s.position = offset + this_frame.camera_position.xyz;
  s.N = N;
  s.V = ORTHOGRAPHIC ? this_frame.camera_axes[2] : normalize(-offset);
  s.uv = uv;
  s.time = this_frame.camera_position.w;
  s.base_color = m.base_color * tint.rgb;
  s.diffuse = m.diffuse * tint.rgb;
  s.ambient = m.ambient * tint.rgb;
  s.specular = m.specular;
  s.emission = m.emission;
  s.metallic = m.metallic;
  s.roughness = m.roughness;
  s.shininess = m.shininess;
  s.occlusion = 1.0;
  s.opacity = m.opacity;
  s.tangent = s.bitangent = s.f0 = s.matte = s.energy_gain = s.mirror_share = vec3(0.0);
  s.n_dot_v = s.alpha = s.view_masking = 0.0;
  return s;
}

// `along_u` holds the way that u grows, and the bitangent's sign. Without UVs it is 0, and any frame will do.
void set_tangent_frame(inout Surface s, vec4 along_u) {
  vec3 T = along_u.xyz - s.N * dot(s.N, along_u.xyz);
  vec3 any_tangent = cross(abs(s.N.y) < 0.99 ? vec3(0.0, 1.0, 0.0) : vec3(0.0, 0.0, -1.0), s.N);
  s.tangent = normalize(dot(T, T) > 1e-10 ? T : any_tangent);
  s.bitangent = cross(s.N, s.tangent) * (along_u.w < 0.0 ? -1.0 : 1.0);
}

// A back face is the front seen from behind: bumps become dents, and u and v still grow the same way.
void turn_round(inout Surface s) { s.N = -s.N; }
