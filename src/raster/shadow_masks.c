#include "raster/shadow_masks.h"

#include "base/hash.h"

enum {
  ROWS_PER_SCALE = 300,  // a picture of twice as many rows has a mask texel for each 2 × 2 pixels
  SIDES_PER_WIDEST_STRIDE = 24
};

static void reserve(MaskStore *store, int layers) {
  Tile size = store->prepass.aim.tile;
  if (!store->masks) glGenTextures(1, &store->masks);
  if (!store->framebuffer) glGenFramebuffers(1, &store->framebuffer);
  glBindTexture(GL_TEXTURE_2D_ARRAY, store->masks);
  if (size.width == store->width && size.height == store->height && layers == store->layers) return;
  glTexParameteri(GL_TEXTURE_2D_ARRAY, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
  glTexImage3D(GL_TEXTURE_2D_ARRAY, 0, GL_RGBA32F, size.width, size.height, layers, 0, GL_RGBA, GL_FLOAT, NULL);
  store->width = size.width;
  store->height = size.height;
  store->layers = layers;
}

// Into `into`, or with NULL into the span's layer of the masks.
static bool blur(MaskStore *store, const Painter *painter, GLuint mask, int stride, Target *into, int layer,
                 Error *error) {
  if (into && !target_begin(into, prepass_result_shape(&store->prepass), error)) return false;
  if (!into) glBindFramebuffer(GL_FRAMEBUFFER, store->framebuffer);
  if (!into) glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, store->masks, 0, layer);
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  define_flag(inputs.defines, "ORTHOGRAPHIC", painter->stage->viewpoint.orthographic);
  shader_inputs_add(&inputs, "unblurred_mask", GL_TEXTURE_2D, mask, 0);
  shader_inputs_add(&inputs, "nearest_surfaces", GL_TEXTURE_2D, store->sums.colors[1], 0);
  const Program *program =
      device_use_screen_program(painter->device, "screen_space/shadow_mask_blur.frag", &inputs, error);
  if (!program) return false;
  glUniform1f(program_uniform(program, "stride"), (float)stride);
  device_draw_screen(painter->device);
  return true;
}

static bool draw_mask(MaskStore *store, const Painter *painter, const ShadowSources *sources, int span,
                      const ShaderInputs *shadows, Error *error) {
  TargetShape shape = prepass_result_shape(&store->prepass);
  shape.colors = 2;
  if (!target_begin(&store->sums, shape, error)) return false;
  g_auto(ShaderInputs) inputs = shader_inputs_from(shadows);
  define_flag(inputs.defines, "MASKS_SKY", span == sources->light_count);
  const Program *program =
      prepass_use_program(&store->prepass, painter, "screen_space/shadow_mask.frag", &inputs, error);
  if (!program) return false;
  glUniform1i(program_uniform(program, "masked_light"), span);
  double angle = sources->list[sources->spans[span].end - 1].angle;
  glUniform1f(program_uniform(program, "contact_blur"), (float)greater(angle * sources->caster_thickness, 1e-20));
  device_draw_screen(painter->device);
  // The widest stride comes first, so that the later ones smooth what it leaves at edges.
  int widest = 1;
  while (widest * SIDES_PER_WIDEST_STRIDE < MAX(shape.width, shape.height)) widest *= 2;
  GLuint mask = store->sums.colors[0];
  for (int stride = widest, round = 0; stride > 0; stride /= 2, round++) {
    Target *into = stride > 1 ? &store->blurred[round % 2] : NULL;
    if (!blur(store, painter, mask, stride, into, sources->spans[span].mask, error)) return false;
    if (into) mask = into->colors[0];
  }
  return true;
}

static bool draw_masks(MaskStore *store, const Painter *painter, const ShadowSources *sources,
                       const ShaderInputs *shadows, Error *error) {
  reserve(store, sources->mask_count + 1);
  glBindFramebuffer(GL_FRAMEBUFFER, store->prepass.target.framebuffer);
  glCopyTexSubImage3D(GL_TEXTURE_2D_ARRAY, 0, 0, 0, 0, 0, 0, store->width, store->height);
  for (int span = 0; span <= sources->light_count; span++)
    if (sources->spans[span].mask && !draw_mask(store, painter, sources, span, shadows, error)) return false;
  return true;
}

bool shadow_masks_update(MaskStore *store, const Painter *painter, const Visible *visible,
                         const ShadowSources *sources, uint64_t shadows_key, GpuBuffer *frame_block,
                         ShaderInputs *inputs, Error *error) {
  const Stage *stage = painter->stage;
  uint64_t key = shadows_key;
  for (int i = 0; i < sources->count; i++) key = hash_bytes(key, &sources->list[i].weight, sizeof(Vec3));
  key = hash_bytes(key, sources->spans, (size_t)(sources->light_count + 1) * sizeof *sources->spans);
  if (sources->mask_count && key != store->key) {
    PrepassRequest request = {
        .least_scale = MAX(1, MIN(stage->viewpoint.width, stage->viewpoint.height) / ROWS_PER_SCALE),
        .smooth = true};
    store->key = 0;
    if (!prepass_update(&store->prepass, painter, visible, request, frame_block, error) ||
        !draw_masks(store, painter, sources, inputs, error))
      return false;
    store->key = key;
  }
  define_number(inputs->defines, "MASK_SCALE", sources->mask_count ? (int)store->prepass.aim.scale : 0);
  if (sources->mask_count) shader_inputs_add(inputs, "shadow_masks", GL_TEXTURE_2D_ARRAY, store->masks, 0);
  return true;
}
