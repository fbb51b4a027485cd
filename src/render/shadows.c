#include "render/shadows.h"

#include <string.h>

#include "base/hash.h"
#include "render/batches.h"
#include "render/shadow_plan.h"

static void make_samplers(ShadowStore *store) {
  glGenFramebuffers(1, &store->framebuffer);
  glGenTextures(1, &store->texture);
  glGenSamplers(2, store->samplers);
  for (int i = 0; i < 2; i++) {
    glSamplerParameteri(store->samplers[i], GL_TEXTURE_MIN_FILTER, i ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(store->samplers[i], GL_TEXTURE_MAG_FILTER, i ? GL_NEAREST : GL_LINEAR);
    glSamplerParameteri(store->samplers[i], GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glSamplerParameteri(store->samplers[i], GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
  }
  glSamplerParameteri(store->samplers[0], GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
}

static void reserve_and_bind(ShadowStore *store, int size, int layers) {
  if (!store->texture) make_samplers(store);
  for (int i = 0; i < 2; i++) {
    glActiveTexture(GL_TEXTURE0 + UNIT_SHADOW_MAPS + (GLenum)i);
    glBindTexture(GL_TEXTURE_2D_ARRAY, store->texture);
    glBindSampler(UNIT_SHADOW_MAPS + (GLuint)i, store->samplers[i]);
  }
  if (size == store->size && layers <= store->layers) return;
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MAX_LEVEL, 0);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_DEPTH_COMPONENT32F, size, size, layers, 0, GL_DEPTH_COMPONENT, GL_FLOAT,
               NULL);
  store->size = size;
  store->layers = layers;
  g_free(store->contents);
  store->contents = g_new0(uint64_t, layers);
}

static struct ShadowLevelRow row_of(const ShadowMap *map, int layer) {
  Bounds window = map->window;
  double near = map->perspective ? -1 / window.min.z : window.min.z,
         far = map->perspective ? -1 / window.max.z : window.max.z;
  struct ShadowLevelRow row = {.depth_scale = (float)(1 / (far - near)),
                               .depth_offset = (float)(near / (near - far)),
                               .layer = (float)layer,
                               .blur = (float)map->blur};
  for (int i = 0; i < 2; i++) {
    row.scale[i] = (float)(1 / bounds_size(window).at[i]);
    row.offset[i] = (float)(-window.min.at[i] / bounds_size(window).at[i]);
  }
  return row;
}

// The shader's own mapping, times w, and stretched from 0..1 to clip space's -1..1.
static void set_projection(GLuint program, const void *user) {
  const ShadowMap *map = user;
  struct ShadowLevelRow row = row_of(map, 0);
  Vec3 forward = map->frame.axis[2], w = map->perspective ? forward : v3_all(0);
  double one = map->perspective ? 0 : 1;
  float rows[4][4];
  for (int i = 0; i < 2; i++) {
    v3_store(v3_step(v3_scale(map->frame.axis[i], 2.0 * row.scale[i]), w, 2.0 * row.offset[i] - 1), rows[i]);
    rows[i][3] = (float)(one * (2.0 * row.offset[i] - 1));
  }
  v3_store(v3_scale(forward, map->perspective ? 2.0 * row.depth_offset - 1 : 2.0 * row.depth_scale), rows[2]);
  rows[2][3] = map->perspective ? -2 * row.depth_scale : 2 * row.depth_offset - 1;
  v3_store(w, rows[3]);
  rows[3][3] = (float)one;
  glUniformMatrix4fv(glGetUniformLocation(program, "clip_from_light_offset"), 1, GL_TRUE, &rows[0][0]);
}

static uint64_t fingerprint(const Frame *frame, const ShadowMap *map) {
  uint64_t content =
      hash_bytes(hash_bytes(map->perspective, &map->frame, sizeof map->frame), &map->window, sizeof map->window);
  for (guint i = 0; i < map->casters->len; i++) {
    guint object = g_array_index(map->casters, Item, i).object;
    const PlacedObject *placed = layout_object(frame_layout(frame), object);
    const Look *look = frame_look(frame, object);
    content =
        hash_bytes(hash_word(content, placed->object->mesh->resource.serial), &placed->world, sizeof placed->world);
    if (!look_lets_light_through(look)) continue;
    const Material *m = look->material;
    double holes[] = {m->opacity,      m->alpha_cutoff, m->uv_scale[0],         m->uv_scale[1],
                      m->uv_offset[0], m->uv_offset[1], frame->settings->fault, object};
    content = hash_bytes(content ^ look->kind, holes, sizeof holes);
  }
  return content;
}

static bool draw_map(const Frame *frame, const ShadowMap *map, int layer, Error *error) {
  ShadowStore *store = &frame->renderer->shadows;
  glBindFramebuffer(GL_FRAMEBUFFER, store->framebuffer);
  glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, store->texture, 0, layer);
  glDrawBuffer(GL_NONE);
  glReadBuffer(GL_NONE);
  glViewport(0, 0, store->size, store->size);
  glEnable(GL_DEPTH_TEST);
  glEnable(GL_DEPTH_CLAMP);
  glDepthFunc(GL_LESS);
  glClear(GL_DEPTH_BUFFER_BIT);
  g_autoptr(GArray) batches = batches_build(frame, map->casters, map->frame.origin, true, &store->instances);
  BatchPass pass = {{"shadow.vert", "shadow.frag", .for_shadow = true}, &store->instances, set_projection, map};
  bool drawn = batches_draw(frame, batches, false, &pass, error);
  glDisable(GL_DEPTH_CLAMP);
  glDisable(GL_DEPTH_TEST);
  if (frame->stats) frame->stats->shadow_maps_redrawn++;
  return drawn;
}

static void describe(Frame *frame, const ShadowPlan *plan) {
  ShadowBlock block = {0};
  bool soft = false, cubes = false, perspective = false;
  int levels = 1;
  for (int i = 0; i < frame->block.shadowed[1]; i++) {
    const ShadowSource *source = &plan->sources[i];
    block.lights[i] = (struct ShadowLightRow){
        .softness = (float)source->softness, .perspective = source->perspective, .cube = source->cube};
    v3_store(v3_sub(source->frame.origin, frame->viewpoint.frame.origin), block.lights[i].origin);
    for (int axis = 0; axis < 3; axis++) v3_store(source->frame.axis[axis], block.lights[i].axes[axis]);
    for (int k = 0; k < 6 * MOST_SHADOW_LEVELS; k++)
      block.levels[i][k % 6][k / 6] =
          (struct ShadowLevelRow){{1, 1}, .depth_scale = 1, .depth_offset = 1, .layer = -1};
    soft |= source->softness > 0;
    cubes |= source->cube;
    perspective |= source->perspective;
  }
  for (guint layer = 0; layer < plan->maps->len; layer++) {
    const ShadowMap *map = &g_array_index(plan->maps, ShadowMap, layer);
    block.levels[map->light][map->face][map->level] = row_of(map, (int)layer);
    levels = MAX(levels, map->level + 1);
  }
  buffer_fill(&frame->renderer->shadows.block, &block, sizeof block, 0);
  buffer_bind_block(&frame->renderer->shadows.block, BLOCK_SHADOWS);
  define_name(frame->defines, "SHADOW_SIZE", "", plan->size == 1024 ? "1024.0" : "2048.0");
  define_number(frame->defines, "SHADOW_LEVELS",
                levels > 1 ? MOST_SHADOW_LEVELS : 1);  // few variants, so a moving camera compiles few
  bool dithered = false;
  for (guint i = 0; frame->block.shadowed[1] && i < frame->looks->len; i++)
    dithered |= g_array_index(frame->looks, Look, i).blended;
  define_flag(frame->defines, "SHADOWS_DITHERED", dithered);
  define_flag(frame->defines, "SHADOWS_SOFT", soft);
  define_flag(frame->defines, "SHADOWS_IN_CUBES", cubes);
  define_flag(frame->defines, "SHADOWS_IN_PERSPECTIVE", perspective);
}

bool shadows_update(Frame *frame, Error *error) {
  ShadowStore *store = &frame->renderer->shadows;
  g_auto(ShadowPlan) plan = {0};
  shadow_plan_make(&plan, frame);
  describe(frame, &plan);
  if (!frame->block.shadowed[1]) return true;
  reserve_and_bind(store, plan.size, MAX(1, (int)plan.maps->len));
  if (frame->stats) frame->stats->shadow_maps = (int)plan.maps->len;
  for (guint layer = 0; layer < plan.maps->len; layer++) {
    const ShadowMap *map = &g_array_index(plan.maps, ShadowMap, layer);
    uint64_t content = fingerprint(frame, map);
    if (content == store->contents[layer]) continue;
    store->contents[layer] = 0;
    if (!draw_map(frame, map, (int)layer, error)) return false;
    store->contents[layer] = content;
  }
  return true;
}

void shadows_clear(ShadowStore *store) { g_free(store->contents); }
