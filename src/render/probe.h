// Explains one pixel, by asking the shaders that draw it, or by tracing its paths.
#pragma once

#include "render/renderer.h"

// The table that `moonlit probe --json` prints; docs/explaining.md describes it.
Document *renderer_probe(Renderer *renderer, const Scene *scene, const Settings *settings, int x, int y,
                         Error *error);
// The object at a pixel, or NULL, and the depth there.
bool renderer_pick(Renderer *renderer, const Scene *scene, const Settings *settings, int x, int y,
                   const Object **object, double *depth, Error *error);
