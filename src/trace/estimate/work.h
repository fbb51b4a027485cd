// What the estimator's passes work with.
#pragma once

#include "trace/estimate/filter.h"
#include "trace/estimate/pattern.h"
#include "trace/estimate/surfels.h"
#include "trace/glow/field.h"
#include "trace/lit_world.h"

enum { TYPICAL_PIXELS = 640 * 360 };

// A zeroed one is empty. No pass finds in it what another left.
typedef struct Workspace {
  FilterMemory filter;
  Scratch sums[2], ratios, words[2], flags[2];
} Workspace;

typedef struct Work {
  const LitWorld *lit;
  const World *world;
  const Surfels *surfels;
  Pyramid *pyramid;
  Workspace *space;
  const vec4 *points;  // of the pattern
  int effort;          // each step doubles the rays for a surfel
  int round;
  float brightest_sky;                     // outside its peaks, as the sum of three channels
  const GlowField *glow_field;             // NULL if nothing glows, or its light is not wanted
  const struct FogShafts *fog_shafts;      // NULL in clear air
  const struct FogGlow *fog_glow;          // likewise
  const struct PhotonBeams *photon_beams;  // NULL without `indirect`
  const bool *mirrored_edges;              // for each surfel, or NULL; see mirrored_edges.h
  bool antialiases;                        // shadows are averaged over each cell, and not taken at its middle
} Work;

static inline size_t work_surfel_count(const Work *work) { return work->pyramid->levels->count; }

static inline const StageMaterial *surfel_material(const Work *work, uint32_t index) {
  return stage_material(work->world->stage, work->surfels->hits[index].hit.object);
}

// The rays of this picture, over those of a small one at the default samples.
static inline float work_ray_scale(const Work *work) {
  return (float)work->pyramid->levels->width * (float)work->pyramid->levels->height * exp2f((float)work->effort) /
         TYPICAL_PIXELS;
}

#define OPEN_SHARE (1 / 3.0F)  // of the sky; a place that sees more has little noise

// For light that a large picture shows no more of than a typical one, so that it needs no more rays either.
static inline Work work_eased(Work work) {
  work.effort -= work.effort < 0;
  return work;
}

// The side of a cell of the picture, were it as far from the camera as this place, but no nearer than `least`.
static inline float work_cell_size(const Work *work, vec3 position, float least) {
  const Viewpoint *view = &work->world->camera.view;
  float distance = view->orthographic ? 1 : maxf(length(position - vec_of(view->frame.origin)), least);
  return maxf(2 * (float)view->half_height / (float)work->pyramid->levels->height * distance, 1e-15F);
}

// A run of the pattern's points.
typedef struct Share {
  uint32_t first;
  int count;
  float area;  // in cells, that it stands for
} Share;

// A surfel's points, at `count` for each 2 × 2 cells. If it is sparse, pattern_picks must have picked it.
static inline Share share_of_block(const Work *work, const Surfel *surfel, float count, Sparseness sparseness) {
  float area = (float)(1 << 2 * sparseness);
  int own = MAX((int)(count * area / 4), 1);
  return (Share){pattern_start(surfel->x >> sparseness, surfel->y >> sparseness, own, work->round), own, area};
}

// Smooths over all of the picture.
static inline FilterJob work_filter_job(const Work *work, const RatioSums *sums, const Sparseness *sparseness,
                                        vec4 *ratios) {
  return (FilterJob){.pyramid = work->pyramid,
                     .memory = &work->space->filter,
                     .sums = sums,
                     .ratios = ratios,
                     .top = WIDEST_FILTER,
                     .sparseness = sparseness};
}

static inline bool work_filter(const Work *work, const RatioSums *sums, const Sparseness *sparseness, vec4 *ratios,
                               Error *error) {
  FilterJob job = work_filter_job(work, sums, sparseness, ratios);
  return filter_ratios(&job, error);
}

static inline void workspace_clear(Workspace *space) {
  filter_memory_clear(&space->filter);
  scratch_clear(&space->ratios);
  for (int i = 0; i < 2; i++) {
    scratch_clear(&space->sums[i]);
    scratch_clear(&space->words[i]);
    scratch_clear(&space->flags[i]);
  }
}
