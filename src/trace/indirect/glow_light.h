// The light that comes to a surfel's lobe straight from glowing things, as the product of three factors:
//
// 1. The GlowField's light, which has no noise and no shadows.
// 2. The share that shadow rays find open. As for a lamp, that has noise only in a penumbra. A glossy lobe has
//    no such factor, since its own rays find its shadows well enough.
// 3. The ratio of all that the lobe's rays have found to those two. It makes up for their errors.
#pragma once

#include "trace/indirect/beams.h"

typedef enum GlowLobe { GLOW_ON_MATTE, GLOW_ON_GLOSS } GlowLobe;

// The arrays have a value for each surfel. A zeroed one is empty.
typedef struct GlowLight {
  GlowLobe lobe;
  Scratch found;  // by the lobe's rays, as in_half gives it
  Scratch guide;  // the first two factors; 0 where there is no such lobe
} GlowLight;

// Something must glow. It leaves `found` at 0.
bool glow_light_begin(GlowLight *glow, const Work *work, GlowLobe lobe, Error *error);
void glow_light_clear(GlowLight *glow);

// `sums` has what was found, and the rays' weights; it is used up. `lights` gets the result.
bool glow_light_finish(const GlowLight *glow, const Work *work, RatioSums *sums, const Sparseness *sparseness,
                       vec4 *lights, Error *error);
