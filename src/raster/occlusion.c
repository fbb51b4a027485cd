#include "raster/occlusion.h"

#include "base/hash.h"

static bool filter(OcclusionStore *store, const Painter *painter, const char *fragment, Target *into,
                   Error *error) {
  if (!target_begin(into, prepass_result_shape(&store->prepass), error)) return false;
  g_auto(ShaderInputs) inputs = shader_inputs_from(NULL);
  shader_inputs_add(&inputs, "noisy_occlusion", GL_TEXTURE_2D, store->noisy.colors[0], 0);
  const Program *program = prepass_use_program(&store->prepass, painter, fragment, &inputs, error);
  if (!program) return false;
  glUniform1f(program_uniform(program, "occlusion_reach"), (float)painter->stage->settings->ambient_occlusion);
  device_draw_screen(painter->device);
  return true;
}

bool occlusion_update(OcclusionStore *store, const Painter *painter, const Visible *visible, GpuBuffer *frame_block,
                      ShaderInputs *inputs, Error *error) {
  const Stage *stage = painter->stage;
  uint64_t key = hash_bytes(stage->keys.visibility, &stage->settings->ambient_occlusion, sizeof(double));
  if (key != store->key) {
    store->key = 0;
    if (!prepass_update(&store->prepass, painter, visible, (PrepassRequest){.least_scale = 1}, frame_block,
                        error) ||
        !filter(store, painter, "screen_space/occlusion.frag", &store->noisy, error) ||
        !filter(store, painter, "screen_space/occlusion_blur.frag", &store->smooth, error))
      return false;
    store->key = key;
  }
  shader_inputs_add(inputs, "screen_occlusion", GL_TEXTURE_2D, store->smooth.colors[0], 0);
  return true;
}
