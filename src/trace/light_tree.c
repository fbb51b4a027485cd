#include "trace/light_tree.h"

// A lane for each child. An unused one has no intensity.
struct LightNode {
  Lanes centre[3], radius, intensity, range;
  Lanes axis[3], cos_spread, sin_spread;  // the cone that holds its sources' axes
  Lanes cos_edge;
  LaneMask can_be_met;
  int32_t children[4];  // a node; or ~source
  uint32_t slot;        // in its parent
};

typedef struct Builder {
  const LightSource *sources;
  uint32_t *order, *slots;
  GArray *nodes;
} Builder;

// A run of Builder.order.
typedef struct Group {
  size_t first, count;
  vec3 low, high;  // of the centres
  float intensity;
} Group;

static Group group_of(const Builder *builder, size_t first, size_t count) {
  Group group = {.first = first, .count = count, .low = splat(INFINITY), .high = splat(-INFINITY)};
  for (size_t i = first; i < first + count; i++) {
    const LightSource *source = &builder->sources[builder->order[i]];
    group.low = lanes_min(group.low, source->centre);
    group.high = lanes_max(group.high, source->centre);
    group.intensity += source->intensity;
  }
  return group;
}

// Cuts its longest side in half, which parts clusters. Deep down it halves the count, which bounds the depth.
static size_t split(const Builder *builder, const Group *group, int depth) {
  vec3 size = group->high - group->low;
  int axis = size[0] == largest(size) ? 0 : size[1] == largest(size) ? 1 : 2;
  float middle = group->low[axis] + size[axis] / 2;
  uint32_t *order = builder->order + group->first;
  size_t below = 0;
  for (size_t i = 0; i < group->count; i++) {
    if (builder->sources[order[i]].centre[axis] >= middle) continue;
    uint32_t moved = order[i];
    order[i] = order[below];
    order[below++] = moved;
  }
  return below == 0 || below == group->count || depth > 24 ? group->count / 2 : below;
}

static void bound_group(const Builder *builder, const Group *group, LightNode *node, int lane) {
  const uint32_t *order = builder->order + group->first;
  vec3 centre = (group->low + group->high) / 2, axis = splat(0);
  for (size_t i = 0; i < group->count; i++) axis += builder->sources[order[i]].axis;
  axis = normalize(axis);
  float cos_spread = dot(axis, axis) > 0.5F ? 1 : -1, cos_edge = 1;
  for (size_t i = 0; i < group->count; i++) {
    const LightSource *source = &builder->sources[order[i]];
    node->radius[lane] = maxf(node->radius[lane], length(source->centre - centre) + source->radius);
    node->range[lane] = maxf(node->range[lane], source->range);
    node->can_be_met[lane] |= -(int)source->can_be_met;
    cos_spread = minf(cos_spread, source->cos_edge < 0 ? -1 : dot(source->axis, axis));
    cos_edge = minf(cos_edge, maxf(source->cos_edge - 1e-6F, 0));
  }
  for (int c = 0; c < 3; c++) {
    node->centre[c][lane] = centre[c];
    node->axis[c][lane] = axis[c];
  }
  node->intensity[lane] = group->intensity;
  node->cos_spread[lane] = cos_spread;
  node->sin_spread[lane] = safe_sqrt(1 - square(cos_spread));
  node->cos_edge[lane] = cos_edge;
}

// The group that most needs splitting, or -1 if all are single.
static int widest_group(const Group *groups, int count) {
  int widest = -1;
  float worst = -1;
  for (int i = 0; i < count; i++) {
    float need = groups[i].intensity * largest(groups[i].high - groups[i].low);
    if (groups[i].count > 1 && (need > worst || widest < 0)) {
      widest = i;
      worst = need;
    }
  }
  return widest;
}

