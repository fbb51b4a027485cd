// What the rasteriser cannot know from a triangle alone, worked out by rays: how much of each light reaches the
// surfaces in view. Rays from the camera find those surfaces, as surfels, and each fragment then looks up the
// surfel that is most like itself. docs/estimates.md has the method.
#pragma once

#include "trace/trace.h"

// The surfels of a tile of cells lie together, and those of a cell follow each other from the nearest surface on.
// A surface has a surfel for its front, then perhaps one for its far side, then perhaps one for its coat.
enum { SURFEL_TILE = 16, CELL_COUNT_BITS = 6 };

// Each has four floats for each surfel.
// clang-format off
#define ESTIMATE_PLANES(X) \
  X(ESTIMATE_SURFACE)   /* the equation of its plane, from the camera; the last bits of x are its surfel_roles_of */ \
  X(ESTIMATE_SKY_MATTE) /* the shares of the environment's light that reach its matte lobe, and its glossy one */ \
  X(ESTIMATE_SKY_GLOSS) \
  X(ESTIMATE_BOUNCE_MATTE) /* the mean luminance that those lobes get from other surfaces */ \
  X(ESTIMATE_BOUNCE_GLOSS) /* the far side has what comes through traced glass; or see indirect/walks.h */ \
  X(ESTIMATE_BOUNCE_TILT)  /* the share by which the matte lobe's grows, for each unit that its normal tilts */ \
  X(ESTIMATE_GRAZING)      /* what a tilt of 1 towards it would gain beyond that, of glowing things' grazing light */ \
  X(ESTIMATE_GRAZING_FROM) /* the mean of that light's directions along the surface */ \
  X(ESTIMATE_FOG)          /* before it: the light that is scattered to the camera, and the share that passes */ \
  X(ESTIMATE_FOG_BEYOND)   /* the same before the backdrop; this has them for each cell instead */
// clang-format on
#define ESTIMATE_CONSTANT(name) name,
typedef enum EstimatePlane { ESTIMATE_PLANES(ESTIMATE_CONSTANT) ESTIMATE_PLANE_COUNT } EstimatePlane;

typedef struct Versioned {
  const void *data;  // NULL if the scene has no use for it
  uint64_t key;
} Versioned;

// A lamp's shadow starts with two words for each tile, for the matte lobe and the glossy one. Such a word is either
// the share of the light that reaches all of the tile, with SHADOW_IS_EVEN; or where, among these words, the share
// of surfel 0 would be, plus SHADOW_BIAS. A share holds the square roots of red, green and blue, in ten bits each.
enum { SHADOW_IS_EVEN = 1 << 30, SHADOW_BIAS = 1 << 29 };

typedef struct LampShadow {
  uint32_t *words;
  size_t count;
  uint64_t key;
} LampShadow;

// What a stage's estimates have, as far as that is known before any ray is cast. The programs depend only on this.
typedef struct EstimateKinds {
  bool lamp_shadows, sky_shadows, fog;
  bool bounces, tilts, grazing_glow;  // each needs the one before it
  // Of the glass or water that the camera is in, under `indirect`: its absorption in a metre, and the share of a
  // matte surface's light that total reflection sends back.
  Vec3 absorption;
  double trapped_share;
} EstimateKinds;

typedef struct Estimates {
  EstimateKinds kinds;
  int width, height;  // in cells
  double cells_per_pixel;
  size_t surfel_count;
  Versioned cells;  // a word for each: its first surfel, above CELL_COUNT_BITS for their number
  Versioned planes[ESTIMATE_PLANE_COUNT];
  const LampShadow **shadows;  // by the stage's lights; NULL where neither rays nor fog dim one
  int shadows_cast;            // anew, for this stage
} Estimates;

typedef struct EstimateRequest {
  double lens[2];    // where the camera's rays start, in metres right and up
  int round;         // each has other random numbers
  int rounds;        // whose pictures are averaged, and share the work
  int samples;       // as in the settings: with more, the estimates are closer
  bool antialiases;  // shadows are averaged over each pixel, and not taken at its centre
  bool is_draft;     // quick and rough
} EstimateRequest;

// For a whole picture through a pinhole.
static inline EstimateRequest estimate_request_for(const Stage *stage) {
  return (EstimateRequest){
      .rounds = 1, .samples = stage->settings->samples, .antialiases = stage->settings->samples > 1};
}

// Whether the shaders light it by lamps that are behind it. Smooth, solid glass shows none; and if it is traced,
// chains find them.
static inline bool material_is_lit_from_behind(const StageMaterial *material) {
  bool passes_lamps =
      material->features & FEATURE_TRANSMISSION &&
      (material->features & FEATURE_THIN || (material->row.roughness > 0 && !material->is_traced_glass));
  return passes_lamps || material->own_lobes.behind > 0 ||
         material->features & (FEATURE_TRANSLUCENCY | FEATURE_SUBSURFACE);
}

// Which further surfels a surface of this material has.
enum { HAS_FAR_SIDE = 1, HAS_COAT = 2 };
static inline unsigned surfel_roles_of(const StageMaterial *material) {
  bool has_far_side = material_is_lit_from_behind(material) || material->is_traced_glass;
  bool has_coat = material->features & FEATURE_CLEARCOAT || material->has_traced_sheen;
  return (has_far_side ? HAS_FAR_SIDE : 0) | (has_coat ? HAS_COAT : 0);
}

static inline bool light_has_ray_shadow(const StageLight *light) {
  return light->shadows && !light->shadow_map.size;
}
// ESTIMATE_FOG_BEYOND's light at a pixel's centre.
Vec3 estimates_fog_beyond(const Estimates *estimates, int x, int y);
bool stage_needs_estimates(const Stage *stage);

typedef struct Estimator Estimator;

// `lit` must outlast it.
Estimator *estimator_new(LitWorld *lit);
void estimator_free(Estimator *estimator);
// The first step of a run, for whoever wants it done early.
bool estimator_build_bvh(Estimator *estimator, const Stage *stage, Error *error);
// All the steps of a run that come before its rays.
bool estimator_find_kinds(Estimator *estimator, const Stage *stage, EstimateKinds *kinds, Error *error);
// The result lasts until the next call. What the stage's keys allow is kept from the last, but never shows.
const Estimates *estimator_run(Estimator *estimator, const Stage *stage, const EstimateRequest *request,
                               Error *error);
