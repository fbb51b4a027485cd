// How a surface scatters light: the shaders' formulas, with a mixture of lobes to sample them by.
#pragma once

#include "rays/medium.h"
#include "trace/lobes/refraction.h"

typedef enum Lobe {
  LOBE_MATTE,
  LOBE_MIRROR,
  LOBE_PHONG,
  LOBE_BLINN,
  LOBE_COAT,
  LOBE_SHEEN,
  LOBE_TRANSLUCENT,
  LOBE_PHASE,
  LOBE_THIN_GLASS,
  LOBE_REFRACTION,
  // These two have no direction to sample or to weigh: the path goes straight on, or walks under the surface.
  LOBE_CLEAR_SHEET,
  LOBE_SUBSURFACE,
} Lobe;

typedef struct Bsdf {
  Basis basis, coat_basis;
  Facets facets, coat_facets;
  vec3 smooth;                          // the normal that parts the near side from the far
  vec3 refracted, through_sheet, sunk;  // the colours of LOBE_REFRACTION's far side, and of the last two lobes
  vec3 albedo;                          // of the near side, in an even surround
  vec3 gloss_albedo;                    // the part of that which its highlight and its coat give
  vec3 rest_gain;                       // below 1 where its formula gives out more light than arrives
  const Surface *surface;               // NULL for a bare boundary, or a medium
  Boundary boundary;
  float shininess, anisotropy;
  struct {
    Lobe lobe;
    float chance;
  } lobes[8];
  int lobe_count;
  bool reaches_behind;  // some light comes from the far side
  bool folds;           // its normal is mapped or bent, so a lobe can dip under the surface, and is mirrored back
  bool is_sharp;        // it has only mirror-like lobes
  bool is_lambert;
  bool only_transmits;      // see bsdf_keep_glass
  vec3 foreseen_direction;  // under an own `shade`; see bsdfs_foresee
  Lobes foreseen;
} Bsdf;

// The BSDF times the cosine. Lamps light the formulas as they are. Of other light, no surface gives out more than
// arrives, or each bounce would make light: a physical matte lobe has the share that the specular lobe leaves, as
// in the rasteriser's ambient term, and a classic material is dimmed as far as need be.
typedef struct Scattering {
  Lobes of_lamps, of_rest;
  float density;
} Scattering;

// Prepares `s`, which must outlast the Bsdf. `glass_eta` is that of solid glass, if light enters some here.
void bsdf_of_surface(Bsdf *bsdf, Surface *s, vec3 smooth, float glass_eta);
// Under an own `shade`, `albedo` and the surface's shares are only typical ones, until this has worked them out.
void bsdf_find_albedo(Bsdf *bsdf);
// The axes that an own `shade`'s two widths are along.
Basis own_basis(Surface *s);
// Clear glass as it is from within, or from another medium.
void bsdf_of_boundary(Bsdf *bsdf, const Surface *s, vec3 smooth, float eta);

// Its phase function, for light that goes on against `direction`.
void bsdf_of_medium(Bsdf *bsdf, const Medium *medium, vec3 direction);

#define LOBE_BIT(lobe) (1U << (lobe))
enum { GLASS_LOBES = LOBE_BIT(LOBE_THIN_GLASS) | LOBE_BIT(LOBE_REFRACTION) | LOBE_BIT(LOBE_CLEAR_SHEET) };

unsigned bsdf_lobe_bits(const Bsdf *bsdf);
// Leaves only the lobes of glass, for whoever has the others from elsewhere.
void bsdf_keep_glass(Bsdf *bsdf);

// Leaves only the specular lobe and the coat of a physical material, which may be none. `s` is its surface.
void bsdf_keep_gloss(Bsdf *bsdf, Surface *s);

void bsdf_evaluate(const Bsdf *bsdf, vec3 L, Scattering *scattering);

// Says which direction each of up to BUNDLE is about to be evaluated for. It changes no result, but an own `shade`
// is several times as quick for many at once.
void bsdfs_foresee(const Bsdf *const *bsdfs, const vec3 *directions, int count);

typedef struct BsdfSample {
  vec3 direction;  // unless the lobe is one of the last two
  Lobe lobe;
  float lobe_chance;
} BsdfSample;

// Picks a lobe by the third random number. There must be one.
BsdfSample bsdf_sample(const Bsdf *bsdf, vec3 random);
