// The unshadowed light of all glowing things at a point, without noise. It is only about right, but it has all the
// detail that a few rays cannot show: the streak of a bulb in a floor, the glints of a normal map, the halo in fog.
// So the rays' light is smoothed as a ratio to it.
//
// Groups of patches count as points where they look small (Walter et al. 2005), and single ones as polygons.
#pragma once

#include "trace/glow/glow.h"

// The six numbers of a symmetric matrix: xx, yy, zz, xy, yz, zx.
enum { SYMMETRIC = 6 };

// A lane for each child, as in the glow's LightTree. The means are weighted by the patches' intensities.
typedef struct GlowNode {
  Lanes intensity[3];
  Lanes centre[3], covariance[SYMMETRIC];
  Lanes lean[3], facing[SYMMETRIC];  // the means of the normals, and of their squares
  LaneMask children;
} GlowNode;

static inline Lanes glow_node_intensities(const GlowNode *node) {
  return node->intensity[0] + node->intensity[1] + node->intensity[2];
}

// A zeroed one is empty.
typedef struct GlowField {
  GlowNode *nodes;
  GlowTriangle *triangles;  // of the glow's patches
  float flux;               // of all, in the three channels together
  uint64_t key;
} GlowField;

void glow_field_build(GlowField *field, const Glow *glow, const World *world);
void glow_field_clear(GlowField *field);

// A ray of their light, with the flux of all in its own hue. `choice` picks the patch.
Ray glow_field_emit(const GlowField *field, float choice, vec4 random, vec3 *flux);

// The mean luminance that a lobe gets; or the matte one, if that is NULL. It is above 0 in every channel.
vec3 glow_field_reflected(const GlowField *field, vec3 position, vec3 normal, const GlossLobe *lobe);

typedef struct ScatteredGlow {
  vec3 light;     // the integral of the luminance times the phase function
  float nearest;  // about how far the nearest source is
} ScatteredGlow;

// For light that goes on against `direction`.
ScatteredGlow glow_field_scattered(const GlowField *field, vec3 position, vec3 direction, float anisotropy);
