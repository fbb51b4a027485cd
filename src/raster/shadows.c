#include "raster/shadows.h"

#include "base/hash.h"
#include "raster/shadow_face.h"
#include "raster/shadow_plan.h"

#define SLOPE_PUSH 1.75F  // texels: as far as the sharp filter reaches
#define WALL_SHIFT 3      // texels: farther than look_up_shadow lifts a point

typedef struct SourceBlock {
  ShadowSourceRow rows[MOST_SHADOW_SOURCES];
  ShadowSpan spans[LIMIT_SHADOW_LIGHTS + 1];
} SourceBlock;
G_STATIC_ASSERT(sizeof(SourceBlock) <= 16384 && sizeof(ShadowMapRow) * MOST_SHADOW_MAPS <= 16384);

static GLuint make_sampler(GLint filter) {
  GLuint sampler = 0;
  glGenSamplers(1, &sampler);
  glSamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter);
  glSamplerParameteri(sampler, GL_TEXTURE_MAG_FILTER, filter);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
  glSamplerParameteri(sampler, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  return sampler;
}

static void open_store(ShadowStore *store) {
  glGenFramebuffers(1, &store->framebuffer);
  glGenTextures(1, &store->depths);
  glGenTextures(1, &store->tints);
  store->nearest_sampler = make_sampler(GL_NEAREST);
  store->comparing_sampler = make_sampler(GL_LINEAR);
  glSamplerParameteri(store->comparing_sampler, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void allocate(GLuint texture, GLint format, GLenum layout, int side, int layers) {
  glBindTexture(GL_TEXTURE_2D_ARRAY, texture);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, format, side, side, layers, 0, layout, GL_FLOAT, NULL);
}

static void reserve(ShadowStore *store, int side, int layers) {
  if (side == store->side && layers <= store->layers && (!store->has_tints || layers <= store->tint_layers)) return;
  shadows_forget(store);
  store->side = side;
  store->layers = layers;
  store->tint_layers = store->has_tints ? layers : 0;
  allocate(store->depths, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, side, layers);
  allocate(store->tints, GL_RGBA16, GL_RGBA, store->has_tints ? side : 1, MAX(store->tint_layers, 1));
}

// Without its place in the arrays.
static ShadowMapRow row_of(const ShadowMap *map) {
  Bounds window = map->window;
  double near = map->perspective ? -1 / window.min.z : window.min.z,
         far = map->perspective ? -1 / window.max.z : window.max.z;
  ShadowMapRow row = {.depth_scale = (float)(1 / (far - near)),
                      .depth_offset = (float)(near / (near - far)),
                      .blur = (float)map->blur,
                      .finer = (float)map->finer};
  for (int i = 0; i < 2; i++) {
    row.scale[i] = (float)(1 / bounds_size(window).at[i]);
    row.offset[i] = (float)(-window.min.at[i] / bounds_size(window).at[i]);
  }
  return row;
}

// A full map takes a layer, and four of half the side share one. Returns how many layers that makes.
static int lay_out(const ShadowPlan *plan, ShadowMapRow *rows) {
  int layers = 0, shared_layer = 0, quarters = 0;
  for (int i = 0; i < plan->row_count; i++)
    rows[i] = (ShadowMapRow){
        .scale = {1, 1}, .depth_scale = 1, .depth_offset = 1, .finer = (float)i, .share = 1, .layer = -1};
  for (guint i = 0; i < plan->maps->len; i++) {
    const ShadowMap *map = &g_array_index(plan->maps, ShadowMap, i);
    ShadowMapRow *row = &rows[map->row];
    bool is_full = map->side == plan->layer_side;
    int quarter = is_full ? 0 : quarters++ % 4, quarter_row = quarter / 2;
    if (!is_full && quarter == 0) shared_layer = layers++;
    *row = row_of(map);
    row->share = is_full ? 1 : 0.5F;
    row->corner[0] = 0.5F * (float)(quarter % 2);
    row->corner[1] = 0.5F * (float)quarter_row;
    row->layer = (float)(is_full ? layers++ : shared_layer);
  }
  return layers;
}

typedef struct Projection {
  const ShadowMap *map;
  double shift;  // of the casters, along their normals and towards the light
} Projection;

// The shader's own mapping, times w, and stretched from 0..1 to clip space's -1..1.
static void set_projection(const Program *program, const void *user) {
  const Projection *projection = user;
  const ShadowMap *map = projection->map;
  ShadowMapRow row = row_of(map);
  Vec3 forward = map->frame.axis[2], w = map->perspective ? forward : v3_all(0);
  double one = map->perspective ? 0 : 1;
  float rows[4][4], direction[3];
  for (int i = 0; i < 2; i++) {
    v3_store(v3_step(v3_scale(map->frame.axis[i], 2.0 * row.scale[i]), w, 2.0 * row.offset[i] - 1), rows[i]);
    rows[i][3] = (float)(one * (2.0 * row.offset[i] - 1));
  }
  v3_store(v3_scale(forward, map->perspective ? 2.0 * row.depth_offset - 1 : 2.0 * row.depth_scale), rows[2]);
  rows[2][3] = map->perspective ? -2 * row.depth_scale : 2 * row.depth_offset - 1;
  v3_store(w, rows[3]);
  rows[3][3] = (float)one;
  v3_store(v3_scale(forward, one), direction);
  glUniform1f(program_uniform(program, "shift_to_light"), (float)projection->shift);
  glUniform3fv(program_uniform(program, "distant_direction"), 1, direction);
  glUniformMatrix4fv(program_uniform(program, "clip_from_light_offset"), 1, GL_TRUE, &rows[0][0]);
}

// All that a shadow map can show of a material.
static uint64_t outline_key(const StageMaterial *material) {
  return material_is_layered(material) ? material->keys.shading : material->keys.visibility;
}

static uint64_t content_of(const ShadowStore *store, const Stage *stage, const ShadowMap *map,
                           const ShadowMapRow *row) {
  const double how[] = {map->perspective,
                        row->corner[0],
                        row->corner[1],
                        row->share,
                        row->layer,
                        store->has_tints,
                        stage->settings->encoding,
                        settings_fault(stage->settings) ? stage->settings->fault : 0};
  uint64_t content = hash_bytes(hash_bytes(hash_bytes(0, how, sizeof how), &map->frame, sizeof map->frame),
                                &map->window, sizeof map->window);
  for (CasterKind kind = 0; kind < CASTER_KIND_COUNT; kind++) {
    for (guint i = 0; i < map->casters[kind]->len; i++) {
      const StageObject *object = &stage->objects[g_array_index(map->casters[kind], Item, i).object];
      content = hash_word(hash_word(content, object->mesh->resource.serial + kind),
                          outline_key(&stage->materials[object->material]));
      content = hash_bytes(content, &object->world, sizeof object->world);
    }
  }
  return content;
}

// In metres.
static double wall_shift(const ShadowMap *map) {
  Bounds window = map->window;
  double texel = breadth(window) / map->side;
  return WALL_SHIFT * texel * (map->perspective ? sqrt(window.min.z * window.max.z) : 1);
}

static bool draw_casters(ShadowStore *store, const Painter *painter, const ShadowMap *map, CasterKind kind,
                         Error *error) {
  if (!map->casters[kind]->len) return true;
  BatchRequest request = {.items = map->casters[kind], .origin = map->frame.origin, .for_shadow = true};
  g_auto(Batches) batches = batches_build(painter, &request, &store->instances);
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  bool tints = kind == CASTERS_SEE_THROUGH;
  Projection projection = {.map = map};
  MaterialPass pass = {.vertex = "shadow.vert",
                       .fragment = tints ? "shadow_tint.frag" : "shadow.frag",
                       .use = tints ? USE_SURFACE : USE_OUTLINE,
                       .inputs = &inputs,
                       .set_uniforms = set_projection,
                       .user = &projection};
  glPolygonOffset(kind == CASTERS_PUSHED || tints ? SLOPE_PUSH : 0, 0);
  if (!batches_draw(painter, &batches, BATCHES_ALL, &pass, error)) return false;
  projection.shift = wall_shift(map);
  return kind != CASTERS_DOUBLED || batches_draw(painter, &batches, BATCHES_ALL, &pass, error);
}

// See-through casters in front of the opaque ones multiply the colour, and leave their nearest depth in alpha.
static bool draw_tints(ShadowStore *store, const Painter *painter, const ShadowMap *map, int layer, Error *error) {
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, store->tints, 0, layer);
  glDrawBuffer(GL_COLOR_ATTACHMENT0);
  glClearBufferfv(GL_COLOR, 0, (float[]){1, 1, 1, 1});
  glDepthMask(GL_FALSE);
  glEnable(GL_BLEND);
  glBlendEquationSeparate(GL_FUNC_ADD, GL_MIN);
  glBlendFunc(GL_ZERO, GL_SRC_COLOR);
  bool drawn = draw_casters(store, painter, map, CASTERS_SEE_THROUGH, error);
  glBlendEquation(GL_FUNC_ADD);
  glDisable(GL_BLEND);
  glDepthMask(GL_TRUE);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, 0, 0, 0);
  return drawn;
}

