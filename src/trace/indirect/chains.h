// What shows in mirrors and through glass. A chain follows the light back from a surfel, as the path tracer does,
// until it comes to a matte surface: a leaf. Smooth surfaces are followed exactly, and leave no noise (Whitted
// 1980).
#pragma once

#include "trace/indirect/beams.h"
#include "trace/indirect/photon_map.h"

// Leaves are surfels too, so their light can be smoothed along their own surfaces, and the picture in a mirror
// stays sharp.
typedef struct Leaf {
  Surfel surfel;
  vec3 weight;  // in the light of its owner
  vec3 albedo;
  vec3 gain;     // on the light of its landing, which a walk under the surface may have moved
  vec4 lamps;    // the luminance that it has straight from them, as in_half gives it
  vec4 caustic;  // likewise, of the sparse photons on an albedo of 1; only if it `has_caustic`
  float half;    // of the samples, that this is from; 0 if from both
  Landing landing;
  uint32_t owner, point;  // the surfel that it shows in, and the pattern's point
  uint32_t site;          // among the leaves' own; or NO_SITE, if it takes the light of those around it
  uint8_t thinning;       // of the sites, for pattern_keeps
  bool has_lamps;         // if not, it takes their light from those around it too
  bool has_caustic;
  bool is_sure;  // nothing on the way to it was left to chance
} Leaf;

#define NO_SITE 0xffffffffU

enum { TWIN_CLASSES = SURFEL_CLASSES / 2 };  // the first class of the leaves that stand for a surface's gloss

// Light is smoothed apart from the albedo, so that textures stay sharp.
// A glossy twin leaves the lamps to its matte leaf.
static inline vec3 leaf_albedo_for_lamps(const Leaf *leaf) {
  return leaf->surfel.kind < TWIN_CLASSES ? leaf->albedo + 0.02F : splat(0);
}

typedef struct ChainSums {
  RatioSums met;  // the light that a surfel's chains meet on their way
  vec4 glow;      // but for that of sampled glowing things, straight to a blurred lobe
  vec3 sure;      // and for what they meet before anything is left to chance, which needs no smoothing
  vec4 unsure;    // the weight of the chains that have gone on by chance, as in_half gives it
  vec4 shaping;   // as FilterJob has it, of a rough metal that they show sharply; or 0
  union {
    uint32_t route;       // a hash of the objects that they have met
    uint32_t sources[3];  // the surfels whose light it takes instead; see lattice.c
  };
  bool is_interpolated;
  bool is_exact;  // they left nothing to chance, so it has no noise but this, from the steps through fog
  float fog_noise;
} ChainSums;

// For the reflection of a front or a coat, or for the far side of traced glass.
typedef struct ChainStart {
  uint32_t surfel;
  GlossLobe lobe;
  Share share;
  bool is_on_lattice;  // it may stand for the cells around it, so its leaves are not thinned
} ChainStart;

// What one chain through the middle of a sharp lobe meets, without its branches and leaves. It costs far less.
typedef struct Glance {
  uint32_t route;
  float light, albedo;
} Glance;

Glance chains_glance(const Work *work, const ChainStart *start);
ChainSums chains_follow(const Work *work, const PhotonMap *photons, const ChainStart *start, GArray *leaves);
