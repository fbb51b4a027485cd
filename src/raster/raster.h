// The rasteriser: a renderer on OpenGL 3.3, and the questions that only its shaders can answer.
#pragma once

#include "gpu/context.h"
#include "raster/stats.h"
#include "stage/probed.h"
#include "trace/trace.h"

typedef struct Raster Raster;

// Opens its own GL context, which belongs to the calling thread. `host` may be NULL; see gpu_join. Close it as a
// Backend, before `lit`. `first` is the stage that it is about to draw, or NULL.
Raster *raster_open(int device, const GpuHost *host, LitWorld *lit, const Stage *first, Error *error);
Backend *raster_backend(Raster *raster);

const GpuContext *raster_context(const Raster *raster);
// Starts the counts afresh. With `times_passes`, each pass waits for the GPU, so that it can be timed.
void raster_reset_stats(Raster *raster, bool times_passes);
RenderStats raster_stats(const Raster *raster);
// Of every kind that it makes, counted by asking the driver; for finding leaks.
int raster_count_gl_objects(const Raster *raster);
// Whether a shader file has changed since the last call; the next picture then compiles it afresh.
bool raster_poll_shaders(Raster *raster);

// The calls below may come between a picture's begin and its end.

// RGBA floats for each pixel's centre: 1 + the nearest object's index in the stage, or 0; its depth; and N·V.
// Each object's depth is changed by its own share of `nudge`, so surfaces that coincide swap places with its sign.
Image *raster_id_pass(Raster *raster, const Stage *stage, double nudge, Error *error);

bool raster_probe(Raster *raster, const Stage *stage, int x, int y, ProbedPixel *pixel, Error *error);

typedef struct BrdfSample {
  Vec3 to_light, to_viewer;  // of any length, about N = +Z
  Vec3 diffuse, specular;    // the results: the BRDF times the cosine
} BrdfSample;

// Runs the shading of the stage's first material, without its maps.
bool raster_brdf(Raster *raster, const Stage *stage, BrdfSample *samples, size_t count, Error *error);
