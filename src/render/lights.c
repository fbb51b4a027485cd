#include "render/lights.h"

typedef enum Group { GROUP_SHADOWED, GROUP_EVERYWHERE, GROUP_RANGED, GROUP_COUNT } Group;

static Group group_of(const Light *light) {
  return light->shadows ? GROUP_SHADOWED : light->range > 0 ? GROUP_RANGED : GROUP_EVERYWHERE;
}

static LightRow row_of(const PlacedLight *placed, Vec3 camera) {
  const Light *light = placed->light;
  bool distant = light_is_distant(light);
  LightRow row = {
      .is_nearby = distant ? 0 : 1, .absorption = (float)light->absorption, .cos_outer = -2, .cone_scale = 2};
  v3_store(distant ? v3_scale(placed->direction, -1) : v3_sub(placed->position, camera), row.place);
  v3_store(v3_mul(placed->strength, light->diffuse), row.diffuse);
  v3_store(v3_mul(placed->strength, light->specular), row.specular);
  v3_store(v3_mul(placed->strength, light->ambient), row.ambient);
  v3_store(distant ? v3(0, 0, 1) : light->attenuation, row.attenuation);
  if (light->range > 0) row.inverse_range_squared = (float)lesser(1 / (light->range * light->range), 1e30);
  if (light_kind(light) != LIGHT_SPOT) return row;
  v3_store(placed->direction, row.direction);
  row.edge = (float)light->edge;
  row.cos_outer = (float)cos(radians(light->outer));
  row.cone_scale = (float)(1 / greater(cos(radians(light->inner)) - cos(radians(light->outer)),
                                       1e-12));  // equal angles: a hard edge
  return row;
}

static bool differ(const float *a, const float *b) { return a[0] != b[0] || a[1] != b[1] || a[2] != b[2]; }

static void define_features(GString *defines, const LightRow *rows, guint count) {
  bool distant = false, ranged = false, absorb = false, attenuate = false, coned = false, ambient = false,
       weighed = false;
  for (const LightRow *row = rows; row < rows + count; row++) {
    distant |= row->is_nearby == 0;
    ranged |= row->inverse_range_squared > 0;
    absorb |= row->absorption > 0;
    attenuate |= differ(row->attenuation, (float[]){0, 0, 1});
    coned |= row->cos_outer >= -1;
    ambient |= differ(row->ambient, (float[]){0, 0, 0});
    weighed |= differ(row->diffuse, row->specular);
  }
  define_flag(defines, "LIGHTS_DISTANT", distant);
  define_flag(defines, "LIGHTS_RANGED", ranged);
  define_flag(defines, "LIGHTS_ABSORB", absorb);
  define_flag(defines, "LIGHTS_ATTENUATE", attenuate);
  define_flag(defines, "LIGHTS_CONED", coned);
  define_flag(defines, "LIGHTS_AMBIENT", ambient);
  define_flag(defines, "LIGHTS_WEIGHED", weighed);
}

static void upload(Frame *frame) {
  Renderer *renderer = frame->renderer;
  guint count = frame->lights->len;
  g_autofree LightRow *rows = g_new(LightRow, count + 1);
  for (guint i = 0; i < count; i++) rows[i] = row_of(frame->lights->pdata[i], frame->viewpoint.frame.origin);
  define_features(frame->defines, rows, count);
  bool overflows = (int)count > renderer_lights_per_block(renderer);
  define_number(frame->defines, "LIGHTS_OVERFLOW", overflows);
  buffer_fill(&renderer->lights, rows, count * sizeof *rows, (size_t)renderer->context->limits.block_bytes);
  if (overflows) {
    buffer_bind_texture(&renderer->lights, GL_RGBA32F, UNIT_LIGHTS);
  } else {
    buffer_bind_block(&renderer->lights, BLOCK_LIGHTS);
  }
}

void lights_gather(Frame *frame, bool needed) {
  const Layout *layout = frame_layout(frame);
  FrameBlock *block = &frame->block;
  int ends[GROUP_COUNT];
  frame->lights = g_ptr_array_new();
  block->studied_light = -1;
  for (Group group = 0; group < GROUP_COUNT; group++) {
    for (guint i = 0; needed && i < layout->lights->len; i++) {
      if (group_of(layout_light(layout, i)->light) != group) continue;
      if (i == 0) block->studied_light = (int)frame->lights->len;
      g_ptr_array_add(frame->lights, (void *)layout_light(layout, i));
    }
    ends[group] = (int)frame->lights->len;
  }
  block->shadowed[1] = block->plain[0] = ends[GROUP_SHADOWED];
  block->first_clustered = ends[GROUP_EVERYWHERE];
  block->plain[1] = ends[GROUP_RANGED];
  define_number(frame->defines, "SHADOW_LIGHTS", ends[GROUP_SHADOWED]);
  define_flag(frame->defines, "PLAIN_LIGHTS", block->plain[1] > block->plain[0]);
  upload(frame);
  if (frame->stats) frame->stats->lights = (int)layout->lights->len;
  if (frame->stats) frame->stats->objects = (int)frame->items->len;
}
