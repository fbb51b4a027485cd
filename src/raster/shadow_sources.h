// Where shadow maps are drawn from. A small light is one source. A large one, or the environment, is several, each
// of which stands for a part of it; at 16 and 64 samples they are other parts in each pass.
#pragma once

#include "raster/lights.h"

enum { SHARP_TAPS = 4 };  // a source with more has a filter that blurs

typedef struct ShadowSource {
  const StageLight *light;  // NULL for the environment
  Affine frame;             // +Z is the way the light travels, or the middle of a cube's fifth face
  int faces;                // 0 if it is distant, 1 for one face in perspective, 6 for a cube
  double softness;          // the radius that it stands for: in metres, or as a tangent if it is distant
  double angle;             // the tangent of that radius as the casters see it
  Vec3 weight;              // the environment's: its region's irradiance. A lamp's: 1 if it is a panel
  int taps;                 // that its filter takes
} ShadowSource;

// The sources of one light, or of the environment.
typedef struct ShadowSpan {
  int32_t first, first_soft, end;  // those before first_soft are a sun in the environment's map
  int32_t mask;                    // the layer of its screen-space mask, or 0 if it has none
} ShadowSpan;

typedef struct ShadowSources {
  ShadowSource list[MOST_SHADOW_SOURCES];
  int count;
  ShadowSpan spans[LIMIT_SHADOW_LIGHTS + 1];  // by the light array; the environment's comes after the last
  int light_count, mask_count;
  double caster_thickness;  // a typical one, if there are masks
} ShadowSources;

typedef struct SourceRequest {
  int pass, passes;
  bool environment;  // its shadows are wanted, if it has them
} SourceRequest;

void shadow_sources_choose(ShadowSources *sources, const Stage *stage, const LightArray *lights,
                           SourceRequest request, Derived *cache);
// Whether its blur, or the other sources, hide the texels of a map of half the side.
static inline bool shadow_source_is_coarse(const ShadowSource *source) {
  return source->angle > 0.03 || source->taps == 1;
}
static inline int shadow_source_faces(const ShadowSource *source) { return MAX(source->faces, 1); }
