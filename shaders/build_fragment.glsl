// From a triangle's varyings and the material's maps to a Fragment.
#include "fragment.glsl"
#include "light/footprint.glsl"
#include "material/alpha.glsl"
#include "steps/renormalize.glsl"
#include "varyings.glsl"

// On a curved mirror one pixel sees a patch of the surround, so it is blurred that much instead of sparkling.
float reflection_spread(Surface s) {
  vec3 mirrored = reflect(-s.V, s.N), across = dFdx(mirrored), down = dFdy(mirrored);
  return min(sqrt(max(dot(across, across), dot(down, down))) / 4.0, 0.06);
}

vec3 mirrored_step(vec3 N, vec3 V, vec3 normal_step, vec3 view_step) {
  normal_step -= N * dot(N, normal_step);
  return 2.0 * (N * (dot(normal_step, V) + dot(N, view_step)) + normal_step * dot(N, V)) - view_step;
}

// The root of the covariance of the mirrored view's steps to the next pixels. No slope holds for more than about a
// radian.
vec3 mirrored_footprint(vec3 N, vec3 V) {
  mat3 axes = mirror_axes(N, V);
  float scale = (gl_FrontFacing ? 1.0 : -1.0) / max(length(varying_normal), 0.5);
  vec3 sum = covariance_of(mirrored_step(N, V, dFdx(varying_normal) * scale, dFdx(V)), axes) +
             covariance_of(mirrored_step(N, V, dFdy(varying_normal) * scale, dFdy(V)), axes);
  return root_of(sum / max(sum.x + sum.y, 1.0));
}

vec3 triangle_normal(vec3 towards_viewer) {
  vec3 across = dFdx(varying_offset), down = dFdy(varying_offset);
  vec3 normal = normalize(cross(normalize(across), normalize(down)));
  return dot(normal, towards_viewer) < 0.0 ? -normal : normal;
}

vec3 normal_from_map(Surface s, Texels texels, int role, float strength) {
  return mapped_normal(s, texels.of[role], IS_AMONG(COMPRESSED_MAPS, role), strength, own_map_turn(role),
                       gl_FrontFacing ? 1.0 : -1.0);
}

// The centre of a multisampled pixel may lie outside the triangle. On a bevel or an outline, a normal that is carried
// on to there points anywhere, and would leave bright specks. Elsewhere it is better, since no edge shows in it.
// Coverage is rounded, so even a sample may lie outside a triangle that is edge-on. Only there is it longer than 1.
vec3 interpolated_normal() {
  if (dot(varying_inner_normal, varying_inner_normal) > 1.01) return varying_corner_normal;
  float overshoot = distance(varying_normal, varying_inner_normal);
  return mix(varying_normal, varying_inner_normal, smoothstep(0.05, 0.15, overshoot));
}

// False where the surface is not there after all.
bool build_fragment(MaterialRow m, out Fragment f) {
  Surface s = plain_surface(m, varying_offset, restore_unit_length(interpolated_normal()));
  if (TANGENTS) set_tangent_frame(s, varying_tangent);
  if (!gl_FrontFacing) s.N = -s.N;  // and u and v still grow the same way
  f = blank_fragment();
  MapPlace place = place_in_maps(s, varying_uvs, true);
  f.texels = read_maps(place);
  if (VERTEX_COLORS) f.color = max(varying_color, 0.0);  // an edge pixel's centre may lie outside the triangle
  vec2 pixel = floor(gl_FragCoord.xy);
  f.place = vec4(varying_offset, pixel.x + pixel.y * float(TILE_STRIDE));
  f.tangent = vec4(s.tangent, 0.0);
  f.bitangent = vec4(s.bitangent, varying_extras.x);
  f.uvs = vec4(place.uvs.xy, varying_uvs.xy);
#if INTERPOLATION == INTERPOLATION_FLAT
  f.centre = vec4(varying_centre, 0.0);
#endif
  f.object_position = vec4(RECEIVED_OBJECT_POSITION, 0.0);
  f.labels = vec4(varying_labels.yzw, 0.0);
  f.face_normal = vec4(triangle_normal(s.V), 0.0);
  f.mesh_normal.xyz = s.N;
  f.footprint = vec4(mirrored_footprint(s.N, s.V), 0.0);
  if (HAS_MAP(MAP_CLEARCOAT_NORMAL))
    f.coat_normal.xyz = normal_from_map(s, f.texels, MAP_CLEARCOAT_NORMAL, s.clearcoat_normal_strength);
  if (HAS_MAP(MAP_NORMAL)) s.N = normal_from_map(s, f.texels, MAP_NORMAL, s.normal_strength);
  f.normal = vec4(s.N, 0.0);
  f.mesh_normal.w = reflection_spread(s);
  return is_there(s, place, f.texels, f.color);
}

// Only the planes that a G-buffer would keep, and each through an operation that no compiler can see into. So the
// compiler cannot fuse the two halves' arithmetic, and the light is bit for bit that of a kept fragment.
Fragment seal(Fragment built) {
  Fragment sealed = blank_fragment();
  int zero = floatBitsToInt(varying_extras.y);
#define SEAL_PLANE(member, slot) sealed.member = intBitsToFloat(floatBitsToInt(built.member) ^ zero);
  EACH_PLANE(SEAL_PLANE)
  return sealed;
}
