// What a NAME, as for --set, stands for in a scene.
#pragma once

#include "scene/scene.h"

typedef struct Named {
  const Param *param;  // either this,
  const Field *field;  // or this of `thing`; neither if the scene has no such name
  Thing *thing;
  const char *detail;  // the component or uniform that follows them, or ""
} Named;

Named named_in(const Scene *scene, const char *name);
// A copy of its present value; nil if it has none, or none that --set could say.
Value named_value(const Named *named, Arena *arena);