static bool draw_map(ShadowStore *store, const Painter *painter, const ShadowMap *map, const ShadowMapRow *row,
                     Error *error) {
  static const GLenum switches[] = {GL_DEPTH_TEST, GL_DEPTH_CLAMP, GL_SCISSOR_TEST, GL_POLYGON_OFFSET_FILL};
  int x = (int)(row->corner[0] * (float)store->side), y = (int)(row->corner[1] * (float)store->side);
  glBindFramebuffer(GL_FRAMEBUFFER, store->framebuffer);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, store->depths, 0, (int)row->layer);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glViewport(x, y, map->side, map->side);
  glScissor(x, y, map->side, map->side);
  for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) glEnable(switches[i]);
  glDepthFunc(GL_LESS);
  glClear(GL_DEPTH_BUFFER_BIT);
  bool drawn = true;
  for (CasterKind kind = 0; drawn && kind < CASTERS_SEE_THROUGH; kind++)
    drawn = draw_casters(store, painter, map, kind, error);
  drawn = drawn && (!store->has_tints || draw_tints(store, painter, map, (int)row->layer, error));
  for (size_t i = 0; i < G_N_ELEMENTS(switches); i++) glDisable(switches[i]);
  painter->device->stats.shadow_maps_redrawn++;
  return drawn;
}

