// Lamps with a size, under any shading. A lobe's integral over the lamp is split in two: that of a simple lobe of like
// shape, which has a closed form, times the ratio of the real lobe to the simple one in the lamp's middle direction.
//
// The simple lobes are the cosine and GGX's visible normals. Stretching the half vectors by 1 / alpha turns the latter
// into a cosine too (Heitz 2018), so Lambert's formula for a polygon serves both, with no fitted table.
#include "brdf/microfacet.glsl"
#include "light/arrival.glsl"
#include "light/helper_pixels.glsl"

const int OUTLINE_POINTS = 16;

// A flat lamp in a lobe's own space, where the normal is +Z. A ball is the disc that covers it.
struct Panel {
  vec3 centre, across, up;  // the last two reach from its centre to its rim
  bool is_round;
  float area;
};

// The simple lobe: the cosine if `is_glossy` is false.
struct SimpleLobe {
  mat3 axes;  // in the world; light behind the surface is mirrored to its front by a third axis of -N
  bool is_glossy;
  vec2 alphas;
  vec3 V;  // in its own space
};

// The one direction that stands for the lamp, and what to multiply the lobe there by.
struct LampSample {
  vec3 L;
  float weight;
};

Panel panel_of(LightRow light, LightArrival arrival, mat3 axes) {
  vec3 right = light.right, up = cross(light.right, light.direction);
  vec2 half_size = light.half_size;
  float area = (int(light.shape) == LIGHT_SHAPE_RECTANGLE ? 4.0 : PI) * half_size.x * half_size.y;
  if (int(light.shape) == LIGHT_SHAPE_BALL) {
    right = normalize(any_tangent_of(arrival.L));
    up = cross(arrival.L, right);
    half_size *= inversesqrt(max(1.0 - half_size.x * half_size.x / (arrival.distance * arrival.distance), 1e-4));
  }
  return Panel(arrival.L * arrival.distance * axes, right * half_size.x * axes, up * half_size.y * axes,
               int(light.shape) != LIGHT_SHAPE_RECTANGLE, area);
}

// Where a ray meets the panel's plane, from -1 to 1 within the panel.
vec2 place_on_panel(Panel panel, vec3 ray) {
  vec3 normal = cross(panel.across, panel.up);
  float travel = dot(panel.centre, normal) / dot(ray, normal);
  vec3 aside = travel > 0.0 && travel < 1e20 ? ray * travel - panel.centre : ray;
  return vec2(dot(aside, panel.across) / dot(panel.across, panel.across), dot(aside, panel.up) / dot(panel.up, panel.up));
}

// Straight edges are curves among the half vectors, so the outline has a point wherever it is nearest to the lobe's
// peak: a mirror then shows its true shape.
vec3 outline_point(Panel panel, vec2 peak, int index) {
  float along = float(index & 3);
  int side = index >> 2;
  vec2 outward = vec2(side == 0 ? 1.0 : side == 2 ? -1.0 : 0.0, side == 1 ? 1.0 : side == 3 ? -1.0 : 0.0), onward = vec2(-outward.y, outward.x);
  float nearest = clamp(dot(peak, onward), -0.9, 0.9);
  vec2 place = outward + onward * (along < 2.0 ? mix(-1.0, nearest, along * 0.5) : mix(nearest, 1.0, along * 0.5 - 1.0));
  if (panel.is_round) {
    vec2 start = dot(peak, peak) > 1e-12 ? normalize(peak) : vec2(1.0, 0.0);
    vec2 turn = outward * (along == 0.0 ? 1.0 : along == 1.0 ? 0.9238795 : along == 2.0 ? 0.7071068 : 0.3826834) +
                onward * (along == 0.0 ? 0.0 : along == 1.0 ? 0.3826834 : along == 2.0 ? 0.7071068 : 0.9238795);
    place = 1.0130 * vec2(start.x * turn.x - start.y * turn.y, start.x * turn.y + start.y * turn.x);  // of the circle's area
  }
  return panel.centre + panel.across * place.x + panel.up * place.y;
}

