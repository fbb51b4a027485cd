// A stage's materials, as rays ask about them.
#pragma once

#include "rays/own_shader.h"
#include "stage/stage.h"

typedef struct RayMaterial {
  vec3 absorption;  // inside it, per metre
  const StageMaterial *staged;
  OwnProgram *own;     // NULL without a shader
  Texture *textures;   // by role; NULL without maps
  unsigned map_roles;  // a bit for each of those that is there
  bool may_be_missed;  // by its opacity or its alpha
  bool is_glass;       // solid or thin
  bool is_solid_glass;
  bool is_volume;       // paths keep track of being in it: solid glass, or a translucent body that absorbs
  bool has_inside;      // it is a volume, or light walks under its surface
  bool is_clear_sheet;  // thin and smooth glass, which light passes in a straight line
  bool is_mirror;       // see material_is_mirror_like
  bool throws_photons;  // they carry what it reflects of small sources: it is a metal, glass, or anything polished
  bool glows;
  bool may_hold_lamps;  // it has `subsurface`, and a lamp lies within the bounds of one of its objects
} RayMaterial;

typedef struct Materials {
  RayMaterial *all;
  guint count;
  GHashTable *images;    // what image_resolve gave, by the image's serial number and use
  GHashTable *programs;  // of OwnProgram, by its key
  bool any_missed, any_single_sided, any_glass, any_volume, any_clear_sheet, any_dispersion, any_twins,
      any_subsurface, any_shader;
} Materials;

// Starts from zeroed Materials. Without `all_maps`, it spares the memory of those that no shadow depends on.
bool materials_update(Materials *materials, const Stage *stage, bool all_maps, Error *error);
// Fails if a shader has not ended at some point, since the last update.
bool materials_check(const Materials *materials, Error *error);
void materials_clear(Materials *materials);