static int32_t add_node(Builder *builder, Group whole, uint32_t slot, int depth) {
  Group groups[4] = {whole};
  int count = 1;
  for (int widest = 0; count < 4 && (widest = widest_group(groups, count)) >= 0; count++) {
    Group cut = groups[widest];
    size_t below = split(builder, &cut, depth);
    groups[widest] = group_of(builder, cut.first, below);
    groups[count] = group_of(builder, cut.first + below, cut.count - below);
  }
  guint index = builder->nodes->len;
  g_array_set_size(builder->nodes, index + 1);
  LightNode node = {.slot = slot};
  for (int lane = 0; lane < count; lane++) {
    uint32_t own = 4 * index + (uint32_t)lane, source = builder->order[groups[lane].first];
    bound_group(builder, &groups[lane], &node, lane);
    if (groups[lane].count == 1) builder->slots[source] = own;
    node.children[lane] =
        groups[lane].count == 1 ? ~(int32_t)source : add_node(builder, groups[lane], own, depth + 1);
  }
  g_array_index(builder->nodes, LightNode, index) = node;
  return (int32_t)index;
}

void light_tree_build(LightTree *tree, const LightSource *sources, size_t count) {
  light_tree_clear(tree);
  if (!count) return;
  g_autofree uint32_t *order = g_new(uint32_t, count);
  for (size_t i = 0; i < count; i++) order[i] = (uint32_t)i;
  tree->slots = g_new(uint32_t, count);
  Builder builder = {.sources = sources,
                     .order = order,
                     .slots = tree->slots,
                     .nodes = g_array_new(false, false, sizeof(LightNode))};
  add_node(&builder, group_of(&builder, 0, count), 0, 0);
  tree->node_count = builder.nodes->len;
  tree->nodes = (LightNode *)g_array_free(builder.nodes, false);
}

void light_tree_clear(LightTree *tree) {
  g_clear_pointer(&tree->nodes, g_free);
  g_clear_pointer(&tree->slots, g_free);
}

const int32_t *light_tree_children(const LightTree *tree, int32_t node) { return tree->nodes[node].children; }

static inline Lanes other_leg(Lanes leg) { return lanes_sqrt(lanes_max(1 - leg * leg, splat(0))); }

// The cosine of an angle less another, or 1 where the other is the larger.
static inline Lanes cos_beyond(Lanes cosine, Lanes cos_other, Lanes sin_other) {
  return lanes_where(cosine > cos_other, splat(1), cosine * cos_other + other_leg(cosine) * sin_other);
}

// About how much of each child's light the lobe reflects, up to a factor: GGX's D, widened by the child's size.
static inline Lanes lobe_response(const GlossLobe *lobe, const Lanes to_centre[3], Lanes sin_size) {
  Lanes along = splat(0), squared = splat(0);
  for (int axis = 0; axis < 3; axis++) {
    Lanes half = to_centre[axis] + lobe->view[axis];
    along += half * lobe->normal[axis];
    squared += half * half;
  }
  Lanes width = square(lobe->alpha) * along * along + 0.5F * sin_size * sin_size + 1e-9F;
  Lanes falloff = lanes_max(squared - along * along, splat(0)) + width;
  return width / (falloff * falloff);
}

// Each child's illuminance, with every angle as favourable as its bounds allow. So it is 0 only where no light
// comes.
static inline Lanes importance(const LightNode *node, const Receiver *receiver) {
  Lanes x = node->centre[0] - receiver->position[0], y = node->centre[1] - receiver->position[1],
        z = node->centre[2] - receiver->position[2];
  Lanes squared = lanes_max(x * x + y * y + z * z, splat(1e-30F)), distance = lanes_sqrt(squared),
        inverse = 1 / distance;
  Lanes sin_size = lanes_min(node->radius * inverse, splat(1));
  Lanes cos_size = lanes_where(distance > node->radius, other_leg(sin_size), splat(-2));
  Lanes off_axis = -(x * node->axis[0] + y * node->axis[1] + z * node->axis[2]) * inverse;
  Lanes leaving = cos_beyond(cos_beyond(off_axis, node->cos_spread, node->sin_spread), cos_size, sin_size);
  Lanes arriving = splat(1);
  vec3 normal = receiver->normal;
  if (dot(normal, normal) > 0)
    arriving = cos_beyond((x * normal[0] + y * normal[1] + z * normal[2]) * inverse, cos_size, sin_size);
  Lanes light = node->intensity * leaving * arriving / lanes_max(squared, node->radius * node->radius);
  if (receiver->lobe)
    light *= lobe_response(receiver->lobe, (Lanes[]){x * inverse, y * inverse, z * inverse}, sin_size);
  LaneMask reaches = (leaving > node->cos_edge) & (arriving > 0) & (distance - node->radius < node->range);
  return lanes_where(reaches, lanes_min(light, splat(1e37F)), splat(0));
}