static bool draw_plan(ShadowStore *store, const Painter *painter, const ShadowPlan *plan, Error *error) {
  ShadowMapRow rows[MOST_SHADOW_MAPS] = {0};
  int layers = lay_out(plan, rows);
  buffer_fill(&store->map_block, rows, sizeof rows, 0);
  store->has_tints = store->has_finer_maps = false;
  store->map_count = (int)plan->maps->len;
  memcpy(store->first_rows, plan->first_rows, sizeof store->first_rows);
  for (guint i = 0; i < plan->maps->len; i++) {
    store->has_tints |= g_array_index(plan->maps, ShadowMap, i).casters[CASTERS_SEE_THROUGH]->len > 0;
    store->has_finer_maps |= g_array_index(plan->maps, ShadowMap, i).level > 0;
  }
  reserve(store, plan->layer_side, MAX(layers, 1));
  if (!gpu_check(painter->device->context, error)) return false;  // or it would draw into no memory
  g_autoptr(GHashTable) held = g_steal_pointer(&store->contents);
  store->contents = g_hash_table_new(NULL, NULL);
  for (guint i = 0; i < plan->maps->len; i++) {
    const ShadowMap *map = &g_array_index(plan->maps, ShadowMap, i);
    void *content = GSIZE_TO_POINTER(content_of(store, painter->stage, map, &rows[map->row]));
    if (!(held && g_hash_table_contains(held, content)) && !draw_map(store, painter, map, &rows[map->row], error))
      return false;
    g_hash_table_add(store->contents, content);
  }
  return true;
}

static uint64_t plan_key_of(const Stage *stage, const ShadowSources *sources) {
  uint64_t key = stage->keys.visibility;
  for (const StageMaterial *m = stage->materials; m < stage->materials + stage->material_count; m++)
    key = hash_word(key, outline_key(m) + m->features);
  for (const ShadowSource *source = sources->list; source < sources->list + sources->count; source++) {
    const StageLight *light = source->light ? source->light : &(StageLight){0};
    const double shape[] = {source->faces, source->taps, source->softness,     source->angle,
                            light->reach,  light->range, light->parent_number, light->parent_model_id};
    key = hash_bytes(hash_bytes(key, shape, sizeof shape), &source->frame, sizeof source->frame);
  }
  return key;
}