// To the space in which the lobe is a cosine.
vec3 to_cosine_space(SimpleLobe lobe, vec3 point) {
  vec3 L = normalize(point), H = L + lobe.V;
  return lobe.is_glossy ? normalize(vec3(H.xy / lobe.alphas, H.z)) : L;
}

// An edge's term of Lambert's formula, over 2π. The ratio of its angle to the sine is Hill and Heitz's fit (2016).
vec3 edge_term(vec3 from, vec3 to) {
  vec3 normal = cross(from, to - from);
  float cosine = dot(from, to), x = abs(cosine);
  float ratio = (0.8543985 + (0.4965155 + 0.0145206 * x) * x) / (3.4175940 + (4.1616724 + x) * x);
  return normal * (cosine > 0.0 ? ratio : 0.5 * inversesqrt(max(dot(normal, normal), 1e-14)) - ratio);
}

// The vector form factor of the part of the panel that is above the horizon. Its sign is that of the outline's turn.
vec3 form_factor(Panel panel, SimpleLobe lobe, bool is_wanted) {
  int stride = lobe.is_glossy || panel.is_round ? 1 : OUTLINE_POINTS / 4;  // the cosine's edges are straight
  vec2 peak = place_on_panel(panel, vec3(-lobe.V.xy, lobe.V.z));
  vec3 sum = vec3(0.0), sets = vec3(0.0), rises = vec3(0.0), last = outline_point(panel, peak, OUTLINE_POINTS - stride);
  vec3 last_mapped = to_cosine_space(lobe, last);
  bool is_cut = false;
  int i = 0;
  do {
    vec3 point = outline_point(panel, peak, i), mapped = to_cosine_space(lobe, point);
    bool crosses = (point.z > 0.0) != (last.z > 0.0);
    vec3 crossing = crosses ? mix(last, point, last.z / (last.z - point.z)) : point, crossing_mapped = to_cosine_space(lobe, crossing);
    if (point.z > 0.0 || crosses) sum += edge_term(last.z > 0.0 ? last_mapped : crossing_mapped, point.z > 0.0 ? mapped : crossing_mapped);
    if (crosses && point.z > 0.0) rises = crossing;
    if (crosses && point.z <= 0.0) sets = crossing;
    is_cut = is_cut || crosses;
    last = point;
    last_mapped = mapped;
  } while ((i += stride) < OUTLINE_POINTS && is_wanted);
  vec3 halfway = to_cosine_space(lobe, normalize(sets) + normalize(rises));  // the horizon closes the outline
  return is_cut ? sum + edge_term(to_cosine_space(lobe, sets), halfway) + edge_term(halfway, to_cosine_space(lobe, rises)) : sum;
}

// Per unit of solid angle, times the factor by which form factors differ from shares of the lobe.
float simple_lobe_density(SimpleLobe lobe, vec3 L, vec3 stretched_view) {
  if (!lobe.is_glossy) return L.z / PI;
  vec3 H = normalize(L + lobe.V), stretched = vec3(H.xy / lobe.alphas, H.z);
  float spread = dot(stretched, stretched);
  return 1.0 / (4.0 * PI * lobe.alphas.x * lobe.alphas.y * spread * spread * length(stretched_view));
}

LampSample sample_lamp(LightRow light, LightArrival arrival, SimpleLobe lobe) {
  Panel panel = panel_of(light, arrival, lobe.axes);
  // For a lamp much smaller than the lobe its centre is as good, and more precise.
  float breadth = max(light.half_size.x, light.half_size.y) / arrival.distance;
  bool is_point = breadth < (lobe.is_glossy ? 0.02 * min(lobe.alphas.x, lobe.alphas.y) : 1e-3);
  bool is_dark = arrival.falloff * arrival.cone == 0.0;
  vec3 sum = form_factor(panel, lobe, !is_point && !is_dark && !is_idle_helper());
  vec3 stretched_view = vec3(lobe.V.xy * lobe.alphas, lobe.V.z), axis = lobe.is_glossy ? normalize(stretched_view) : vec3(0.0, 0.0, 1.0);
  float share = dot(sum, axis);
  vec3 middle = normalize(sum * sign(share) + vec3(0.0, 0.0, 1e-15));
  vec3 L = lobe.is_glossy ? reflect(-lobe.V, normalize(vec3(middle.xy * lobe.alphas, middle.z))) : middle;
  L = normalize(vec3(L.xy, max(L.z, 1e-4)));
  float solid_angle = abs(share) / simple_lobe_density(lobe, L, stretched_view);
  // In the dark the outline was left unfinished. A point on the lamp itself has no directions to it, and gets no number.
  if (is_point || is_dark || isnan(solid_angle) || isinf(solid_angle)) return LampSample(arrival.L, panel.centre.z > 0.0 && !is_dark ? arrival.facing : 0.0);
  return LampSample(lobe.axes * L, solid_angle * arrival.distance * arrival.distance / panel.area);
}

