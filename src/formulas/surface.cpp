#include "formulas/surface.h"

#include <glib.h>

extern "C" {
#include "formulas/albedo_tables.h"
#include "scene/light.h"
}

namespace {

GLSL_FUNCTIONS
#define Lobes(...) (Lobes{__VA_ARGS__})
#define MicrofacetFactors(...) (MicrofacetFactors{__VA_ARGS__})
#define MULTIPLY_BY_MAP(role, field, channel, ...) \
  if (has_map(texels, MAP_##role)) s.field *= channel##_of(texels.of[MAP_##role]);
#define MULTIPLY_BY_FACTOR_MAPS FACTOR_MAPS(MULTIPLY_BY_MAP)

// Each shading defines `shade`, so what they share is included first.
#include "brdf/half_vector.glsl"
#include "brdf/highlight_albedo.glsl"
#include "material/apply_maps.glsl"
#include "shading/classic.glsl"
#include "shading/coatings.glsl"
namespace lambert {
#include "shading/lambert.glsl"
}
namespace phong {
#include "shading/phong.glsl"
}
namespace blinn_phong {
#include "shading/blinn_phong.glsl"
}
namespace cook_torrance {
#include "shading/cook_torrance.glsl"
}
namespace pbr {
#include "shading/pbr.glsl"
}

float read_albedo_table(int table, float n_dot_v, float roughness) {
  float column = sqrt(min(n_dot_v, 1)) * ALBEDO_CELLS, row = clamp(roughness, 0, 1) * ALBEDO_CELLS;
  int x = MIN((int)column, ALBEDO_CELLS - 1), y = MIN((int)row, ALBEDO_CELLS - 1);
  const float *upper = albedo_table((AlbedoTable)table) + y * (ALBEDO_CELLS + 1) + x,
              *lower = upper + ALBEDO_CELLS + 1;
  return mix(mix(upper[0], upper[1], column - x), mix(lower[0], lower[1], column - x), row - y);
}

// A lamp's row with GLSL's types. Only the members that a formula reads are converted, once it is inlined.
namespace lamp {

#define GLSL_MEMBER(type, name) type name;
struct LightRow {
  LIGHT_ROW(GLSL_MEMBER)
};

float widened(float value) { return value; }
vec2 widened(const float (&value)[2]) { return {value[0], value[1]}; }
vec3 widened(const float (&value)[3]) { return {value[0], value[1], value[2]}; }
#define WIDENED_MEMBER(type, name) widened(row->name),
[[gnu::always_inline]] inline LightRow widened(const ::LightRow *row) { return {LIGHT_ROW(WIDENED_MEMBER)}; }

#define LIGHTS_ATTENUATE true
#define LIGHTS_RANGED (light.inverse_range_squared != 0)
#define LIGHTS_GLTF_RANGED true
#define LIGHTS_ABSORB (light.absorption != 0)
#include "light/reach.glsl"

}  // namespace lamp
}  // namespace

void formula_apply_maps(Surface *s, const Texels *texels, Lanes vertex_color, bool specular_follows) {
  *s = with_maps(*s, *texels, vertex_color, specular_follows);
}

float formula_mapped_alpha(const Texels *texels, Lanes vertex_color) { return mapped_alpha(*texels, vertex_color); }

Lanes formula_mapped_normal(const Surface *s, Lanes texel, bool lacks_z, float strength, Lanes turn, float side) {
  return mapped_normal(*s, texel, lacks_z, strength, turn, side).lanes;
}

Lanes formula_mapped_anisotropy_direction(Lanes texel, Lanes turn) {
  return mapped_anisotropy_direction(texel, turn).lanes;
}

void formula_prepare_microfacets(Surface *s) { prepare_microfacets(*s); }

void formula_shade(const Surface *s, Lanes L, Lobes *lobes) {
  switch (s->shading) {
    case SHADING_LAMBERT: *lobes = lambert::shade(*s, L); break;
    case SHADING_PHONG: *lobes = phong::shade(*s, L); break;
    case SHADING_BLINN_PHONG: *lobes = blinn_phong::shade(*s, L); break;
    case SHADING_COOK_TORRANCE: *lobes = cook_torrance::shade(*s, L); break;
    case SHADING_PBR: *lobes = pbr::shade(*s, L); break;
    default: *lobes = Lobes(vec3(0), vec3(0));
  }
}

float formula_highlight_albedo(const Surface *s) { return brdf_highlight_albedo(*s); }

float formula_highlight_alpha(int shading, float shininess) { return brdf_highlight_alpha(shading, shininess); }

float formula_highlight_albedo_seen(const Surface *s) { return brdf_highlight_albedo_seen(*s); }

HighlightFactors formula_highlight_factors(const Surface *s, Lanes L) {
  MicrofacetFactors factors = microfacet_factors(*s, L);
  return {factors.F.lanes, factors.D, factors.Vis};
}

Lanes formula_cook_torrance_albedo(const Surface *s) { return brdf_cook_torrance_albedo(*s).lanes; }

float formula_albedo_table(int table, float n_dot_v, float roughness) {
  return read_albedo_table(table, n_dot_v, roughness);
}

float formula_coat_fresnel(const Surface *s) { return brdf_coat_fresnel(*s); }

[[gnu::flatten]] float formula_ggx_brdf(Lanes N, Lanes V, Lanes L, float alpha, float grazing_gain) {
  vec3 H = brdf_half_vector(L, V);
  return brdf_d_ggx(N, H, alpha) *
         brdf_vis_smith(max(dot(vec3(N), vec3(L)), 0.0F), max(dot(vec3(N), vec3(V)), 0.0F), alpha) *
         (1 + grazing_gain * brdf_grazing_weight(dot(vec3(V), H)));
}

float formula_sheen_response(Lanes N, Lanes V, Lanes L, float roughness) {
  float alpha = brdf_sheen_alpha(roughness), n_dot_v = clamp(dot(vec3(N), vec3(V)), 0.02F, 1);
  return brdf_d_charlie(dot(vec3(N), brdf_half_vector(L, V)), alpha) *
         brdf_vis_charlie(clamp(dot(vec3(N), vec3(L)), 0, 1), n_dot_v, alpha) /
         read_albedo_table(ALBEDO_SHEEN, n_dot_v, roughness);
}

// The midpoint rule over half the hemisphere, with the rings crowded at the horizon, where the lobe is.
float formula_sheen_albedo(float n_dot_v, float roughness) {
  enum { RINGS = 24, STEPS = 12 };
  float alpha = brdf_sheen_alpha(roughness), sine_v = sqrtf(1 - n_dot_v * n_dot_v), sum = 0, turns[STEPS];
  for (int step = 0; step < STEPS; step++) turns[step] = cosf(PI * (step + 0.5F) / STEPS);
  for (int ring = 0; ring < RINGS; ring++) {
    float root = (ring + 0.5F) / RINGS, n_dot_l = root * root, sine_l = sqrtf(1 - n_dot_l * n_dot_l), facets = 0;
    for (float turn : turns)
      facets +=
          brdf_d_charlie((n_dot_l + n_dot_v) / sqrtf(2 + 2 * (n_dot_l * n_dot_v + sine_l * sine_v * turn)), alpha);
    sum += facets * brdf_vis_charlie(n_dot_l, n_dot_v, alpha) * 2 * root;
  }
  return sum * 2 * PI / (RINGS * STEPS);
}

[[gnu::flatten]] float formula_light_falloff(const LightRow *light, float distance_squared) {
  return lamp::light_falloff(lamp::widened(light), distance_squared, inversesqrt(distance_squared));
}

[[gnu::flatten]] float formula_light_cone(const LightRow *light, float cosine) {
  return lamp::light_cone(lamp::widened(light), cosine);
}

[[gnu::flatten]] Lanes formula_light_pattern_place(const LightRow *light, Lanes direction) {
  return lamp::light_pattern_place(lamp::widened(light), direction).lanes;
}
