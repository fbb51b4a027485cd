#include "trace/guide/caustics.h"

#include "trace/guide/photons.h"

enum { IN_LEAF = 16 };

#define AIMED_SHARE 0.125F  // of the paths
#define MIN_CONE 0.015F     // in radians, from its axis
#define GLINT_DRIFT 0.8F    // how far a glint may move, as a share of how far its viewer does

typedef struct KdSplit {
  float at;
  int axis;
} KdSplit;

// By lanes, so that the compiler takes several photons at once.
typedef struct KdLeaf {
  float positions[3][IN_LEAF], glints[3][IN_LEAF], weights[IN_LEAF];
} KdLeaf;

static int compare_photons(const void *a, const void *b, void *axis) {
  float first = ((const Photon *)a)->position[*(int *)axis], second = ((const Photon *)b)->position[*(int *)axis];
  return (first > second) - (first < second);
}

// Returns the sum of their strengths. If there are too few, some are there twice.
static float fill_leaf(KdLeaf *leaf, const Photon *photons, int count) {
  float sum = 0;
  for (int i = 0; i < count; i++) sum += photons[i].strength;
  for (int i = 0; i < IN_LEAF; i++) {
    for (int axis = 0; axis < 3; axis++) {
      leaf->positions[axis][i] = photons[i % count].position[axis];
      leaf->glints[axis][i] = photons[i % count].glint[axis];
    }
    leaf->weights[i] = sqrtf(sqrtf(photons[i % count].strength));  // a dim glint makes fireflies too
  }
  return sum;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void build(Caustics *caustics, int node, Photon *photons, int count) {
  vec3 low = splat(INFINITY), high = splat(-INFINITY);
  for (int i = 0; i < count; i++) {
    low = lanes_min(low, photons[i].position);
    high = lanes_max(high, photons[i].position);
  }
  vec3 size = high - low;
  int leaf = node - caustics->leaf_count, half = count / 2;
  if (leaf >= 0) {
    caustics->strengths[leaf] =
        fill_leaf(&caustics->leaves[leaf], photons, count) / maxf(dot(size, size) / 2, 1e-30F);
    return;
  }
  int axis = size[0] == largest(size) ? 0 : size[1] == largest(size) ? 1 : 2;
  g_qsort_with_data(photons, count, sizeof *photons, compare_photons, &axis);
  caustics->splits[node] = (KdSplit){(photons[half - 1].position[axis] + photons[half].position[axis]) / 2, axis};
  build(caustics, 2 * node, photons, half);
  build(caustics, 2 * node + 1, photons + half, count - half);
}

void caustics_find(Caustics *caustics, const LitWorld *lit, int photons) {
  g_autoptr(GArray) landed = photons_trace(lit, photons);
  if (landed->len <= IN_LEAF) return;
  int leaves = 1 << g_bit_storage((landed->len - 1) / IN_LEAF);
  *caustics = (Caustics){leaves, g_new(KdSplit, leaves), g_new(KdLeaf, leaves), g_new(float, leaves)};
  build(caustics, 1, (Photon *)(void *)landed->data, (int)landed->len);
}

void caustics_clear(Caustics *caustics) {
  g_free(caustics->splits);
  g_free(caustics->leaves);
  g_free(caustics->strengths);
  *caustics = (Caustics){0};
}

const KdLeaf *caustics_near(const Caustics *caustics, vec3 position, float min_strength) {
  if (!caustics->leaf_count) return NULL;
  int node = 1;
  while (node < caustics->leaf_count)
    node = 2 * node + (position[caustics->splits[node].axis] > caustics->splits[node].at);
  node -= caustics->leaf_count;
  return caustics->strengths[node] > min_strength ? &caustics->leaves[node] : NULL;
}

// One about each photon's glint. The nearer the photon has landed, the narrower and likelier it is.
typedef struct Cones {
  float axes[3][IN_LEAF];
  float heights[IN_LEAF];  // 1 - the cosine of its half angle
  float weights[IN_LEAF];
} Cones;

static inline float sum_of(const float values[IN_LEAF]) {
  Lanes sum = splat(0);
  for (int i = 0; i < IN_LEAF; i += 4) sum += (Lanes){values[i], values[i + 1], values[i + 2], values[i + 3]};
  return sum_of_four(sum);
}

static inline void find_cones(const KdLeaf *leaf, vec3 position, Cones *cones) {
  float drift = square(GLINT_DRIFT), narrowest = square(MIN_CONE);
  for (int i = 0; i < IN_LEAF; i++) {
    float to_glint = 1e-30F, to_photon = 0;  // squared
    for (int axis = 0; axis < 3; axis++) {
      to_glint += square(cones->axes[axis][i] = leaf->glints[axis][i] - position[axis]);
      to_photon += square(leaf->positions[axis][i] - position[axis]);
    }
    float inverse = 1 / sqrtf(to_glint);
    for (int axis = 0; axis < 3; axis++) cones->axes[axis][i] *= inverse;
    cones->heights[i] = minf((drift * to_photon * inverse * inverse + narrowest) / 2, 1);
    cones->weights[i] = leaf->weights[i] / cones->heights[i];
  }
}

static vec3 sample_cones(const Cones *cones, float choice, vec2 random) {
  int i = 0;
  while (i + 1 < IN_LEAF && choice >= cones->weights[i]) choice -= cones->weights[i++];
  return within_cap(vec(cones->axes[0][i], cones->axes[1][i], cones->axes[2][i]), cones->heights[i], random);
}

float caustics_aim(const KdLeaf *leaf, vec3 position, vec3 normal, vec3 random, vec3 *direction) {
  Cones cones;
  find_cones(leaf, position, &cones);
  float sum = sum_of(cones.weights), densities[IN_LEAF];
  if (random[2] < AIMED_SHARE) *direction = sample_cones(&cones, random[2] / AIMED_SHARE * sum, random);
  vec3 L = *direction;
  for (int i = 0; i < IN_LEAF; i++) {
    float chord =
        square(cones.axes[0][i] - L[0]) + square(cones.axes[1][i] - L[1]) + square(cones.axes[2][i] - L[2]);
    densities[i] = cones.weights[i] / cones.heights[i] * (float)(chord <= 2.0002F * cones.heights[i]);
  }
  return 1 - AIMED_SHARE + AIMED_SHARE * sum_of(densities) / (2 * sum * maxf(dot(L, normal), 1e-10F));
}
