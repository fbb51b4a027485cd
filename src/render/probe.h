// Explains one pixel, by asking the shaders that draw it, or by tracing its paths.
#pragma once

#include "render/renderer.h"

// In three steps, of which only the second needs a renderer, and may run on another thread than the scene's.
typedef struct PixelProbe PixelProbe;

PixelProbe *pixel_probe_new(const RenderRequest *request, int x, int y, Derived *derived, Error *error);
bool pixel_probe_run(PixelProbe *probe, Renderer *renderer, Error *error);
// The table that `moonlit probe --json` prints; docs/explaining.md describes it. The scene must not have changed.
Document *pixel_probe_describe(const PixelProbe *probe, Scene *scene);
void pixel_probe_free(PixelProbe *probe);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PixelProbe, pixel_probe_free)

// All three.
Document *renderer_probe(Renderer *renderer, Scene *scene, const Settings *settings, int x, int y, Error *error);
