// A stage's triangles in a BVH. All of the tracer's places are floats, measured from `origin`.
#pragma once

#include "rays/embree.h"
#include "rays/vectors.h"
#include "stage/stage.h"

// From a mesh's space.
typedef struct Transform {
  vec3 axes[3], position;
  vec3 normal_axes[3];  // the inverse transpose, up to a positive factor
  float handedness;     // -1 if it mirrors
} Transform;

// Around an object, and turned with it.
typedef struct Box {
  vec3 centre, half_axes[3];
} Box;

static inline float box_radius(const Box *box) {
  return sqrtf(dot(box->half_axes[0], box->half_axes[0]) + dot(box->half_axes[1], box->half_axes[1]) +
               dot(box->half_axes[2], box->half_axes[2]));
}

typedef struct Geometry {
  RTCDevice device;
  Derived *mesh_trees;  // the BVHs of large or repeated meshes, which outlive a stage
  RTCScene scene;       // numbers its geometries as the stage does its objects
  uint64_t key;
  Vec3 origin;
  Bounds bounds;          // in the world
  Transform *transforms;  // these two are by object
  Box *boxes;
} Geometry;

static inline vec3 transform_vector(const vec3 axes[3], const float *v) {
  return axes[0] * v[0] + axes[1] * v[1] + axes[2] * v[2];
}
static inline vec3 transform_point(const Transform *transform, const float *p) {
  return transform_vector(transform->axes, p) + transform->position;
}

// Where floats are fine enough for what the camera looks at. It stays the same through an orbit.
Vec3 geometry_origin_for(const Stage *stage);
// Starts from a zeroed Geometry, and keeps what still fits. The stage must outlive the rays that are cast.
bool geometry_update(Geometry *geometry, const Stage *stage, Vec3 origin, Error *error);
void geometry_clear(Geometry *geometry);
