// Boxes of fog. Their density has a closed integral along any ray, so what passes it is exact and free of noise.
#pragma once

#include "rays/medium.h"
#include "stage/stage.h"

typedef struct Fog {
  vec3 axes[3], corner;  // take a place to the box's own, which run from 0 to 1
  vec3 wisps;            // how many fit along each of its sides
  Medium medium;         // on its floor, before the noise
  float thinning;        // its height over its falloff
  float noise;
  float wisp_depth;  // the optical depth that a typical wisp adds
} Fog;

// A zeroed one is empty.
typedef struct Fogs {
  Fog *all;
  int count;
} Fogs;

void fogs_update(Fogs *fogs, const Stage *stage, Vec3 origin);
static inline void fogs_clear(Fogs *fogs) {
  g_free(fogs->all);
  *fogs = (Fogs){0};
}

// The part of the ray that is in it.
Segment fog_segment(const Fog *fog, const Ray *ray);
// Its extinction at a place within it.
float fog_density(const Fog *fog, vec3 position);
// The optical depth of a part of that segment, were there no noise.
float fog_mean_depth(const Fog *fog, const Ray *ray, Segment segment);

// From the first that the ray enters to the last that it leaves.
Segment fogs_segment(const Fogs *fogs, const Ray *ray);
// The optical depth up to `distance`, which may be past the ray's length. e to the minus that passes.
float fogs_depth(const Fogs *fogs, const Ray *ray, float distance);
static inline float fogs_passing(const Fogs *fogs, const Ray *ray, float distance) {
  return fogs->count ? expf(-fogs_depth(fogs, ray, distance)) : 1;
}
// The inverse of fogs_depth. `whole` is the depth of all the ray, and no less than `depth`.
float fogs_distance_at(const Fogs *fogs, const Ray *ray, float depth, float whole);
// One of those at this distance along the ray, by its share of the density; NULL if there is none.
const Fog *fogs_pick(const Fogs *fogs, const Ray *ray, float distance, float random);
