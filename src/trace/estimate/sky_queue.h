// Rays to the sky that wait to be cast together, each with what it adds to some sums if it gets through.
#pragma once

#include "trace/estimate/sky_shadow.h"

typedef struct SkyQueue {
  const Work *work;
  ThroughGlass glass;
  int count;
  Ray rays[MAX_BATCH_RAYS];
  vec4 weights[MAX_BATCH_RAYS];
  RatioSums *sums[MAX_BATCH_RAYS];
} SkyQueue;

// An initialiser would also clear the arrays, which takes time.
static inline void sky_queue_start(SkyQueue *queue, const Work *work, ThroughGlass glass) {
  queue->work = work;
  queue->glass = glass;
  queue->count = 0;
}

static inline void sky_queue_flush(SkyQueue *queue) {
  vec3 passing[MAX_BATCH_RAYS];
  sky_rays_cast(queue->work, queue->rays, queue->count, queue->glass, passing);
  for (int i = 0; i < queue->count; i++) queue->sums[i]->part += queue->weights[i] * with_mean(passing[i]);
  queue->count = 0;
}

static inline void sky_queue_add(SkyQueue *queue, Ray ray, vec4 weight, RatioSums *sums) {
  queue->rays[queue->count] = ray;
  queue->weights[queue->count] = weight;
  queue->sums[queue->count++] = sums;
  if (queue->count == MAX_BATCH_RAYS) sky_queue_flush(queue);
}

static inline const TileGuide *sky_guide_for(const SkyWork *sky, int tile, uint32_t surfel) {
  static const TileGuide unguided = {.states = {[0 ... SKY_BINS - 1] = SKY_UNSURE}};
  return sky_guide_holds(sky->work, tile, surfel) ? &sky->guides[tile] : &unguided;
}
