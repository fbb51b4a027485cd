// What chains.c, chain_steps.c and chain_ends.c share.
#pragma once

#include "trace/indirect/chains.h"
#include "trace/indirect/frost.h"

#define LEAF_ROUGHNESS 0.2F      // a sharper highlight would be found too rarely by one sample of a lamp
#define BLURRED_ROUGHNESS 0.37F  // the same on a curve, in a blurred reflection, whose rays go by chance

// What the chain that is under way has met. A branch starts with a copy.
typedef struct Course {
  bool is_blurred;     // a lobe that has a width
  float roughness;     // to which a flat surface's highlight is then widened
  float spread;        // of the rays that it stands for, in radians
  Differentials cone;  // of those, once it has met glass
  PaneLobe pane;
} Course;

// Those of one surfel.
typedef struct Chains {
  const Work *work;
  const PhotonMap *photons;
  const Surfel *surfel;
  GArray *leaves;  // NULL for a glance
  vec3 albedo;     // that a glance has met, by its weight
  uint32_t owner, point;
  int count;       // of the chains
  uint32_t route;  // a hash of the objects that they have met
  float branch_gain, fog_variance;
  bool is_exact;  // the first lobe has no width
  bool is_on_lattice;
  bool has_noise;
  PixelSums *by_chance;  // where the chain that is under way adds its light, once that has noise
  vec4 unsure;           // as ChainSums has it
  vec4 shaping;          // the sum of those that ChainSums has the mean of
  int shapings;
  Course course;
} Chains;

static inline bool chain_is_sure(const Chains *chains, const Path *path) { return path->sums != chains->by_chance; }

// For light with noise, which counts by `weight`. Returns where it is to be added.
static inline PixelSums *chain_take_chance(Chains *chains, const Path *path, vec3 weight) {
  chains->has_noise = true;
  if (chain_is_sure(chains, path)) chains->unsure += in_half(splat(total(weight) / 3), pattern_half(chains->point));
  return chains->by_chance;
}

// The cosine at which the surfel is seen.
static inline float owner_facing(const Chains *chains) {
  return fabsf(dot(vec_at(chains->work->surfels->hits[chains->owner].view), chains->surfel->normal));
}

// Where light comes both from before and behind a surface, a chain goes the brighter way. One of a surfel's chains
// also sends a branch the other way, on behalf of all. A branch carries both shares the brighter way.
// The chains of a rough lobe go by chance anyway, so each chooses.
typedef enum Duty { GOES_ONE_WAY, BRANCHES, IS_A_BRANCH, CHOOSES } Duty;

// From its ray on, to its end.
void chain_follow(Chains *chains, Path *path, Duty duty);
// Takes it through the face that its ray meets first, but for what that lets in, which the shaders multiply by.
// False if it ends there.
bool chain_enter_glass(Chains *chains, Path *path);
// A ray stands for its share of the solid angle that its density gives it, so one in a lobe's tail sees a wide
// highlight (Colbert and Křivánek 2007).
void chain_widen(Chains *chains, const Path *path, float lobe_alpha);

// The luminance that the vertex has straight from lamps, as in_half gives it. That is from the chain's own half of
// the samples, or from both. Only both tell the edge of a sharp shadow from noise.
Lobes chain_lamp_light(const Chains *chains, const Vertex *vertex, bool takes_both);
// For a smooth mirror or glass, where no ray can meet a lamp that has no size, and lamp_images.h cannot serve.
void chain_add_highlights(Chains *chains, const Vertex *vertex);
// The parts of an albedo that are reflections, which no chain follows. Sheen counts as a coat.
typedef struct Glosses {
  vec3 front, coat;
} Glosses;

void chain_add_leaves(Chains *chains, const Vertex *vertex, vec3 albedo, Glosses glosses);
