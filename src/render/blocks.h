// What C and GLSL share: constants, which reach the shaders as defines, and the std140 layout of the blocks.
#pragma once

#include <stdint.h>

#include "base/limits.h"
#include "gpu/program.h"
#include "scene/material.h"
#include "scene/mesh.h"

enum { ENVIRONMENT_ROUGHNESSES = 9, SPLIT_SUM_CELLS = 32, MOST_SHADOW_LEVELS = 4 };
enum { ATTRIBUTE_MODEL = ATTRIBUTE_COUNT, ATTRIBUTE_LABELS = ATTRIBUTE_MODEL + 3 };

// What light_detail works out, and what probe_answer returns.
typedef enum Detail { DETAIL_TALLIES, DETAIL_ARRIVAL, DETAIL_FRESNEL, DETAIL_LOBE } Detail;
typedef enum ProbeQuantity {
  PROBE_AMBIENT,
  PROBE_DIFFUSE,
  PROBE_SPECULAR,
  PROBE_EMISSION,
  PROBE_NORMAL,
  PROBE_OFFSET,
  PROBE_TEXEL,
  PROBE_DETAIL
} ProbeQuantity;

enum { BLOCK_FRAME, BLOCK_MATERIALS, BLOCK_LIGHTS, BLOCK_SHADOWS };
// The maps take the units from 0, by their role.
enum {
  UNIT_SPLIT_SUM = MAP_ROLE_COUNT,
  UNIT_ENVIRONMENT,
  UNIT_SHADOW_MAPS,
  UNIT_SHADOW_DEPTHS,
  UNIT_CLUSTERS,
  UNIT_LIGHTS,
  UNIT_SOURCE,
  UNIT_PAIRS
};
G_STATIC_ASSERT(UNIT_PAIRS < 32);

typedef struct FrameBlock {
  float clip_from_offset[16], camera_axes[3][4];
  float camera_position[3], time;
  float ambient_light[4];
  float environment_color[3], backdrop_blur;
  float environment_turn[2], atlas_texel[2];
  float environment_layers[ENVIRONMENT_ROUGHNESSES + 1][4];
  float tiles_per_pixel, slice_scale, slice_bias, noise_phase;
  int32_t cluster_grid[3], first_clustered;
  int32_t shadowed[2], plain[2];
  int32_t corner[2], studied_light, question;
} FrameBlock;

typedef struct MaterialRow {
  float base_color[3], metallic;
  float emission[3], roughness;
  float diffuse[3], shininess;
  float specular[3], opacity;
  float ambient[3], alpha_cutoff;
  float uv_scale[2], uv_offset[2];
  float normal_tilt[2], height_scale, occlusion_strength;
} MaterialRow;

typedef struct LightRow {
  float place[3], is_nearby;
  float diffuse[3], inverse_range_squared;
  float specular[3], absorption;
  float attenuation[3], edge;
  float direction[3], cos_outer;
  float ambient[3], cone_scale;
} LightRow;

typedef struct ShadowBlock {
  struct ShadowLightRow {
    float origin[3], softness;
    float axes[3][4];
    float perspective, cube, unused[2];
  } lights[LIMIT_SHADOW_LIGHTS];
  struct ShadowLevelRow {
    float scale[2], offset[2];
    float depth_scale, depth_offset, layer, blur;
  } levels[LIMIT_SHADOW_LIGHTS][6][MOST_SHADOW_LEVELS];
} ShadowBlock;
G_STATIC_ASSERT(sizeof(ShadowBlock) <= 16384);

typedef struct Instance {
  float rows[3][4];
  float material_row, id, place, unused;
} Instance;

// A program cache that knows all of the above.
Programs *programs_for_blocks(int block_bytes);
// These append a #define. A flag is `true` or `false`, for use in an `if`; #if needs a number.
void define_flag(GString *defines, const char *name, bool value);
void define_number(GString *defines, const char *name, int value);
void define_name(GString *defines, const char *name, const char *prefix, const char *value);