SimpleLobe simple_lobe(Surface s, vec3 N, vec3 tangent, float side, bool is_glossy, vec2 alphas) {
  mat3 axes = mat3(tangent, cross(N, tangent), N);
  vec3 V = s.V * axes;
  axes[2] *= side;
  return SimpleLobe(axes, is_glossy, alphas, normalize(vec3(V.xy, max(V.z, 1e-3))));
}

// The GGX lobe that is as wide as this shading's highlight. Phong's exponent counts four times Blinn's.
vec2 highlight_alphas(Surface s) {
  if (SHADING != SHADING_PHONG && SHADING != SHADING_BLINN_PHONG) return s.alphas;
  return vec2(sqrt(2.0 / (s.shininess * (SHADING == SHADING_PHONG ? 4.0 : 1.0) + 2.0)));
}

#if SHADING == SHADING_PBR && OWN_SHADER == 0
Lobes pbr_base_lobes(Surface s, vec3 L);
#define BASE_LOBES pbr_base_lobes
const bool HAS_LAYERS = true;
#else
#define BASE_LOBES shade
const bool HAS_LAYERS = false;
#endif

// What shade(s, L) is for a point: to be multiplied by the light's strength and falloff. `cosine` is the same for the
// irradiance.
Lobes sized_lamp_lobes(Surface s, LightRow light, LightArrival arrival, out float cosine) {
  vec3 tangent = brdf_has(s, FEATURE_ANISOTROPY) ? s.anisotropy_tangent : normalize(any_tangent_of(s.N));
  LampSample matte = sample_lamp(light, arrival, simple_lobe(s, s.N, tangent, 1.0, false, vec2(1.0)));
  LampSample gloss = sample_lamp(light, arrival, simple_lobe(s, s.N, tangent, 1.0, true, highlight_alphas(s)));
  Lobes lobes = Lobes(BASE_LOBES(s, matte.L).diffuse * matte.weight, BASE_LOBES(s, gloss.L).specular * gloss.weight);
  cosine = max(dot(s.N, matte.L), 0.0) * matte.weight;
  if (HAS_LAYERS && brdf_has(s, FEATURE_SHEEN)) lobes.specular += brdf_sheen_lobe(s, matte.L) * matte.weight;
  if (HAS_LAYERS && brdf_has(s, FEATURE_CLEARCOAT)) {
    vec3 N = s.clearcoat_normal;
    LampSample coat = sample_lamp(light, arrival, simple_lobe(s, N, normalize(any_tangent_of(N)), 1.0, true, vec2(s.coat_alpha)));
    lobes.specular += brdf_coat_lobe(s, coat.L) * coat.weight;
  }
  if (OWN_SHADER == 1 || brdf_has(s, FEATURE_TRANSLUCENCY)) {
    LampSample behind = sample_lamp(light, arrival, simple_lobe(s, s.N, tangent, -1.0, false, vec2(1.0)));
    lobes.diffuse += BASE_LOBES(s, behind.L).diffuse * behind.weight;
  }
  if (brdf_has(s, FEATURE_TRANSMISSION) && brdf_has(s, FEATURE_THIN)) {
    LampSample through = sample_lamp(light, arrival, simple_lobe(s, s.N, tangent, -1.0, true, s.alphas));
    lobes.specular += BASE_LOBES(s, through.L).specular * through.weight;
  }
  return lobes;
}
