// Picks one of many sources by its likely share of the light at a point (Conty Estevez and Kulla 2018). Each node
// bounds four groups, which are weighed at once.
#pragma once

#include <glib.h>

#include "rays/ray.h"

typedef struct LightSource {
  vec3 centre, axis;
  float radius;
  float intensity;  // in candela, at most
  float cos_edge;   // of the widest angle from its axis at which it shines; below 0 if it has no axis
  float range;      // or INFINITY
  bool can_be_met;  // by a ray
} LightSource;

typedef struct LightNode LightNode;

typedef struct LightTree {
  LightNode *nodes;  // NULL if it is empty
  uint32_t *slots;   // for each source: 4 times its node, plus its lane
  size_t node_count;
} LightTree;

// A GGX lobe.
typedef struct GlossLobe {
  vec3 normal, view;      // for a far side, the viewer is mirrored there
  vec3 tangent;           // unless it is round
  float alpha;            // 1 where there is no such lobe
  float elongation;       // it is 1 + this times as wide along `tangent`, and that much narrower across
  float grazing_gain;     // how much more it reflects at a slant than head-on, as a share of that
  float sheen_roughness;  // unless it is 0, rays go evenly, by an `alpha` of 1, and are weighed as sheen
  float tail_decay;  // unless it is 0, it falls off as exp(-this × (slope / alpha)²), without GGX's long tails
  float matte_part;  // how far the matte lobe's bounced light stands in for its own
  bool has_masking;  // its facets hide each other from what lies low
} GlossLobe;

static inline Basis lobe_basis(const GlossLobe *lobe) {
  return lobe->elongation > 0 ? (Basis){lobe->tangent, cross(lobe->normal, lobe->tangent), lobe->normal}
                              : basis_about(lobe->normal);
}

// Along the first two axes of that.
static inline vec2 lobe_alphas(const GlossLobe *lobe) {
  return (vec2){lobe->alpha * (1 + lobe->elongation), lobe->alpha / (1 + lobe->elongation)};
}

// What is lit. `normal` is zero where light from behind counts too.
typedef struct Receiver {
  vec3 position, normal;
  const GlossLobe *lobe;  // NULL, unless only what it reflects counts
} Receiver;

void light_tree_build(LightTree *tree, const LightSource *sources, size_t count);
void light_tree_clear(LightTree *tree);
// Four of them, for a node; the first is the root. Each is a node, or ~source, or 0 for none.
const int32_t *light_tree_children(const LightTree *tree, int32_t node);

typedef struct LightPick {
  Receiver receiver;
  float random;  // from 0 to below 1; it is used up
  float chance;
  int source;  // or -1 where none can give light
} LightPick;

// Fills in each one's chance and source.
void light_tree_pick(const LightTree *tree, LightPick *picks, int count);
float light_tree_chance(const LightTree *tree, const Receiver *receiver, int source);

// Calls `visit` for each source that can be met, and whose bounding ball the ray goes through.
void light_tree_along(const LightTree *tree, const Ray *ray, void (*visit)(void *user, int source), void *user);
