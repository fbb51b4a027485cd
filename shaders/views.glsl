// A function for each view. VIEW names one, and the compiler drops what it does not use.
struct Shaded {
  Surface s;
  LightSums light;
  vec3 offset;
  vec2 mesh_uv;
  vec3 labels;
  vec4 texel;  // of the colour map
};

float view_luminance(vec3 color) { return dot(color, vec3(0.2126, 0.7152, 0.0722)); }

vec3 view_color(Shaded p) { return p.s.emission + p.light.ambient + p.light.diffuse + p.light.specular; }
vec3 view_ambient(Shaded p) { return p.light.ambient; }
vec3 view_diffuse(Shaded p) { return p.light.diffuse; }
vec3 view_specular(Shaded p) { return p.light.specular; }
vec3 view_emission(Shaded p) { return p.s.emission; }

vec3 view_albedo(Shaded p) { return SHADING_IS_PHYSICAL || SHADING == SHADING_UNLIT ? p.s.base_color : p.s.diffuse; }
vec3 view_normal(Shaded p) { return p.s.N; }
vec3 view_camera_normal(Shaded p) { return p.s.N * this_frame.camera_axes; }
vec3 view_position(Shaded p) { return p.offset + this_frame.camera_position.xyz; }
vec3 view_uv(Shaded p) { return vec3(p.mesh_uv, 0.0); }
vec3 view_brdf_f(Shaded p) { return p.light.detail.rgb; }
vec3 view_terms(Shaded p) { return vec3(view_luminance(p.light.ambient), view_luminance(p.light.diffuse), view_luminance(p.light.specular)); }

vec3 view_depth(Shaded p) { return vec3(-dot(p.offset, this_frame.camera_axes[2])); }
vec3 view_id(Shaded p) { return vec3(p.labels.y); }
vec3 view_mask(Shaded p) { return vec3(1.0); }
vec3 view_coverage(Shaded p) { return vec3(1.0); }
vec3 view_roughness(Shaded p) { return vec3(p.s.roughness); }
vec3 view_metallic(Shaded p) { return vec3(p.s.metallic); }
vec3 view_occlusion(Shaded p) { return vec3(p.s.occlusion); }
vec3 view_shadow(Shaded p) { return vec3(p.light.detail.x); }
vec3 view_brdf_d(Shaded p) { return vec3(p.light.detail.x); }
vec3 view_brdf_vis(Shaded p) { return vec3(p.light.detail.y); }
vec3 view_light_count(Shaded p) { return vec3(p.light.detail.y); }
vec3 view_false_color(Shaded p) { return vec3(view_luminance(view_color(p))); }

// Not for users: which object is here, how far away, and whether its normal faces the viewer; and the wireframe's lines.
vec3 view_survey(Shaded p) { return vec3(p.labels.z, view_depth(p).x, dot(p.s.N, p.s.V)); }
vec3 view_wire(Shaded p) { return vec3(0.9, 0.45, 0.05); }

uniform int probe_quantity;

vec4 probe_answer(Shaded p) {
  switch (probe_quantity) {
    case PROBE_AMBIENT: return vec4(p.light.ambient, 0.0);
    case PROBE_DIFFUSE: return vec4(p.light.diffuse, 0.0);
    case PROBE_SPECULAR: return vec4(p.light.specular, 0.0);
    case PROBE_EMISSION: return vec4(p.s.emission, p.s.opacity);
    case PROBE_NORMAL: return vec4(p.s.N, p.s.roughness);
    case PROBE_OFFSET: return vec4(p.offset, p.s.metallic);
    case PROBE_TEXEL: return p.texel;
    default: return p.light.detail;
  }
}
