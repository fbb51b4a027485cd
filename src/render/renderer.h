// Scenes into pictures. The renderer only reads the scene, and the same code serves the window and files.
#pragma once

#include "gpu/context.h"
#include "render/picture.h"
#include "scene/layout.h"

typedef struct Renderer Renderer;

typedef enum Pass { PASS_PREPARE, PASS_SHADOWS, PASS_FORWARD, PASS_DISPLAY, PASS_COUNT } Pass;
extern const char *const pass_names[PASS_COUNT];

typedef struct RenderStats {
  double seconds[PASS_COUNT];
  int objects, lights, draws, shadow_maps, shadow_maps_redrawn;
  long triangles;
} RenderStats;

typedef struct RenderRequest {
  const Scene *scene;
  const Settings *settings;
  bool wants_linear, wants_display;
  double caption_scale;  // for a picture whose pixels are not those that the script counts in; 0 means 1
  RenderStats *stats;    // may be NULL. Asking makes each pass wait for the GPU
} RenderRequest;

// Opens its own GL context, which belongs to the calling thread.
Renderer *renderer_open(int device, Error *error);
void renderer_close(Renderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Renderer, renderer_close)

const GpuContext *renderer_context(const Renderer *renderer);
int renderer_lights_per_block(const Renderer *renderer);
// Of every kind that it makes, counted by asking the driver; for finding leaks.
int renderer_count_gl_objects(const Renderer *renderer);
// Whether a shader file has changed since the last call; the next render then compiles it afresh.
bool renderer_poll_shaders(Renderer *renderer);

Picture *renderer_draw(Renderer *renderer, const RenderRequest *request, Error *error);
// For each pixel's centre: 1 + the object's index in the scene's layout, or 0; its depth; and N·V.
// Each object's depth is changed by its own share of `nudge`, so surfaces that coincide swap places with its sign.
Image *renderer_survey(Renderer *renderer, const Scene *scene, const Settings *settings, double nudge,
                       Error *error);
