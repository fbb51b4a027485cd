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
  vec3 gain;   // on the light of its landing, which a walk under the surface may have moved
  vec4 lamps;  // the luminance that it has straight from them or from photons, as in_half gives it
  float half;  // of the samples, that this is from; 0 if from both
  Landing landing;
  uint32_t owner, point;  // the surfel that it shows in, and the pattern's point
} Leaf;

// For the reflection of a front or a coat, or for the far side of traced glass. `sums` get the light that the
// chains meet on their way. Returns false if they went by chance, and so have noise.
bool chains_follow(const Work *work, const PhotonMap *photons, uint32_t surfel, const GlossLobe *lobe,
                   RatioSums *sums, GArray *leaves);