static void upload_sources(ShadowStore *store, const Stage *stage, const ShadowSources *sources) {
  SourceBlock block = {0};
  for (int i = 0; i < sources->count; i++) {
    const ShadowSource *source = &sources->list[i];
    ShadowSourceRow *row = &block.rows[i];
    *row = (ShadowSourceRow){.softness = (float)source->softness,
                             .faces = (float)source->faces,
                             .first_map = (float)store->first_rows[i],
                             .taps = (float)source->taps};
    v3_store(v3_sub(source->frame.origin, stage->viewpoint.frame.origin), row->origin);
    v3_store(source->frame.axis[0], row->right);
    v3_store(source->frame.axis[2], row->forward);
    v3_store(source->weight, row->weight);
  }
  memcpy(block.spans, sources->spans, (size_t)(sources->light_count + 1) * sizeof *block.spans);
  buffer_fill(&store->source_block, &block, sizeof block, 0);
  buffer_bind_block(&store->source_block, BLOCK_SHADOW_SOURCES);
  buffer_bind_block(&store->map_block, BLOCK_SHADOW_MAPS);
}

static void describe(const ShadowStore *store, const ShadowSources *sources, ShaderInputs *inputs) {
  bool sharp = false, soft = false, coarse = false, cubes = false, perspective = false, any = sources->count > 0;
  for (const ShadowSource *source = sources->list; source < sources->list + sources->count; source++) {
    *(source->taps > SHARP_TAPS ? &soft : &sharp) = true;
    coarse |= shadow_source_is_coarse(source);
    cubes |= source->faces == 6;
    perspective |= source->faces > 0;
  }
  const ShadowSpan *sky = &sources->spans[sources->light_count];
  define_name(inputs->defines, "SHADOW_SIZE", "", any && store->side == 2048 ? "2048.0" : "1024.0");
  define_flag(inputs->defines, "SHADOWS_NESTED", any && store->has_finer_maps);
  define_flag(inputs->defines, "SHADOWS_TINTED", any && store->has_tints);
  define_flag(inputs->defines, "SHADOWS_SHARP", sharp);
  define_flag(inputs->defines, "SHADOWS_SHARE_LAYERS", coarse);
  define_flag(inputs->defines, "SHADOWS_SOFT", soft);
  define_flag(inputs->defines, "SHADOWS_IN_CUBES", cubes);
  define_flag(inputs->defines, "SHADOWS_IN_PERSPECTIVE", perspective);
  define_flag(inputs->defines, "SHADOWS_IN_PARTS", sky->first > sources->light_count);
  define_flag(inputs->defines, "ENVIRONMENT_SHADOWS", sky->end > sky->first);
  define_flag(inputs->defines, "ENVIRONMENT_HAS_SUN", sky->first_soft > sky->first);
  if (!any) return;
  shader_inputs_add(inputs, "shadow_maps", GL_TEXTURE_2D_ARRAY, store->depths, store->comparing_sampler);
  shader_inputs_add(inputs, "shadow_depths", GL_TEXTURE_2D_ARRAY, store->depths, store->nearest_sampler);
  if (store->has_tints) shader_inputs_add(inputs, "shadow_tints", GL_TEXTURE_2D_ARRAY, store->tints, 0);
}

bool shadows_update(ShadowStore *store, const Painter *painter, const Visible *visible,
                    const ShadowSources *sources, ShaderInputs *inputs, Error *error) {
  uint64_t key = sources->count ? plan_key_of(painter->stage, sources) : 0;
  if (sources->count && key != store->plan_key) {
    if (!store->framebuffer) open_store(store);
    g_auto(ShadowPlan) plan = {0};
    shadow_plan_make(&plan, painter->stage, visible, sources);
    store->plan_key = 0;
    if (!draw_plan(store, painter, &plan, error)) return false;
    store->plan_key = key;
  }
  if (sources->count) upload_sources(store, painter->stage, sources);
  painter->device->stats.shadow_maps = sources->count ? store->map_count : 0;
  describe(store, sources, inputs);
  return true;
}

void shadows_forget(ShadowStore *store) {
  g_clear_pointer(&store->contents, g_hash_table_unref);
  store->plan_key = 0;
}
