// Scenes into pictures, by either renderer. It only reads the scene, and the same code serves the window and files.
#pragma once

#include "picture/picture.h"
#include "raster/raster.h"
#include "scene/layout.h"

typedef struct Renderer Renderer;

typedef struct RenderRequest {
  const Scene *scene;
  const Settings *settings;
  bool wants_linear, wants_display;
  double caption_scale;  // for a picture whose pixels are not those that the script counts in; 0 means 1
  RenderStats *stats;    // of the rasteriser; may be NULL. Asking makes each pass wait for the GPU
  long seed;             // of the path tracer
} RenderRequest;

// Opens its own GL context, which belongs to the calling thread.
Renderer *renderer_open(int device, Error *error);
void renderer_close(Renderer *renderer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Renderer, renderer_close)

// A picture in three steps, for whoever shows it while it refines. renderer_begin resolves the scene, which may
// then change. Probes and picks may come between the steps; another picture ends this one.
bool renderer_begin(Renderer *renderer, const RenderRequest *request, Error *error);
// Works for about this long. The picture is finished when progress->done reaches progress->total.
bool renderer_advance(Renderer *renderer, double seconds, RenderProgress *progress, Error *error);
// The picture so far. The request is the one that began it; its scene gives the captions and markers.
Picture *renderer_read(Renderer *renderer, const RenderRequest *request, Error *error);
// All three, to the end.
Picture *renderer_draw(Renderer *renderer, const RenderRequest *request, Error *error);

// See raster_id_pass; the indices are those of the scene's Layout.
Image *renderer_id_pass(Renderer *renderer, const Scene *scene, const Settings *settings, double nudge,
                        Error *error);

const GpuContext *renderer_context(const Renderer *renderer);
int renderer_lights_per_block(const Renderer *renderer);
int renderer_count_gl_objects(const Renderer *renderer);
bool renderer_poll_shaders(Renderer *renderer);
