// Objects that can be drawn in one instanced call.
#pragma once

#include "raster/frustum.h"
#include "raster/material_program.h"

// A bit each, so that a draw can name several.
typedef enum BatchGroup {
  BATCHES_OPAQUE = 1,
  BATCHES_LAYERED = 2,  // what lies behind them shows
  BATCHES_ALL = 3,
} BatchGroup;

typedef struct Batch {
  const StageObject *object;  // its first
  guint material;             // of the first instance; the others differ only in their row
  const Mesh *mesh;
  bool mirrored, draws_backs;
  BatchGroup group;
  guint first, count;  // of instances
  double order;
} Batch;

typedef struct Batches {
  GArray *list;  // of Batch
  const GpuBuffer *instances;
  unsigned groups;  // that occur in it
} Batches;

typedef struct BatchRequest {
  const GArray *items;
  Vec3 origin;           // that the instances' places are measured from
  bool draws_backs;      // of every object
  bool layers;           // else every batch counts as opaque
  const Affine *worlds;  // in place of the stage's objects' own, or NULL
} BatchRequest;

// Uploads the instances. Opaque batches come nearest first, so that hidden pixels are never shaded.
Batches batches_build(const Painter *painter, const BatchRequest *request, GpuBuffer *instances);
void batches_clear(Batches *batches);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Batches, batches_clear)

bool batches_draw(const Painter *painter, const Batches *batches, unsigned groups, const MaterialPass *pass,
                  Error *error);
// Points the bound vertex array at instances from `first` on.
void instances_attach(const GpuBuffer *instances, guint first);

// Fragments of one run are shaded by one program from one row of the material table.
static inline guint gbuffer_run_of(guint material, bool vertex_colors) { return 2 * material + vertex_colors; }
// Has the driver get ready to draw the first `count` opaque ones, and draws nothing.
void batches_warm_up(const Painter *painter, const Batches *batches, guint count, const MaterialPass *pass);
