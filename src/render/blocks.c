#include "render/blocks.h"

#include "formulas/albedo_tables.h"
#include "scene/light.h"

#define SHARED(constant) \
  { #constant, constant }

static const Binding constants[] = {
    SHARED(LIMIT_LIGHTS),        SHARED(LIMIT_SHADOW_LIGHTS),
    SHARED(MOST_SHADOW_LEVELS),  SHARED(ENVIRONMENT_ROUGHNESSES),
    SHARED(SPLIT_SUM_CELLS),     SHARED(ATTRIBUTE_POSITION),
    SHARED(ATTRIBUTE_NORMAL),    SHARED(ATTRIBUTE_UV),
    SHARED(ATTRIBUTE_SECOND_UV), SHARED(ATTRIBUTE_COLOR),
    SHARED(ATTRIBUTE_TANGENT),   SHARED(ATTRIBUTE_CENTRE),
    SHARED(ATTRIBUTE_MODEL),     SHARED(ATTRIBUTE_LABELS),
    SHARED(MAP_DIFFUSE),         SHARED(MAP_EMISSION),
    SHARED(MAP_SPECULAR),        SHARED(MAP_NORMAL),
    SHARED(MAP_HEIGHT),          SHARED(MAP_OCCLUSION),
    SHARED(MAP_ROUGHNESS),       SHARED(MAP_METALLIC),
    SHARED(MAP_ROLE_COUNT),      SHARED(SHADING_UNLIT),
    SHARED(SHADING_LAMBERT),     SHARED(SHADING_PHONG),
    SHARED(SHADING_BLINN_PHONG), SHARED(SHADING_COOK_TORRANCE),
    SHARED(SHADING_PBR),         SHARED(INTERPOLATION_VERTEX),
    SHARED(INTERPOLATION_FLAT),  SHARED(EDGE_LINEAR),
    SHARED(EDGE_SQUARED),        SHARED(DETAIL_TALLIES),
    SHARED(DETAIL_ARRIVAL),      SHARED(DETAIL_FRESNEL),
    SHARED(PROBE_AMBIENT),       SHARED(PROBE_DIFFUSE),
    SHARED(PROBE_SPECULAR),      SHARED(PROBE_EMISSION),
    SHARED(PROBE_NORMAL),        SHARED(PROBE_OFFSET),
    SHARED(PROBE_TEXEL),
};

static const Binding samplers[] = {
    {"diffuse_map_image", MAP_DIFFUSE},     {"emission_map_image", MAP_EMISSION},
    {"specular_map_image", MAP_SPECULAR},   {"normal_map_image", MAP_NORMAL},
    {"height_map_image", MAP_HEIGHT},       {"occlusion_map_image", MAP_OCCLUSION},
    {"roughness_map_image", MAP_ROUGHNESS}, {"metallic_map_image", MAP_METALLIC},
    {"split_sum_table", UNIT_SPLIT_SUM},    {"environment_atlas", UNIT_ENVIRONMENT},
    {"shadow_maps", UNIT_SHADOW_MAPS},      {"shadow_depths", UNIT_SHADOW_DEPTHS},
    {"cluster_lists", UNIT_CLUSTERS},       {"light_overflow", UNIT_LIGHTS},
    {"backdrop_image", UNIT_SOURCE},        {"display_source", UNIT_SOURCE},
    {"direction_pairs", UNIT_PAIRS},        {0},
};

static const Binding blocks[] = {
    {"FrameBlock", BLOCK_FRAME},
    {"MaterialBlock", BLOCK_MATERIALS},
    {"LightBlock", BLOCK_LIGHTS},
    {"ShadowBlock", BLOCK_SHADOWS},
    {0},
};

Programs *programs_for_blocks(int block_bytes) {
  g_autoptr(GString) preamble = g_string_new("");
  for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
    define_number(preamble, constants[i].name, constants[i].index);
#define F(name) define_number(preamble, "FEATURE_" #name, FEATURE_##name);
  MATERIAL_FEATURES(F)
#define T(name) define_number(preamble, "ALBEDO_" #name, ALBEDO_##name);
  ALBEDO_TABLES(T)
#define M(c, type, name, ...) #type " " #name "; "
  define_name(preamble, "MATERIAL_MEMBERS", "", MATERIAL_VALUES(M));
  define_number(preamble, "ALBEDO_CELLS", ALBEDO_CELLS);
  define_number(preamble, "MAX_LIGHTS", block_bytes / (int)sizeof(LightRow));
  define_number(preamble, "MATERIALS_PER_PAGE", block_bytes / (int)sizeof(MaterialRow));
  define_number(preamble, "LIGHT_VECTORS", sizeof(LightRow) / sizeof(float[4]));
  return programs_new(preamble->str, samplers, blocks);
}

void define_name(GString *defines, const char *name, const char *prefix, const char *value) {
  const char *parts[] = {"#define ", name, " ", prefix, value, "\n"};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) g_string_append(defines, parts[i]);
}

void define_flag(GString *defines, const char *name, bool value) {
  define_name(defines, name, "", value ? "true" : "false");
}

void define_number(GString *defines, const char *name, int value) {
  char digits[16];
  g_snprintf(digits, sizeof digits, "%d", value);
  define_name(defines, name, "", digits);
}
