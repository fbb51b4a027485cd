// A fragment is a surface as one pixel sees it, before any light: shaders/fragment.glsl's struct. Each of its
// vectors is a plane, and a material needs only some of them.
#pragma once

#include "stage/stage.h"

// What a picture asks of every fragment.
typedef struct PlaneNeeds {
  bool data;         // what only the data views show
  bool reflections;  // how much of an environment map a pixel sees
  bool glints;       // and how much of a lamp; see shaders/light/glint.glsl
} PlaneNeeds;

typedef uint64_t Planes;  // a bit for each

Planes planes_of(const StageMaterial *material, bool vertex_colors, PlaneNeeds needs);
static inline int planes_count(Planes planes) { return __builtin_popcountll(planes); }
// EACH_PLANE(X) as X(member, slot) for each that is there, and a flag HAS_PLANE_member for those that may be
// missing.
void planes_define(GString *defines, Planes planes);
