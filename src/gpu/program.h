// Shader programs, assembled from files and compiled once for each recipe.
#pragma once

#include <glad/gl.h>

#include "base/glsl.h"

typedef struct Recipe {
  const char *vertex, *fragment;  // names under shaders/
  const char *defines;
  GlslSwap swaps[3];  // ends in a zeroed one
  uint64_t version;   // of the user's files in it; another version replaces the program
} Recipe;

// The texture unit of a sampler, or the binding of a uniform block. A list of them ends in a zeroed one.
typedef struct Binding {
  const char *name;
  int index;
} Binding;

typedef struct Programs {
  GHashTable *by_recipe;
  char *preamble;  // defines for every program
  const Binding *samplers, *blocks;
  Sources *sources;  // the files that were read
} Programs;

Programs *programs_new(const char *preamble, const Binding *samplers, const Binding *blocks);
void programs_free(Programs *programs);
// Makes it current and returns it; 0 on failure, with the file and line that the compiler blames.
// If MOONLIT_DUMP_SHADERS names a folder, each stage's joined text is written there.
GLuint programs_use(Programs *programs, const Recipe *recipe, Error *error);
// Forgets them all if one of their files has changed, and says so.
bool programs_poll(Programs *programs);
