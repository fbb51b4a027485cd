#include "raster/blocks.h"

#include "formulas/albedo_tables.h"

#define CONSTANT(name) {#name, name},
#define FEATURE_CONSTANT(name) CONSTANT(FEATURE_##name)
#define MAP_CONSTANT(role, ...) CONSTANT(MAP_##role)
#define ALBEDO_CONSTANT(name) CONSTANT(ALBEDO_##name)

// clang-format off
static const struct {
  const char *name;
  int value;
} constants[] = {
    CONSTANT(LIMIT_LIGHTS) CONSTANT(LIMIT_SHADOW_LIGHTS) CONSTANT(MOST_SHADOW_SOURCES) CONSTANT(MOST_SHADOW_MAPS)
    CONSTANT(ENVIRONMENT_ROUGHNESSES) CONSTANT(TILE_STRIDE)
    CONSTANT(ATTRIBUTE_POSITION) CONSTANT(ATTRIBUTE_NORMAL) CONSTANT(ATTRIBUTE_UV) CONSTANT(ATTRIBUTE_SECOND_UV)
    CONSTANT(ATTRIBUTE_COLOR) CONSTANT(ATTRIBUTE_TANGENT) CONSTANT(ATTRIBUTE_CENTRE) CONSTANT(ATTRIBUTE_INSTANCE)
    CONSTANT(SHADING_UNLIT) CONSTANT(SHADING_LAMBERT) CONSTANT(SHADING_PHONG) CONSTANT(SHADING_BLINN_PHONG)
    CONSTANT(SHADING_COOK_TORRANCE) CONSTANT(SHADING_PBR) CONSTANT(INTERPOLATION_VERTEX) CONSTANT(INTERPOLATION_FLAT)
    CONSTANT(EDGE_LINEAR) CONSTANT(EDGE_SQUARED)
    CONSTANT(LIGHT_SHAPE_POINT) CONSTANT(LIGHT_SHAPE_BALL) CONSTANT(LIGHT_SHAPE_RECTANGLE)
    MATERIAL_FEATURES(FEATURE_CONSTANT) MATERIAL_MAP_ROWS(MAP_CONSTANT) CONSTANT(MAP_ROLE_COUNT)
    ALBEDO_TABLES(ALBEDO_CONSTANT) CONSTANT(ALBEDO_CELLS) DETAILS(CONSTANT) PROBE_QUANTITIES(CONSTANT)
};

#define GLSL_MEMBER(type, name) #type " " #name "; "
#define MATERIAL_GLSL_MEMBER(constant, type, name, ...) GLSL_MEMBER(type, name)
#define COPY_MEMBER(constant, type, name, ...) "to." #name " = from." #name "; "
#define MULTIPLY_FACTOR(role, field, channel, ...) \
  "if (has_map(texels, MAP_" #role ")) s." #field " *= " #channel "_of(texels.of[MAP_" #role "]); "
#define GLSL_STRUCT(name, LIST) "struct " #name " { " LIST(GLSL_MEMBER) "};\n"
#define GLSL_BLOCK(name, LIST, instance) "layout(std140) uniform " #name " { " LIST(GLSL_MEMBER) "} " #instance ";\n"

static const char *const declarations[] = {
    "#define MATERIAL_MEMBERS " MATERIAL_VALUES(MATERIAL_GLSL_MEMBER) "\n",
    "#define COPY_MATERIAL_MEMBERS(to, from) " MATERIAL_VALUES(COPY_MEMBER) "\n",
    "#define MULTIPLY_BY_FACTOR_MAPS " FACTOR_MAPS(MULTIPLY_FACTOR) "\n",
    GLSL_STRUCT(LightRow, LIGHT_ROW),
    GLSL_STRUCT(ShadowSourceRow, SHADOW_SOURCE_ROW),
    GLSL_STRUCT(ShadowMapRow, SHADOW_MAP_ROW),
    GLSL_BLOCK(FrameBlock, FRAME_BLOCK, this_frame),
    GLSL_BLOCK(LightingBlock, LIGHTING_BLOCK, this_lighting),
    GLSL_BLOCK(EnvironmentBlock, ENVIRONMENT_BLOCK, this_environment),
};
// clang-format on

static const char *const block_names[] = {[BLOCK_FRAME] = "FrameBlock",
                                          [BLOCK_MATERIALS] = "MaterialBlock",
                                          [BLOCK_LIGHTS] = "LightBlock",
                                          [BLOCK_LIGHTING] = "LightingBlock",
                                          [BLOCK_ENVIRONMENT] = "EnvironmentBlock",
                                          [BLOCK_SHADOW_SOURCES] = "ShadowSourceBlock",
                                          [BLOCK_SHADOW_MAPS] = "ShadowMapBlock",
                                          NULL};

// For lights that are read from a buffer texture, where a row is an array of vectors.
static void define_light_unpacking(GString *text) {
#define LIGHT_MEMBER(type, name) \
  {offsetof(LightRow, name) / sizeof(float), sizeof(((LightRow *)0)->name) / sizeof(float)},
  static const struct { size_t first, count; } members[] = {LIGHT_ROW(LIGHT_MEMBER)};
  g_string_append(text, "#define LIGHT_FROM_VECTORS(v) LightRow(");
  for (size_t i = 0; i < G_N_ELEMENTS(members); i++)
    g_string_append_printf(text, "%sv[%zu].%.*s", i ? ", " : "", members[i].first / 4, (int)members[i].count,
                           &"xyzw"[members[i].first % 4]);
  g_string_append(text, ")\n");
}

Programs *programs_for_blocks(int block_bytes) {
  g_autoptr(GString) preamble = g_string_new("");
  for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
    define_number(preamble, constants[i].name, constants[i].value);
  define_number(preamble, "MAX_LIGHTS", block_bytes / (int)sizeof(LightRow));
  define_number(preamble, "MATERIALS_PER_PAGE", block_bytes / (int)sizeof(MaterialRow));
  define_number(preamble, "LIGHT_VECTORS", sizeof(LightRow) / sizeof(float[4]));
  define_number(preamble, "ATTRIBUTE_LABELS", ATTRIBUTE_INSTANCE + 3);
  define_number(preamble, "ATTRIBUTE_EXTRAS", ATTRIBUTE_INSTANCE + 4);
  for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++) g_string_append(preamble, declarations[i]);
  define_light_unpacking(preamble);
  return programs_new(preamble->str, block_names);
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
