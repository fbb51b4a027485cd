// The program that draws a material in one pass, with its maps and uniforms bound.
#pragma once

#include "raster/glass.h"
#include "raster/material_table.h"
#include "raster/planes.h"

// What a pass draws with.
typedef struct Painter {
  Device *device;
  const Stage *stage;
  const MaterialTable *materials;
} Painter;

// How much of a material a pass's shaders read.
typedef enum MaterialUse {
  USE_OUTLINE,   // only where it is there: its alpha
  USE_SURFACE,   // its maps too
  USE_LIGHTING,  // and its shading
} MaterialUse;

// What happens to a surface that is partly there.
typedef enum Translucence { DRAWN_SOLID, DRAWN_IF_MOSTLY_THERE, DRAWN_BLENDED } Translucence;

typedef struct MaterialPass {
  const char *vertex, *fragment;
  DrawState state;
  MaterialUse use;
  Translucence translucence;
  PlaneNeeds needs;
  const ShaderInputs *inputs;
  Refraction refraction;  // for the see-through materials, where there is a picture behind them
  bool clustered;
  bool has_texels;     // the maps have been read already, or are not wanted
  bool stored_texels;  // leaves the colour maps undecoded, for the probe
  // Called when another program has become current.
  void (*set_uniforms)(const Program *program, const void *user);
  const void *user;
} MaterialPass;

// Remembers what is bound, so that a row of like materials binds it once. Start each pass with a zeroed one.
typedef struct BoundMaterial {
  bool is_bound;
  uint64_t kind;
  const Program *placed;  // the program, if it wants to know its objects' own space
} BoundMaterial;

bool material_bind(const Painter *painter, const MaterialPass *pass, guint material, bool vertex_colors,
                   BoundMaterial *bound, Error *error);

// For the next draw, all of whose objects have the same own space as this one.
void material_place(const BoundMaterial *bound, const StageObject *object);
// See programs_prepare.
void material_prepare(const Painter *painter, const MaterialPass *pass, guint material, bool vertex_colors);

// Clusters belong to pixels, and the other interpolations light other points. Derivatives need neighbouring pixels
// to loop over the same lights.
static inline bool material_takes_clusters(const StageMaterial *material) {
  return material->interpolation == INTERPOLATION_FRAGMENT &&
         !(material->shader && material->shader->needs_its_triangle);
}

static inline bool material_masks(const StageMaterial *material, bool vertex_colors) {
  return material->has_cutouts || (vertex_colors && material->alpha == ALPHA_MASK);
}

static inline bool mesh_has_colors(const Mesh *mesh) { return mesh->attributes[ATTRIBUTE_COLOR] != NULL; }
