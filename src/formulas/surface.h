// The shaders' formulas for a surface and a lamp, on the CPU. Surface, Lobes and Texels are the shaders' own
// structs.
#pragma once

#include "formulas/lanes.h"

#ifdef __cplusplus
extern "C" {
#endif

#include <stdbool.h>

#include "base/limits.h"
#include "scene/material_table.h"
#include "stage/light_row.h"

#define SURFACE_MEMBER(constant, glsl_type, name, ...) glsl_type name;
#define MATERIAL_MEMBERS MATERIAL_VALUES(SURFACE_MEMBER)
// Set only under a shader. `kept` holds the globals that its `surface` leaves for its `shade`.
#define TRACER_MEMBERS              \
  const struct OwnProgram *own;     \
  const struct OwnLobes *own_lobes; \
  uint32_t is_front, is_discarded, kept[LIMIT_SHADER_KEPT];
#include "material/texels.glsl"
#include "surface.glsl"

typedef struct Surface Surface;
typedef struct Lobes Lobes;
typedef struct Texels Texels;

// Of shaders/material/apply_maps.glsl.
void formula_apply_maps(Surface *s, const Texels *texels, Lanes vertex_color, bool specular_follows);
float formula_mapped_alpha(const Texels *texels, Lanes vertex_color);
Lanes formula_mapped_normal(const Surface *s, Lanes texel, bool lacks_z, float strength, Lanes turn, float side);
Lanes formula_mapped_anisotropy_direction(Lanes texel, Lanes turn);

// The physical shadings need this before formula_shade.
void formula_prepare_microfacets(Surface *s);
// The `shade` of s->shading.
void formula_shade(const Surface *s, Lanes L, Lobes *lobes);
float formula_highlight_albedo(const Surface *s);
float formula_highlight_alpha(int shading, float shininess);
float formula_highlight_albedo_seen(const Surface *s);
// Of a physical highlight, once the microfacets are prepared.
typedef struct HighlightFactors {
  Lanes f;
  float d, vis;
} HighlightFactors;
HighlightFactors formula_highlight_factors(const Surface *s, Lanes L);
// Likewise; see shaders/brdf/microfacet.glsl.
Lanes formula_cook_torrance_albedo(const Surface *s);
// s->coat_fresnel, without the rest of the preparation.
float formula_coat_fresnel(const Surface *s);
float formula_albedo_table(int table, float n_dot_v, float roughness);
// The pbr lobe's BRDF over its reflectance head-on, to which it adds `grazing_gain` times as much at a slant.
float formula_ggx_brdf(Lanes N, Lanes V, Lanes L, float alpha, float grazing_gain);
// Sheen's BRDF times the cosine, over its albedo.
float formula_sheen_response(Lanes N, Lanes V, Lanes L, float roughness);
// What a white sheen reflects of a white surround; integrated on each call.
float formula_sheen_albedo(float n_dot_v, float roughness);

// Of shaders/light/reach.glsl.
float formula_light_falloff(const LightRow *light, float distance_squared);
float formula_light_cone(const LightRow *light, float cosine);
Lanes formula_light_pattern_place(const LightRow *light, Lanes direction);

#ifdef __cplusplus
}
#endif
