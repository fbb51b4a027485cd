// Lamps with a size, under any shading. A lobe's integral over the lamp is split in two: that of a simple lobe of like
// shape, which has a closed form, times the ratio of the real lobe to the simple one in the lamp's middle direction.
#include "brdf/microfacet.glsl"
#include "light/ambient.glsl"
#include "light/arrival.glsl"
#include "light/helper_pixels.glsl"
#include "light/outline.glsl"

// The one direction that stands for the lamp, and what to multiply the lobe there by.
struct LampSample {
  vec3 L;
  float weight;
};

bool is_ball_lamp(LightRow light) {
  return LIGHTS_BALLS && (!(LIGHTS_RECTANGLES || LIGHTS_DISCS) || int(light.shape) == LIGHT_SHAPE_BALL);
}
bool has_round_outline(LightRow light) {
  return !LIGHTS_RECTANGLES || ((LIGHTS_BALLS || LIGHTS_DISCS) && int(light.shape) != LIGHT_SHAPE_RECTANGLE);
}

// In the world. A ball's depends on the point that sees it.
Panel panel_of(LightRow light, LightArrival arrival) {
  vec3 right = light.right, facing = light.direction;
  vec2 half_size = light.half_size;
  if (is_ball_lamp(light)) {
    right = normalize(any_tangent_of(arrival.L));
    facing = -arrival.L;
    half_size *= inversesqrt(max(1.0 - half_size.x * half_size.x / (arrival.distance * arrival.distance), 1e-4));
  }
  return Panel(arrival.L * arrival.distance, right * half_size.x, cross(right, facing) * half_size.y,
               has_round_outline(light));
}

// The weights of these two are solid angles.
LampSample matte_sample(vec3 form_factor) {
  vec3 L = normalize(form_factor * sign(form_factor.z) + vec3(0.0, 0.0, 1e-15));
  return LampSample(L, PI * length(form_factor));
}

LampSample glossy_sample(vec3 form_factor, GlossyLobe lobe) {
  vec3 stretch = vec3(lobe.alphas, 1.0);
  float share = dot(form_factor, lobe.V * stretch);
  vec3 L = reflect(-lobe.V, normalize((form_factor * sign(share) + vec3(0.0, 0.0, 1e-15)) * stretch));
  L = normalize(vec3(L.xy, max(L.z, 1e-4)));
  vec3 H = normalize(L + lobe.V) / stretch;
  float spread = dot(H, H);
  return LampSample(L, abs(share) * 4.0 * PI * lobe.alphas.x * lobe.alphas.y * spread * spread);
}

// The longer an edge is among the half vectors, the more it bends, and the narrower the lobe, the more that shows.
// These bounds keep the error near 1%. `span` is the lamp's radius there.
int outline_stride(Panel panel, vec2 peak, float span, float alpha) {
  if (panel.is_round) return span < 0.1 && span < 0.4 * alpha ? 2 : 1;
  if (SHADING == SHADING_LAMBERT && OWN_SHADE == 0) return 4;
  if (nearness_of(peak) == 0.0) return span < 0.05 ? 4 : span < 0.15 ? 2 : 1;
  return span < 0.04 && span < 0.5 * alpha ? 4 : span < 0.11 && span * span < 0.1 * alpha ? 2 : 1;
}

// Whether the lamp's centre tells as much as its outline would, to about a thousandth. A ball that is wholly above the
// horizon gives the cosine just what a point does.
bool is_like_a_point(LightRow light, float breadth, float span, float alpha, float elevation) {
  float excess = max(span / (0.04 * alpha), is_ball_lamp(light) ? 0.0 : breadth / 0.02);
  return excess < 0.01 || (excess < 1.0 && breadth < 0.7 * abs(elevation));
}

struct SideSamples {
  LampSample matte, gloss;
};

// Each weight is a factor on the light that arrives from the lamp's centre. `axes` are the lobes' own, and light behind
// the surface is mirrored to its front by a third axis of -N.
SideSamples sample_side(LightRow light, LightArrival arrival, mat3 axes, GlossyLobe lobe, bool is_wanted) {
  Panel panel = panel_of(light, arrival);
  panel = Panel(panel.centre * axes, panel.across * axes, panel.up * axes, panel.is_round);
  float breadth = max(light.half_size.x, light.half_size.y) / arrival.distance;
  vec3 L = panel.centre / arrival.distance;
  float span = breadth / max(length(L + lobe.V), 1e-3), alpha = min(lobe.alphas.x, lobe.alphas.y);
  bool is_point = is_like_a_point(light, breadth, span, alpha, L.z);
  vec2 peak = place_on_panel(panel, vec3(-lobe.V.xy, lobe.V.z));
  FormFactors factors =
      form_factors(panel, lobe, peak, outline_stride(panel, peak, span, alpha), is_wanted && !is_point);
  LampSample matte = matte_sample(factors.matte), gloss = glossy_sample(factors.gloss, lobe);
  vec2 rise = abs(vec2(panel.across.z, panel.up.z));
  bool is_up = panel.centre.z + (is_point ? 0.0 : panel.is_round ? length(rise) : rise.x + rise.y) > 0.0;
  // A point on the lamp itself has no directions to it, and gets no number.
  LampSample centre = LampSample(arrival.L, is_up ? arrival.facing : 0.0);
  // Where a small one lies on the horizon of an outline, rounding leaves nothing of its direction.
  bool is_astray = length(gloss.L - L) > 4.0 * breadth + 0.01;
  if (is_point || is_astray || !is_up || !(matte.weight + gloss.weight < 1e30)) return SideSamples(centre, centre);
  float scale =
      arrival.distance * arrival.distance / ((panel.is_round ? PI : 4.0) * light.half_size.x * light.half_size.y);
  return SideSamples(LampSample(axes * matte.L, matte.weight * scale),
                     LampSample(axes * gloss.L, gloss.weight * scale));
}