// Returns the child, or 0 if none gives light.
static inline int32_t descend(const LightNode *node, Lanes weights, LightPick *pick) {
  const float before[4] = {0, weights[0], weights[0] + weights[1], total(weights)};
  float sum = before[3] + weights[3], drawn = pick->random * sum;
  int lane = (drawn >= before[1]) + (drawn >= before[2]) + (drawn >= before[3]);
  if (!(weights[lane] > 0)) return 0;
  pick->random = minf((drawn - before[lane]) / weights[lane], 0.999999F);
  pick->chance *= weights[lane] / sum;
  return node->children[lane];
}

// A level at a time, for all of them.
void light_tree_pick(const LightTree *tree, LightPick *picks, int count) {
  LightPick *open[BUNDLE];
  const LightNode *nodes[BUNDLE];
  Lanes weights[BUNDLE];
  for (int i = 0; i < count; i++) {
    open[i] = &picks[i];
    nodes[i] = tree->nodes;
    picks[i].chance = 1;
  }
  while (count) {
    for (int i = 0; i < count; i++) weights[i] = importance(nodes[i], &open[i]->receiver);
    int still_open = 0;
    for (int i = 0; i < count; i++) {
      int32_t child = descend(nodes[i], weights[i], open[i]);
      open[i]->source = ~child;
      open[still_open] = open[i];
      nodes[still_open] = tree->nodes + MAX(child, 0);
      still_open += child > 0;
    }
    count = still_open;
  }
}

float light_tree_chance(const LightTree *tree, const Receiver *receiver, int source) {
  float chance = 1;
  for (uint32_t slot = tree->slots[source];; slot = tree->nodes[slot / 4].slot) {
    Lanes weights = importance(&tree->nodes[slot / 4], receiver);
    if (!(weights[slot % 4] > 0)) return 0;
    chance *= weights[slot % 4] / sum_of_four(weights);
    if (slot < 4) return chance;
  }
}

static void visit_node(const LightTree *tree, const LightNode *node, const Ray *ray, void (*visit)(void *, int),
                       void *user) {
  Lanes x = node->centre[0] - ray->origin[0], y = node->centre[1] - ray->origin[1],
        z = node->centre[2] - ray->origin[2];
  Lanes along = lanes_max(x * ray->direction[0] + y * ray->direction[1] + z * ray->direction[2], splat(0));
  x -= along * ray->direction[0];
  y -= along * ray->direction[1];
  z -= along * ray->direction[2];
  LaneMask met = node->can_be_met & (x * x + y * y + z * z <= 1.001F * node->radius * node->radius);
  for (int lane = 0; lane < 4; lane++) {
    if (met[lane] && node->children[lane] < 0) visit(user, ~node->children[lane]);
    if (met[lane] && node->children[lane] > 0)
      visit_node(tree, &tree->nodes[node->children[lane]], ray, visit, user);
  }
}

void light_tree_along(const LightTree *tree, const Ray *ray, void (*visit)(void *user, int source), void *user) {
  if (tree->nodes) visit_node(tree, tree->nodes, ray, visit, user);
}
