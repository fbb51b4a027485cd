#include "raster/lights.h"

#include "formulas/albedo_tables.h"
#include "gpu/texture.h"
#include "raster/clusters.h"
#include "raster/light_patterns.h"

static bool differ(const float *a, const float *b) { return a[0] != b[0] || a[1] != b[1] || a[2] != b[2]; }

// X(the flag, what makes a light's row need it). A program leaves out the code that no light needs.
#define LIGHT_FLAGS(X)                                       \
  X(DISTANT, row->is_nearby == 0)                            \
  X(RANGED, row->inverse_range_squared != 0)                 \
  X(GLTF_RANGED, row->inverse_range_squared < 0)             \
  X(ABSORB, row->absorption > 0)                             \
  X(ATTENUATE, differ(row->attenuation, (float[]){0, 0, 1})) \
  X(CONED, row->cos_outer >= -1)                             \
  X(AMBIENT, differ(row->ambient, (float[]){0, 0, 0}))       \
  X(WEIGHED, differ(row->diffuse, row->specular))            \
  X(SIZED, (int)row->shape != LIGHT_SHAPE_POINT)             \
  X(BALLS, (int)row->shape == LIGHT_SHAPE_BALL)              \
  X(RECTANGLES, (int)row->shape == LIGHT_SHAPE_RECTANGLE)    \
  X(DISCS, (int)row->shape == LIGHT_SHAPE_DISC)              \
  X(PATTERNED, row->pattern >= 0)
#define DEFINE_LIGHT_FLAG(name, is_needed)                     \
  for (row = rows; row < rows + count && !(is_needed);) row++; \
  define_flag(defines, "LIGHTS_" #name, row < rows + count);

static void define_features(GString *defines, const LightRow *rows, guint count) {
  const LightRow *row = NULL;
  LIGHT_FLAGS(DEFINE_LIGHT_FLAG)
}

// To the shaders, a distant light lies one unit away.
static LightRow row_of(const Stage *stage, const StageLight *light) {
  LightRow row = stage_light_row(light, stage->viewpoint.frame.origin);
  if (!light->is_sized || !light->is_distant) return row;
  row.shape = LIGHT_SHAPE_BALL;
  row.half_size[0] = row.half_size[1] = (float)sin(radians(light->softness));
  return row;
}

static void upload_rows(LightStore *store, const Device *device, const Stage *stage, const GPtrArray *order,
                        ShaderInputs *inputs) {
  g_autofree LightRow *rows = g_new(LightRow, order->len + 1);
  for (guint i = 0; i < order->len; i++) rows[i] = row_of(stage, order->pdata[i]);
  light_patterns_upload(store, order, rows, inputs);
  define_features(inputs->defines, rows, order->len);
  size_t size = order->len * sizeof *rows, block_bytes = (size_t)device->limits.block_bytes;
  define_number(inputs->defines, "LIGHTS_OVERFLOW", size > block_bytes);
  buffer_fill(&store->rows, rows, size, block_bytes);
  if (size > block_bytes) {
    shader_inputs_add(inputs, "light_overflow", GL_TEXTURE_BUFFER, buffer_texture(&store->rows, GL_RGBA32F), 0);
  } else {
    buffer_bind_block(&store->rows, BLOCK_LIGHTS);
  }
}

static LightArray order_lights(const Stage *stage, bool needed) {
  LightArray array = {.order = g_ptr_array_new(), .block = {.surround_weight = 1, .studied_light = -1}};
  for (int ranged = 0; ranged < 2; ranged++) {
    array.block.first_clustered = (int)array.order->len;
    for (guint i = 0; needed && i < stage->light_count; i++) {
      if ((stage->lights[i].range > 0) != ranged) continue;
      if (i == 0) array.block.studied_light = (int)array.order->len;
      g_ptr_array_add(array.order, &stage->lights[i]);
    }
  }
  array.block.lights[1] = array.max_per_pixel = (int)array.order->len;
  v3_store(stage->settings->ambient, array.block.ambient_light);
  return array;
}

LightArray lights_upload(LightStore *store, const Device *device, const Stage *stage, const Visible *visible,
                         LightRequest request, ShaderInputs *inputs) {
  LightArray array = order_lights(stage, request.lights);
  define_flag(inputs->defines, "LIGHTS", array.order->len > 0);
  define_flag(inputs->defines, "AMBIENT_LIGHT", v3_largest(stage->settings->ambient) > 0);
  upload_rows(store, device, stage, array.order, inputs);
  if (request.clusters) clusters_build(&store->clusters, &device->limits, &stage->viewpoint, visible, &array);
  if (array.clustered)
    shader_inputs_add(inputs, "cluster_lists", GL_TEXTURE_BUFFER, buffer_texture(&store->clusters, GL_R32I), 0);
  lights_bind_block(store, &array.block);
  lights_add_albedo_tables(store, stage, inputs);
  return array;
}

void lights_bind_block(LightStore *store, const LightingBlock *block) {
  buffer_fill(&store->block, block, sizeof *block, 0);
  buffer_bind_block(&store->block, BLOCK_LIGHTING);
}

// See shaders/light/albedo_tables.glsl for the layout.
static GLuint upload_albedo_tables(int count) {
  enum { CELLS = ALBEDO_CELLS };
  g_autofree float *texels = g_new(float, (size_t)count *CELLS *CELLS * 4);
  for (int table = 0, i = 0; table < count; table++) {
    const float *corners = albedo_table((AlbedoTable)table);
    for (int cell = 0; cell < CELLS * CELLS; cell++)
      for (int corner = 0; corner < 4; corner++)
        texels[i++] = corners[(cell / CELLS + corner / 2) * (CELLS + 1) + cell % CELLS + corner % 2];
  }
  return gpu_float_texture(CELLS, count * CELLS, 4, texels, GL_NEAREST);
}

void lights_add_albedo_tables(LightStore *store, const Stage *stage, ShaderInputs *inputs) {
  int count = ALBEDO_PLAIN_TABLES;
  for (guint i = 0; i < stage->material_count; i++)
    if (stage->materials[i].features)
      count =
          MAX(count, stage->materials[i].features & FEATURE_ANISOTROPY ? ALBEDO_TABLE_COUNT : ALBEDO_ANISOTROPIC);
  if (count > store->albedo_table_count) {
    glDeleteTextures(1, &store->albedo_tables);
    store->albedo_tables = upload_albedo_tables(count);
    store->albedo_table_count = count;
  }
  shader_inputs_add(inputs, "albedo_tables", GL_TEXTURE_2D, store->albedo_tables, 0);
}
