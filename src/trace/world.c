#include "trace/world.h"

#include "trace/sampler.h"

bool world_fits(const World *world, const Stage *stage) {
  return world->stage && world->stage->keys.transport == stage->keys.transport &&
         v3_distance(world->geometry.origin, geometry_origin_for(stage)) == 0;
}

static bool any_lets_lamps_by(const Stage *stage) {
  bool found = false;
  for (guint i = 0; i < stage->object_count; i++) found |= !stage->objects[i].casts_shadow;
  for (guint i = 0; i < stage->light_count; i++) found |= stage->lights[i].parent_number >= 0;
  return found;
}

bool world_update(World *world, const Stage *stage, Error *error) {
  const char *fault = settings_fault(stage->settings);
  if (fault)
    return fail(error, "the fault \"%s\" is a rasteriser's mistake, which the path tracer cannot make", fault);
  sampler_prepare();
  g_autoptr(Stage) earlier = (Stage *)g_steal_pointer(&world->stage);
  uint64_t geometry_key = world->geometry.key;
  if (!materials_update(&world->materials, stage, error) ||
      !geometry_update(&world->geometry, stage, geometry_origin_for(stage), error) ||
      !sky_update(&world->sky, &stage->environment, error))
    return false;
  world->stage = resource_ref(stage);
  world->camera = trace_camera_of(stage, &world->geometry);
  world->any_lets_lamps_by = any_lets_lamps_by(stage);
  lamps_update(&world->lamps, stage, world->geometry.origin);
  if (!earlier || geometry_key != world->geometry.key || earlier->keys.materials != stage->keys.materials)
    glow_update(&world->glow, world);
  return true;
}

void world_clear(World *world) {
  glow_clear(&world->glow);
  lamps_clear(&world->lamps);
  sky_clear(&world->sky);
  materials_clear(&world->materials);
  geometry_clear(&world->geometry);
  resource_unref((Stage *)g_steal_pointer(&world->stage));
}
