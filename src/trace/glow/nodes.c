// Builds a GlowField from the leaves of the glow's tree up.
#include "trace/glow/field.h"

// One lane of a GlowNode. A symmetric matrix is its diagonal, and the rest.
typedef struct Moments {
  vec3 intensity, centre, lean;
  vec3 covariance[2], facing[2];
} Moments;

static void add_square(vec3 matrix[2], vec3 v, float weight) {
  matrix[0] += v * v * weight;
  matrix[1] += v * turned_lanes(v) * weight;
}

// Its intensity counts both sides, if both shine.
static Moments moments_of_triangle(const GlowTriangle *triangle) {
  const vec3 *corners = triangle->corners;
  Moments own = {.intensity = triangle->luminance * (triangle->area * (triangle->is_two_sided ? 2.0F : 1.0F)),
                 .centre = (corners[0] + corners[1] + corners[2]) / 3,
                 .lean = triangle->is_two_sided ? splat(0) : triangle->normal};
  for (int i = 0; i < 3; i++) add_square(own.covariance, corners[i] - own.centre, 1 / 12.0F);
  add_square(own.facing, triangle->normal, 1);
  return own;
}

static Moments merged(const Moments *parts, int count) {
  Moments all = {0};
  float shares[4];
  for (int i = 0; i < count; i++) all.intensity += parts[i].intensity;
  for (int i = 0; i < count; i++) {
    shares[i] = total(all.intensity) > 0 ? total(parts[i].intensity) / total(all.intensity) : 1 / (float)count;
    all.centre += parts[i].centre * shares[i];
    all.lean += parts[i].lean * shares[i];
  }
  for (int i = 0; i < count; i++) {
    add_square(all.covariance, parts[i].centre - all.centre, shares[i]);
    for (int half = 0; half < 2; half++) {
      all.covariance[half] += parts[i].covariance[half] * shares[i];
      all.facing[half] += parts[i].facing[half] * shares[i];
    }
  }
  return all;
}

// The root of the cosines' mean square stands in for their mean. That is exact for a flat source, and this factor
// makes it so for a tube and a ball.
static float roundness_factor(const vec3 facing[2]) {
  return 0.8F + 0.2F * (dot(facing[0], facing[0]) + 2 * dot(facing[1], facing[1]));
}

static void store_lane(GlowNode *node, int lane, const Moments *own) {
  for (int axis = 0; axis < 3; axis++) {
    node->intensity[axis][lane] = own->intensity[axis];
    node->centre[axis][lane] = own->centre[axis];
    node->lean[axis][lane] = own->lean[axis];
  }
  for (int i = 0; i < SYMMETRIC; i++) {
    node->covariance[i][lane] = own->covariance[i / 3][i % 3];
    node->facing[i][lane] = own->facing[i / 3][i % 3] * square(roundness_factor(own->facing));
  }
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static Moments fill_node(const GlowField *field, const LightTree *tree, int32_t index) {
  GlowNode *node = &field->nodes[index];
  memcpy(&node->children, light_tree_children(tree, index), sizeof node->children);
  Moments parts[4];
  int count = 0;
  for (; count < 4 && node->children[count]; count++) {
    int32_t child = node->children[count];
    parts[count] = child < 0 ? moments_of_triangle(&field->triangles[~child]) : fill_node(field, tree, child);
    store_lane(node, count, &parts[count]);
  }
  return merged(parts, count);
}

void glow_field_build(GlowField *field, const Glow *glow, const World *world) {
  glow_field_clear(field);
  if (!glow->count) return;
  field->triangles = g_new(GlowTriangle, glow->count);
  for (size_t i = 0; i < glow->count; i++) field->triangles[i] = glow_triangle(glow, world, i);
  field->nodes = g_new0(GlowNode, glow->tree.node_count);
  fill_node(field, &glow->tree, 0);
  field->flux = PI * sum_of_four(glow_node_intensities(field->nodes));
}

void glow_field_clear(GlowField *field) {
  g_clear_pointer(&field->nodes, g_free);
  g_clear_pointer(&field->triangles, g_free);
}
