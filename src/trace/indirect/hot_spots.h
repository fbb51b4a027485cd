// A narrow spot, or a lamp or a glowing thing close to a wall or in a shade, puts all its light on a patch that few
// rays would find. So photons from the lamp become small lamps there (Keller 1997), which are sampled. Only close
// to a patch, where rays do find it, the light is left to them.
#pragma once

#include "trace/estimate/gloss.h"
#include "trace/indirect/cache.h"
#include "trace/indirect/highlight.h"

typedef struct Photon {
  vec3 position, far_position, normal;
  vec3 near, far;  // its intensity along the normal, on the side of the lamp and on the other
  Highlight highlight;
} Photon;

// What it sends to a place.
typedef struct PhotonLight {
  Ray ray;         // from there to it
  vec3 intensity;  // that way
} PhotonLight;

PhotonLight photon_light_at(const Photon *photon, vec3 place);

// A zeroed one is empty.
typedef struct HotSpots {
  GArray *photons;
  LightTree tree;
  GArray *fluxes;  // of each nearby lamp, and then of all glowing things together; 0 if it has no hot spot
  float widest;    // the area of the largest patch that counts
  float mean_area;
} HotSpots;

// `reach` is about how far the surfels' rays go.
void hot_spots_find(HotSpots *spots, const Work *work, float reach, bool only_of_lamps);
void hot_spots_clear(HotSpots *spots);

static inline bool hot_spots_exist(const HotSpots *spots) { return spots->tree.nodes != NULL; }

// Its light must leave where it lands, and evenly.
static inline bool can_be_hot(const RayMaterial *material) {
  return !material->is_mirror && !(material->staged->features & FEATURE_SUBSURFACE);
}

// The share of this lamp's light at a point that belongs to a hot spot.
float hot_share(const HotSpots *spots, const Lamps *lamps, const Lamp *lamp, vec3 position, vec3 normal);
// Likewise for that of glowing things.
float hot_share_of_glow(const HotSpots *spots, const Work *work, vec3 position, vec3 normal);
// The share of a hot site's light that is left to a ray from this point.
float hot_share_of_ray(const HotSpots *spots, const Site *hot, vec3 position, vec3 normal);

typedef struct HotReceiver {
  vec3 position, normal;
  vec4 weight;  // on the mean luminance that it gets
  vec4 *sum;
  float random;
  GlossLobe lobe;  // zeroed for a matte one
} HotReceiver;

// One sample for each, of up to BUNDLE.
void hot_spots_sample(const HotSpots *spots, const World *world, const HotReceiver *receivers, int count);
