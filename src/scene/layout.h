// The scene's tree flattened into the world: what a renderer reads.
#pragma once

#include "scene/scene.h"
#include "scene/slab.h"

typedef struct PlacedObject {
  const Object *object;
  const Material *material;
  Affine world;   // from its mesh's space
  Bounds bounds;  // in the world; may be larger than the triangles
  bool casts_shadow;
} PlacedObject;

typedef struct PlacedLight {
  const Light *light;
  Vec3 position, direction;
  Vec3 strength;
  Affine frame;  // see light_frame
} PlacedLight;

// See object_is_region.
typedef struct PlacedRegion {
  const Object *object;
  Affine world;  // from the square or cube of side 1 around the origin
} PlacedRegion;

// Only what is visible, and of objects only those with triangles.
typedef struct Layout {
  GArray *objects;  // of PlacedObject
  GArray *lights;   // of PlacedLight, as created
  GArray *regions;  // of PlacedRegion
} Layout;

// Reuses the arrays of a layout that was filled before.
void layout_fill(Layout *layout, Scene *scene);
void layout_clear(Layout *layout);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static inline const PlacedObject *layout_object(const Layout *layout, guint index) {
  return &g_array_index(layout->objects, PlacedObject, index);
}
static inline const PlacedLight *layout_light(const Layout *layout, guint index) {
  return &g_array_index(layout->lights, PlacedLight, index);
}
static inline const PlacedRegion *layout_region(const Layout *layout, guint index) {
  return &g_array_index(layout->regions, PlacedRegion, index);
}

static inline Slab slab_of(const PlacedObject *placed) {
  return slab_of_box(placed->object->mesh->bounds, &placed->world);
}
// Whether the point is within the object's own box.
static inline bool box_holds(const PlacedObject *placed, Vec3 point) {
  return bounds_distance(placed->bounds, point) == 0 &&
         box_contains(placed->object->mesh->bounds, &placed->world, point);
}
// A light's parent does not block it; nor do the parts of a model that is its parent.
bool object_blocks_light(const PlacedObject *placed, const Light *light);
