// The scene as one face of a shadow source sees it: where each object falls, and what of that can cast a shadow.
#pragma once

#include "raster/shadow_plan.h"

// A footprint has x and y in the face's plane, and z along its axis.
typedef struct Face {
  ShadowPlan *plan;
  const Stage *stage;
  const Visible *visible;
  const ShadowSource *source;
  ShadowMap map;       // what its levels share
  double reach;        // how far its plane extends from the middle
  Bounds *footprints;  // of every object
  Bounds *shadows;     // the part of each footprint that can shade anything
  Bounds seen;         // of all that is in view, in the world
} Face;

// Fills in `footprints` and `shadows`.
void face_find_shadows(Face *face);
// Where the hull of some points falls on the face. Perspective cuts it at `near`.
Bounds face_footprint(const Face *face, const Vec3 *world_points, int count, double near);
CasterKind face_caster_kind(const Face *face, const StageObject *object);

// What two footprints have in common, at the depths of the first.
static inline Bounds overlap(Bounds a, Bounds b) {
  Bounds both = {v3(greater(a.min.x, b.min.x), greater(a.min.y, b.min.y), a.min.z),
                 v3(lesser(a.max.x, b.max.x), lesser(a.max.y, b.max.y), a.max.z)};
  return bounds_is_empty(both) || bounds_is_empty(b) ? bounds_empty() : both;
}

static inline double breadth(Bounds b) { return greater(b.max.x - b.min.x, b.max.y - b.min.y); }
