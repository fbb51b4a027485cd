// A stage's surfaces, made ready for rays. Both renderers ask the same one. Any thread may read it.
#pragma once

#include "rays/camera.h"
#include "rays/contacts.h"
#include "rays/fog.h"
#include "rays/geometry.h"
#include "rays/material.h"
#include "rays/media.h"

typedef struct World {
  const Stage *stage;  // a reference; NULL until an update has succeeded
  Geometry geometry;
  Materials materials;
  Fogs fogs;
  RayCamera camera;
  Media camera_media;
  bool has_all_maps;
  bool any_lets_lamps_by;  // an object casts no shadow, or holds a lamp
  bool has_backdrop;
  vec3 blockers[2];   // the corners of a box around all but the backdrops
  Contact *contacts;  // by object
} World;

static inline const RayMaterial *world_material(const World *world, unsigned object) {
  return &world->materials.all[world->stage->objects[object].material];
}

// A backdrop, such as a studio's, is not drawn from outside and casts no shadow. The environment shines in through
// it.
static inline bool world_lets_sky_by(const World *world, unsigned object) {
  const RayMaterial *material = world_material(world, object);
  return !world->stage->objects[object].casts_shadow && !material->staged->double_sided && !material->is_glass;
}

// What the camera sees through glass is the backdrop alone, as it is beside the glass. Nor does a floor let light
// up.
static inline bool sky_passes_backdrops(vec3 direction, bool is_line_of_sight) {
  return direction[1] > 0 && !is_line_of_sight;
}

// If so, it meets nothing but backdrops.
static inline bool ray_misses_blockers(const World *world, const Ray *ray) {
  vec3 scale = 1 / (ray->direction + 1e-30F);
  vec3 a = (world->blockers[0] - ray->origin) * scale, b = (world->blockers[1] - ray->origin) * scale;
  return maxf(largest(lanes_min(a, b)), 0) > minf(-largest(-lanes_max(a, b)), ray->length);
}

// The volumes that hold a place in the world.
Media world_media_at(const World *world, Vec3 position);

// Whether rays through this stage meet the same as through the world's own.
bool world_fits(const World *world, const Stage *stage);
// Starts from a zeroed World, and keeps what the stage's keys allow.
bool world_update(World *world, const Stage *stage, bool all_maps, Error *error);
void world_clear(World *world);
