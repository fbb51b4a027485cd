#include "raster/blocks.h"

#include "formulas/albedo_tables.h"

#define CONSTANT(name) {#name, name},
#define MAP_CONSTANT(role, ...) CONSTANT(MAP_##role)

// clang-format off
static const struct {
  const char *name;
  int value;
} constants[] = {
    CONSTANT(LIMIT_LIGHTS) CONSTANT(MAX_SHADOW_MAPS) ESTIMATE_PLANES(CONSTANT) CONSTANT(ESTIMATE_PLANE_COUNT)
    CONSTANT(CELL_COUNT_BITS) CONSTANT(SHADOW_IS_EVEN) CONSTANT(SHADOW_BIAS)
    CONSTANT(ENVIRONMENT_ROUGHNESSES) CONSTANT(TILE_STRIDE)
    CONSTANT(MAX_PANORAMA_SUNS)
    CONSTANT(ATTRIBUTE_POSITION) CONSTANT(ATTRIBUTE_NORMAL) CONSTANT(ATTRIBUTE_UV) CONSTANT(ATTRIBUTE_SECOND_UV)
    CONSTANT(ATTRIBUTE_COLOR) CONSTANT(ATTRIBUTE_TANGENT) CONSTANT(ATTRIBUTE_CENTRE) CONSTANT(ATTRIBUTE_INSTANCE)
    CONSTANT(INTERPOLATION_VERTEX) CONSTANT(INTERPOLATION_FLAT)
    CONSTANT(EDGE_LINEAR) CONSTANT(EDGE_SQUARED)
    CONSTANT(LIGHT_SHAPE_POINT) CONSTANT(LIGHT_SHAPE_BALL) CONSTANT(LIGHT_SHAPE_RECTANGLE)
    MATERIAL_MAP_ROWS(MAP_CONSTANT) CONSTANT(MAP_ROLE_COUNT)
    CONSTANT(ALBEDO_CELLS) DETAILS(CONSTANT) PROBE_QUANTITIES(CONSTANT)
};

#define GLSL_MEMBER(type, name) #type " " #name "; "
#define COPY_MEMBER(constant, type, name, ...) "to." #name " = from." #name "; "
#define MULTIPLY_FACTOR(role, field, channel, ...) \
  "if (has_map(texels, MAP_" #role ")) s." #field " *= " #channel "_of(texels.of[MAP_" #role "]); "
#define GLSL_STRUCT(name, LIST) "struct " #name " { " LIST(GLSL_MEMBER) "};\n"
#define GLSL_BLOCK(name, LIST, instance) "layout(std140) uniform " #name " { " LIST(GLSL_MEMBER) "} " #instance ";\n"

static const char *const declarations[] = {
    "#define COPY_MATERIAL_MEMBERS(to, from) " MATERIAL_VALUES(COPY_MEMBER) "\n",
    "#define MULTIPLY_BY_FACTOR_MAPS " FACTOR_MAPS(MULTIPLY_FACTOR) "\n",
    GLSL_STRUCT(LightRow, LIGHT_ROW),
    GLSL_BLOCK(EstimateBlock, ESTIMATE_BLOCK, this_estimates),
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
                                          [BLOCK_ESTIMATES] = "EstimateBlock",
                                          [BLOCK_SHADOW_MAPS] = "ShadowMapBlock",
                                          NULL};

// Where a member lies in its row, counted in floats.
typedef struct Member {
  size_t first, count;
} Member;

// Each list below is expanded while Row names its struct.
#define ROW_MEMBER(type, name) {offsetof(Row, name) / sizeof(float), sizeof(((Row *)0)->name) / sizeof(float)},
#define MATERIAL_TABLE_MEMBER(constant, type, name, ...) ROW_MEMBER(type, name)

// A table is an array of plain vectors, since linking an array of structs takes Mesa a time that goes with the
// square of its members. So each row type NAME gets NAME_VECTORS, and NAME_FROM(array, first), which makes one of
// them.
static void define_unpacking(GString *text, const char *name, size_t size, const Member *members, size_t count) {
  g_string_append_printf(text, "#define %s_VECTORS %zu\n#define %s_FROM(v, i) %s(", name, size / sizeof(float[4]),
                         name, name);
  for (size_t i = 0; i < count; i++)
    g_string_append_printf(text, "%sv[i + %zu].%.*s", i ? ", " : "", members[i].first / 4, (int)members[i].count,
                           &"xyzw"[members[i].first % 4]);
  g_string_append(text, ")\n");
}

#define DEFINE_UNPACKING(text, Name, MEMBERS)                                   \
  do {                                                                          \
    typedef Name Row;                                                           \
    static const Member members[] = {MEMBERS};                                  \
    define_unpacking(text, #Name, sizeof(Row), members, G_N_ELEMENTS(members)); \
  } while (0)

// See shaders/light/helper_pixels.glsl. Other drivers gain nothing, and may have the flag only in a later GLSL.
static const char helper_flag[] = "#if defined(GL_ARB_ES3_1_compatibility) && !defined(VERTEX_STAGE)\n"
                                  "#extension GL_ARB_ES3_1_compatibility : enable\n"
                                  "#define HAS_HELPER_FLAG\n"
                                  "#endif\n";

Programs *programs_for_blocks(const GpuContext *context) {
  int block_bytes = context->limits.block_bytes;
  g_autoptr(GString) preamble = g_string_new(g_str_has_prefix(context->renderer, "llvmpipe") ? helper_flag : "");
  for (size_t i = 0; i < G_N_ELEMENTS(constants); i++)
    define_number(preamble, constants[i].name, constants[i].value);
  shader_add_declarations(preamble);
  define_number(preamble, "MAX_LIGHTS", block_bytes / (int)sizeof(LightRow));
  define_number(preamble, "MATERIALS_PER_PAGE", block_bytes / (int)sizeof(MaterialRow));
  define_number(preamble, "ATTRIBUTE_LABELS", ATTRIBUTE_INSTANCE + 3);
  define_number(preamble, "ATTRIBUTE_EXTRAS", ATTRIBUTE_INSTANCE + 4);
  for (size_t i = 0; i < G_N_ELEMENTS(declarations); i++) g_string_append(preamble, declarations[i]);
  DEFINE_UNPACKING(preamble, MaterialRow, MATERIAL_VALUES(MATERIAL_TABLE_MEMBER));
  DEFINE_UNPACKING(preamble, LightRow, LIGHT_ROW(ROW_MEMBER));
  DEFINE_UNPACKING(preamble, ShadowMapRow, SHADOW_MAP_ROW(ROW_MEMBER));
  return programs_new(context, preamble->str, block_names);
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