#if SHADING == SHADING_PBR && OWN_SHADE == 0
Lobes pbr_base_lobes(Surface s, vec3 L);
#define BASE_LOBES pbr_base_lobes
const bool HAS_COATINGS = true;
#else
#define BASE_LOBES shade
const bool HAS_COATINGS = false;
#endif

const bool IS_PHONG = SHADING == SHADING_PHONG && OWN_SHADE == 0;
const bool HAS_COAT = HAS_COATINGS && (FEATURES & FEATURE_CLEARCOAT) != 0;
const bool HAS_BEHIND = OWN_SHADE == 1 || (FEATURES & FEATURE_TRANSLUCENCY) != 0;
const bool HAS_THROUGH = (FEATURES & (FEATURE_TRANSMISSION | FEATURE_THIN)) == (FEATURE_TRANSMISSION | FEATURE_THIN);

struct LampSamples {
  SideSamples front, coat, behind;
};

// One loop takes these in turn, since a program's size decides how long it takes to compile.
LampSamples sample_lamp(Surface s, LightRow light, LightArrival arrival) {
  const int COAT = int(HAS_COAT), BEHIND = COAT + int(HAS_BEHIND || HAS_THROUGH);
  bool is_wanted = int(light.shape) != LIGHT_SHAPE_POINT && arrival.falloff * arrival.cone > 0.0 && !is_idle_helper();
  LampSample centre = LampSample(arrival.L, arrival.facing), none = LampSample(arrival.L, 0.0);
  LampSamples samples = LampSamples(SideSamples(centre, centre), SideSamples(centre, centre), SideSamples(none, none));
  int side = 0;
  do {
    bool is_coat = HAS_COAT && side == COAT;
    vec3 N = is_coat ? s.clearcoat_normal : s.N;
    vec3 tangent = brdf_has(s, FEATURE_ANISOTROPY) && !is_coat ? s.anisotropy_tangent : normalize(any_tangent_of(N));
    if (OWN_SHADE == 1) tangent = highlight_axes(s, N)[0];
    if (IS_PHONG) tangent = normalize(s.V - N * dot(N, s.V) + 1e-4 * tangent);
    mat3 axes = mat3(tangent, cross(N, tangent), side > COAT ? -N : N);
    vec3 V = normalize(vec3(dot(s.V, axes[0]), dot(s.V, axes[1]), max(dot(s.V, N), 1e-3)));
    vec2 alphas = is_coat ? vec2(s.coat_alpha) : highlight_alphas(s);
    if (IS_PHONG) alphas.y = min(alphas.y / V.z, 1.0);  // it stays round, where a slant would narrow the simple lobe
    SideSamples own = sample_side(light, arrival, axes, GlossyLobe(V, alphas), is_wanted);
    if (is_wanted && side == 0) samples.front = own;
    if (is_wanted && side == COAT) samples.coat = own;
    if (is_wanted && side == BEHIND) samples.behind = own;
  } while (BEHIND > 0 && ++side <= BEHIND && is_wanted);
  return samples;
}

// What shade(s, L) is for a point: to be multiplied by the light's strength and falloff. `cosine` is the same for the
// irradiance.
Lobes sized_lamp_lobes(Surface s, LightRow light, LightArrival arrival, out float cosine) {
  LampSamples at = sample_lamp(s, light, arrival);
  LampSample matte = at.front.matte, gloss = at.front.gloss;
  Lobes lobes = Lobes(BASE_LOBES(s, matte.L).diffuse * matte.weight, BASE_LOBES(s, gloss.L).specular * gloss.weight);
  cosine = max(dot(s.N, matte.L), 0.0) * matte.weight;
  if (HAS_COATINGS && brdf_has(s, FEATURE_SHEEN)) lobes.specular += brdf_sheen_lobe(s, matte.L) * matte.weight;
  if (HAS_COAT) lobes.specular += brdf_coat_lobe(s, at.coat.gloss.L) * at.coat.gloss.weight;
  if (HAS_BEHIND) lobes.diffuse += BASE_LOBES(s, at.behind.matte.L).diffuse * at.behind.matte.weight;
  if (HAS_THROUGH) lobes.specular += BASE_LOBES(s, at.behind.gloss.L).specular * at.behind.gloss.weight;
  return lobes;
}
