#include "rays/world.h"

#include "rays/cast.h"

bool world_fits(const World *world, const Stage *stage) {
  return world->stage && stage_key(world->stage, READS_TRANSPORT) == stage_key(stage, READS_TRANSPORT) &&
         v3_distance(world->geometry.origin, geometry_origin_for(stage)) == 0;
}

static bool any_lets_lamps_by(const Stage *stage) {
  bool found = false;
  for (guint i = 0; i < stage->object_count; i++) found |= !stage->objects[i].casts_shadow;
  for (guint i = 0; i < stage->light_count; i++) found |= stage->lights[i].parent_number >= 0;
  return found;
}

static void find_blockers(World *world) {
  vec3 low = splat(INFINITY), high = splat(-INFINITY);
  world->has_backdrop = false;
  for (guint i = 0; i < world->stage->object_count; i++) {
    world->has_backdrop |= world_lets_sky_by(world, i);
    if (world_lets_sky_by(world, i)) continue;
    const Box *box = &world->geometry.boxes[i];
    vec3 reach = lanes_abs(box->half_axes[0]) + lanes_abs(box->half_axes[1]) + lanes_abs(box->half_axes[2]);
    reach += 1e-4F * largest(reach + lanes_abs(box->centre));  // for rounding
    low = lanes_min(low, box->centre - reach);
    high = lanes_max(high, box->centre + reach);
  }
  world->blockers[0] = low;
  world->blockers[1] = high;
}

static bool may_hold(const World *world, unsigned object, Vec3 position) {
  return world_material(world, object)->is_volume &&
         bounds_distance(world->stage->objects[object].bounds, position) == 0;
}

// They are those that a ray from there leaves without having entered them.
Media world_media_at(const World *world, Vec3 position) {
  enum { MAX_SURFACES = 256 };
  Media entered = {0}, left = {0}, within = {0};
  Ray ray = {.origin = vec_of(v3_sub(position, world->geometry.origin)),
             .direction = normalize(vec(0.12F, 1, 0.23F)),
             .length = INFINITY};
  Hit hit;
  for (int i = 0; world->materials.any_volume && i < MAX_SURFACES &&
                  rays_first_hit(world, &ray, &(HitFilter){.min_opacity = 0.5F}, &hit);
       i++) {
    Point point;
    point_of_hit(world, &ray, &hit, &point);
    ray.origin = point.position - point.face * point.margin;
    if (!may_hold(world, hit.object, position)) continue;
    if (point.side > 0 || media_holds(&entered, point.material))
      media_cross(&entered, point.material, point.side > 0);
    else
      media_cross(&left, point.material, true);
  }
  while (left.count) media_cross(&within, left.entered[--left.count], true);
  return within;
}

bool world_update(World *world, const Stage *stage, bool all_maps, Error *error) {
  sampler_prepare();
  world->has_all_maps = all_maps;
  G_GNUC_UNUSED g_autoptr(Stage) earlier = (Stage *)g_steal_pointer(&world->stage);
  if (!materials_update(&world->materials, stage, all_maps, error) ||
      !geometry_update(&world->geometry, stage, geometry_origin_for(stage), error))
    return false;
  world->stage = resource_ref(stage);
  fogs_update(&world->fogs, stage, world->geometry.origin);
  world->camera = ray_camera_of(stage, &stage->viewpoint, &world->geometry);
  world->contacts = contacts_find(world->contacts, stage, &world->geometry, &world->materials);
  world->any_lets_lamps_by = any_lets_lamps_by(stage);
  find_blockers(world);
  world->camera_media = world_media_at(world, stage->viewpoint.frame.origin);
  return true;
}

void world_clear(World *world) {
  materials_clear(&world->materials);
  geometry_clear(&world->geometry);
  fogs_clear(&world->fogs);
  g_clear_pointer(&world->contacts, g_free);
  resource_unref((Stage *)g_steal_pointer(&world->stage));
}
