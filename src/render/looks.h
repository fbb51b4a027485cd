// Materials as rows of the uniform table, as programs, and as bound textures.
#pragma once

#include "render/frame.h"

// Makes a look for each material of the layout, and uploads the table.
void looks_gather(Frame *frame);
// The same for one material that need not be on any object.
Look look_alone(Frame *frame, const Material *material);

int look_row_on_page(const Frame *frame, const Look *look);
int look_page(const Frame *frame, const Look *look);
bool look_needs_tangents(const Look *look);
// Whether its shadow has holes, and so needs its colour map.
bool look_lets_light_through(const Look *look);

typedef struct LookUse {
  const char *vertex, *fragment;
  const char *view;  // the name of the function in views.glsl, without its prefix
  bool for_shadow;
  bool vertex_colors;
  bool stored_texels;  // leave the colour maps undecoded, for the probe
} LookUse;

// Makes its program current, and binds its maps and uniforms. 0 on failure.
GLuint look_bind(const Frame *frame, const Look *look, const LookUse *use, Error *error);
// After look_bind, for this or another look of the same kind.
void look_bind_row(const Frame *frame, const Look *look);
