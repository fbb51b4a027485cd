// A material with every rule applied: the settings' overrides, what follows from unset fields, and its maps'
// transforms.
#pragma once

#include "scene/marks.h"
#include "scene/material.h"
#include "stage/shader.h"
#include "stage/shared_struct.h"

#define MATERIAL_ROW_MEMBER(constant, glsl_type, name, ...) STD140_MEMBER(glsl_type, name)
typedef struct MaterialRow {
  MATERIAL_VALUES(MATERIAL_ROW_MEMBER)
} MaterialRow;

typedef struct StageMap {
  Image *image;  // get its pixels with image_resolve
  bool is_color;
  int decodes;         // how often its codes pass through the sRGB curve: 1 for colours, unless a fault is set
  bool premultiplies;  // filter it with its colours times alpha, so that texels which are not there weigh nothing
  bool grey_as_alpha;  // its role reads alpha, and it has none
  bool bottom_row_first;  // for an own shader, which reads it at the UVs as they are
  Wrap wrap[2];
  Filter filter;
  MinFilter min_filter;
  float max_anisotropy;
  bool compress;
  int uv_set;
  float uv_rows[2][3];       // its own transform of (u, v, 1), after the material's uv_scale and uv_offset
  float tangent_turn[2][2];  // by rows: from a texel's direction to one along the mesh's tangent and bitangent
  bool is_transformed;       // whether any of the last three is not plain
} StageMap;

typedef struct StageMaterial {
  MaterialRow row;  // under a shader, that of the built-in material which is most like it; see material_given_row
  const StageMap *maps[MAP_ROLE_COUNT];
  unsigned map_roles;  // a bit for each map that is there
  Shading shading;
  Interpolation interpolation;
  AlphaMode alpha;
  unsigned features;  // bits of Feature; 0 unless the shading is pbr or an own shader
  bool double_sided;
  bool specular_follows;  // `specular` was never set, so it is mix(0.5, base_color, metallic) at each texel
  bool blends;            // its opacity or its alpha lets what is behind show
  bool has_cutouts;       // its maps' alpha masks; vertex colours' alpha does too wherever `alpha` is ALPHA_MASK
  bool is_traced_glass;   // under `indirect`, rays find what shows through it, so it is drawn as if opaque
  bool has_traced_subsurface;  // likewise, rays walk under its surface
  bool has_traced_sheen;       // its sheen has rays of its own, in the place of a coat's
  bool reflects;               // its highlight shows the environment too; a classic one's only under `indirect`
  bool needs_tangents;
  const Shader *shader;
  const MaterialRow *given_row;  // these three are set only with a shader
  ShaderValues values;
  OwnLobes own_lobes;
  const char *name, *file;  // with `line`, for messages; either may be NULL
  int line;
  FieldKeys keys;
} StageMaterial;

// The fields as the user gave them, which is what a Surface starts from.
static inline const MaterialRow *material_given_row(const StageMaterial *material) {
  return material->given_row ? material->given_row : &material->row;
}

// Whether the rasteriser has to draw what lies behind it too.
static inline bool material_is_layered(const StageMaterial *material) {
  return material->blends || (material->features & FEATURE_TRANSMISSION && !material->is_traced_glass);
}

// Paths keep track of being in it: solid glass, or a translucent body that absorbs.
static inline bool material_is_volume(const StageMaterial *material) {
  const unsigned absorbing_body = FEATURE_TRANSLUCENCY | FEATURE_ABSORPTION;
  return !(material->features & FEATURE_THIN) &&
         (material->features & FEATURE_TRANSMISSION || (material->features & absorbing_body) == absorbing_body);
}

static inline bool material_passes_matte_light(const StageMaterial *material) {
  return material->features & FEATURE_TRANSLUCENCY || material->own_lobes.behind > 0;
}

static inline bool material_tilts_normal(const StageMaterial *material) {
  return material->maps[MAP_NORMAL] || (material->shader && material->shader->sets_normal);
}

static inline bool material_is_metallic(const StageMaterial *material) { return material->row.metallic > 0.25F; }

// So its reflections deserve more rays.
static inline bool material_is_mostly_gloss(const StageMaterial *material) {
  bool is_classic = material->shading < SHADING_COOK_TORRANCE && !shader_has_shade(material->shader);
  return (material_is_metallic(material) && !is_classic) || material->features & FEATURE_TRANSMISSION;
}

// Next to none of its light is matte, or as widely spread.
static inline bool material_is_mirror_like(const StageMaterial *material) {
  const unsigned varying = 1U << MAP_METALLIC | 1U << MAP_ROUGHNESS;
  return material->shading >= SHADING_COOK_TORRANCE && !shader_has_shade(material->shader) &&
         !(material->map_roles & varying) && !shader_sets(material->shader, MATERIAL_METALLIC) &&
         !shader_sets(material->shader, MATERIAL_ROUGHNESS) && !(material->features & FEATURE_SHEEN) &&
         (material->row.metallic > 0.95F ||
          (material->features & FEATURE_TRANSMISSION && material->row.transmission > 0.95F &&
           !material->maps[MAP_TRANSMISSION] && !shader_sets(material->shader, MATERIAL_TRANSMISSION))) &&
         material->row.roughness < 0.55F;
}

static inline bool material_has_inside(const StageMaterial *material) {
  return material_is_volume(material) || material->features & FEATURE_SUBSURFACE;
}
