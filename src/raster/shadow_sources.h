// Where shadow maps are drawn from. A small light is one source. A large one, or the environment, is several, each
// of which stands for a part of it; at 16 and 64 samples they are other parts in each pass.
#pragma once

#include "raster/lights.h"

typedef struct ShadowSource {
  const StageLight *light;  // NULL for the environment
  Affine frame;             // +Z is the way the light travels, or the middle of a cube's fifth face
  int faces;                // 0 if it is distant, 1 for one face in perspective, 6 for a cube
  double softness;          // the radius that it stands for: in metres, or as a tangent if it is distant
  double angle;             // the tangent of that radius as the casters see it
  Vec3 weight;              // of the environment's: its region's irradiance
  int taps;                 // that its filter takes
} ShadowSource;

typedef struct ShadowSources {
  ShadowSource list[MOST_SHADOW_SOURCES];
  int count;
  int starts[LIMIT_SHADOW_LIGHTS +
             1];  // of each light's, by the light array; the environment's come after the last
  int light_count;
} ShadowSources;

typedef struct SourceRequest {
  int pass, passes;
  bool environment;  // its shadows are wanted, if it has them
} SourceRequest;

void shadow_sources_choose(ShadowSources *sources, const Stage *stage, const LightArray *lights,
                           SourceRequest request, Derived *cache);
static inline int shadow_source_faces(const ShadowSource *source) { return MAX(source->faces, 1); }
