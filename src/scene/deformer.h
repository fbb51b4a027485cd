// A mesh that morph targets and the joints of a skin bend.
#pragma once

#include "scene/mesh.h"

typedef struct Influence {
  uint32_t joint;
  float weight;  // those of a vertex add up to 1, or to 0 where no joint holds it
} Influence;

// What is added to each vertex at full weight, laid out as in the mesh; NULL for an attribute that stays.
typedef struct MorphTarget {
  float *offsets[ATTRIBUTE_COUNT];
} MorphTarget;

// Its lists belong to the model.
typedef struct Deformer {
  Mesh *rest;  // unfinished; without normals, they are worked out for each pose
  MorphTarget *targets;
  size_t target_count;
  Influence *influences;
  size_t influences_per_vertex;
  size_t joint_count;  // above any influence's joint
} Deformer;

// Once the influences are filled in: makes each vertex's add up to 1, and counts the joints.
void deformer_finish(Deformer *deformer);
// A finished mesh; the same one for the same pose, while anyone holds it. `joints` take the mesh at rest to each
// joint's present place, and may be NULL.
Mesh *deformer_pose(const Deformer *deformer, const double *weights, const Affine *joints);
