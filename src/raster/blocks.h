// What C and the rasteriser's GLSL share. Each struct is one list, from which both languages' declarations are
// made.
#pragma once

#include "base/limits.h"
#include "formulas/panorama_filter.h"
#include "gpu/context.h"
#include "gpu/program.h"
#include "image/panorama_sun.h"
#include "trace/estimates.h"

enum {
  MAX_SHADOW_MAPS = 6 * LIMIT_SHADOW_MAP_LIGHTS,
  TILE_STRIDE = 4096,  // a pixel's place in its tile is one float: x + y * TILE_STRIDE
};
enum { ATTRIBUTE_INSTANCE = ATTRIBUTE_COUNT, INSTANCE_VECTORS = 5 };

// What the light loop works out besides the three terms, and what the probe can ask for.
// clang-format off
#define DETAILS(X) X(DETAIL_TALLIES) X(DETAIL_ARRIVAL) X(DETAIL_FRESNEL) X(DETAIL_LOBE) X(DETAIL_GLOSS) X(DETAIL_IRRADIANCE)
#define PROBE_QUANTITIES(X) \
  X(PROBE_AMBIENT) X(PROBE_DIFFUSE) X(PROBE_SPECULAR) X(PROBE_EMISSION) X(PROBE_NORMAL) X(PROBE_OFFSET) X(PROBE_TEXEL) \
  X(PROBE_FOG) X(PROBE_DETAIL)
#define ENUM_MEMBER(name) name,
typedef enum Detail { DETAILS(ENUM_MEMBER) } Detail;
typedef enum ProbeQuantity { PROBE_QUANTITIES(ENUM_MEMBER) } ProbeQuantity;

enum { BLOCK_FRAME, BLOCK_MATERIALS, BLOCK_LIGHTS, BLOCK_LIGHTING, BLOCK_ENVIRONMENT, BLOCK_ESTIMATES, BLOCK_SHADOW_MAPS, BLOCK_COUNT };

// Positions in the shaders are offsets from the camera, along the world's axes, so that floats suffice far away.
#define FRAME_BLOCK(X) \
  X(mat4, clip_from_offset) \
  X(mat3, camera_axes)       /* right, up, and towards the viewer */ \
  X(vec3, camera_position) \
  X(float, time) \
  X(vec4, plane_from_pixel)  /* a scale and an offset, to X and Y in the camera's space at a depth of 1 */ \
  X(vec2, tile_corner)       /* in the picture's pixels */ \
  X(float, tile_scale)       /* picture pixels to one of the tile's */ \
  X(float, noise_phase)      /* new in each pass */ \
  X(vec2, tile_size)         /* in the picture's pixels */ \
  X(vec2, picture_size) \
  X(float, pixel_size)       /* at a depth of 1, or in metres if orthographic */ \
  X(vec2, sample_offset)     /* of this pass from each pixel's centre */

#define LIGHTING_BLOCK(X) \
  X(vec3, ambient_light) \
  X(float, surround_weight)    /* 1, or 0 while the probe studies one light alone */ \
  X(ivec2, lights)             /* the first that the loop is handed, and the end of them */ \
  X(ivec3, cluster_grid)       /* columns, rows and slices */ \
  X(int, first_clustered) \
  X(float, tiles_per_pixel) \
  X(float, slice_scale)        /* with the bias, from log2(depth) to a slice */ \
  X(float, slice_bias) \
  X(int, studied_light)        /* that the brdf views show, or -1 */ \
  X(int, question)             /* the probe's Detail */

#define ENVIRONMENT_BLOCK(X) \
  X(vec3, color) \
  X(float, backdrop_blur) \
  X(vec3, backdrop) \
  X(vec3, through_glass)     /* see stage_background_through_glass */ \
  X(vec2, turn)              /* the cosine and sine of its rotation */ \
  X(vec2, atlas_texel) \
  X(vec4, to_suns[MAX_PANORAMA_SUNS]) /* the map's own, which a second set of slices lacks; see ambient.glsl */ \
  X(vec4, sun_lights[MAX_PANORAMA_SUNS]) \
  X(vec4, slices[2 * ENVIRONMENT_ROUGHNESSES + 2]) /* places in the atlas: one set, the irradiance, and that second set */

// Where the parts of src/trace/estimates.h lie in their lists.
#define ESTIMATE_BLOCK(X) \
  X(ivec2, cells)            /* columns and rows */ \
  X(float, cells_per_pixel) \
  X(int, shadow_starts)      /* a word for each light */ \
  X(vec4, medium)            /* around the camera: its absorption, and its trapped share */ \
  X(ivec4, plane_starts[(ESTIMATE_PLANE_COUNT + 3) / 4])

// The first four are affine functions of the offset from the camera; see shaders/light/shadow_map.glsl.
#define SHADOW_MAP_ROW(X) \
  X(vec4, right) \
  X(vec4, up) \
  X(vec4, depth) \
  X(vec4, divisor) \
  X(float, size) \
  X(float, bias) \
  X(float, taps)             /* along each side of its filter */ \
  X(float, is_cube)          /* it is one of six */ \
  X(float, light)            /* its place in the light array */
// clang-format on

typedef struct FrameBlock {
  FRAME_BLOCK(STD140_MEMBER)
} FrameBlock;

typedef struct LightingBlock {
  LIGHTING_BLOCK(STD140_MEMBER)
} LightingBlock;

typedef struct EnvironmentBlock {
  ENVIRONMENT_BLOCK(STD140_MEMBER)
} EnvironmentBlock;

typedef struct EstimateBlock {
  ESTIMATE_BLOCK(STD140_MEMBER)
} EstimateBlock;

typedef struct ShadowMapRow {
  SHADOW_MAP_ROW(STD140_MEMBER)
} ShadowMapRow;

// shaders/instance.glsl reads it as five vectors.
typedef struct Instance {
  float rows[3][4];                      // of the model matrix
  float material_row, id, part, number;  // the number is its place in the stage, from 1
  float thickness;                       // negative for a box or a plane, whose sides are parallel
  float zero;                            // a value that no compiler can know; see seal in shaders/fragment.glsl
  float run, unused;                     // see gbuffer_run_of, from 1
} Instance;

// A program cache whose shaders know all of the above.
Programs *programs_for_blocks(const GpuContext *context);

// These append a #define. A flag is `true` or `false`, for use in an `if`; #if needs a number.
void define_flag(GString *defines, const char *name, bool value);
void define_number(GString *defines, const char *name, int value);
void define_name(GString *defines, const char *name, const char *prefix, const char *value);
