// A shader with the values of its uniforms.
#pragma once

#include "scene/shader.h"

typedef struct StageMap StageMap;

typedef struct ShaderValues {
  const Word *globals;            // the first slots of each of its frames
  const StageMap *const *images;  // by their samplers' numbers
  uint64_t key;
} ShaderValues;

// What an own `shade` is like, as found by trying it. Renderers spread their samples by this, so where it is wrong
// the path tracer is noisier, but no less true.
typedef struct OwnLobes {
  float alphas[2];  // of the GGX lobe that is as wide as its highlight, along the tangent and across; 1 without one
  float follows;    // those go with roughness squared to this power,
  float at_alpha;   // and hold where that is this
  int is_all_diffuse;          // 1 if it returns its highlight as `diffuse`, and else 0
  float matte, gloss, behind;  // about how much of the light leaves in each way
  float grazing_gain;          // how much more its highlight reflects at a slant than head-on, as a share of that
  float tail_decay;            // as a GlossLobe has it
} OwnLobes;

static inline bool own_lobes_have_highlight(const OwnLobes *lobes) {
  return lobes->alphas[0] < 1 || lobes->alphas[1] < 1;
}
