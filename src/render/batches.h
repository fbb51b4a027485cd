// Objects that can be drawn in one instanced call.
#pragma once

#include "render/looks.h"

typedef struct Batch {
  const Look *look;
  const Mesh *mesh;
  Item item;  // the first
  bool mirrored, draws_backs, draws_fronts, blended;
  guint first, count;  // of instances
  double order;
} Batch;

// Uploads the instances, as offsets from `origin`. Opaque batches come first, the nearer before the farther so that
// hidden pixels are never shaded; then the blended ones, back to front.
GArray *batches_build(const Frame *frame, const GArray *items, Vec3 origin, bool for_shadow, GpuBuffer *instances);

typedef struct BatchPass {
  LookUse use;
  const GpuBuffer *instances;
  // Called when another program has become current.
  void (*set_uniforms)(GLuint program, const void *user);
  const void *user;
} BatchPass;

// Draws the blended batches or the opaque ones.
bool batches_draw(const Frame *frame, const GArray *batches, bool blended, const BatchPass *pass, Error *error);
