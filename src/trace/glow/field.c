#include "trace/glow/field.h"

#include "trace/polygon.h"

// A group's size over its distance, squared, from which it begins to fade into its children. At three times that it
// is gone, so no contour shows. Along a ray through fog, the errors of a coarser cut average out.
#define SMALL_FOR_LOBES 0.02F
#define SMALL_FOR_FOG 0.06F

// A point that gathers light. For a lobe, `rows` stretch space so that the lobe becomes the cosine about +Z (Heitz
// et al. 2016).
typedef struct Gatherer {
  const GlowField *field;
  vec3 position, rows[3];
  float metric[SYMMETRIC], upward[SYMMETRIC];  // give a covariance's stretched size, and its height, both squared
  float scale;                                 // the determinant, over π
  bool is_fog;                                 // it has no horizon, and +Z is the way that the light comes from
  float anisotropy;
  Lanes light[3];
  Lanes nearness;  // the sum of the distances to the power of -4
} Gatherer;

static inline Lanes along(vec3 row, const Lanes v[3]) { return v[0] * row[0] + v[1] * row[1] + v[2] * row[2]; }

static inline Lanes contracted(const Lanes matrix[SYMMETRIC], const float other[SYMMETRIC]) {
  return along(vec_at(other), matrix) + along(vec_at(other + 3), matrix + 3);
}

// A quadratic form of the matrix.
static inline Lanes between(const Lanes matrix[SYMMETRIC], const Lanes v[3]) {
  return v[0] * (matrix[0] * v[0] + 2 * matrix[3] * v[1]) + v[1] * (matrix[1] * v[1] + 2 * matrix[4] * v[2]) +
         v[2] * (matrix[2] * v[2] + 2 * matrix[5] * v[0]);
}

static void add_triangle(Gatherer *gatherer, const GlowTriangle *triangle, float weight) {
  Lanes offsets[3], corners[3];
  for (int axis = 0; axis < 3; axis++)
    offsets[axis] = vec(triangle->corners[0][axis], triangle->corners[1][axis], triangle->corners[2][axis]) -
                    gatherer->position[axis];
  for (int axis = 0; axis < 3; axis++) corners[axis] = along(gatherer->rows[axis], offsets);
  float share =
      gatherer->is_fog ? triangle_scattered_share(gatherer->anisotropy, corners) : triangle_form_factor(corners);
  for (int c = 0; c < 3; c++) gatherer->light[c] += vec(triangle->luminance[c] * share * weight, 0, 0);
}

// What each child gives as a point, for an intensity of 1 at a distance of 1.
static inline Lanes response(const Gatherer *gatherer, Lanes height, Lanes depth, Lanes squared) {
  if (gatherer->is_fog) {
    float g = gatherer->anisotropy;
    Lanes spread =
        lanes_max(1 + g * g - 2 * g * height / lanes_sqrt(squared), splat(square(1 - fabsf(g)))) * squared;
    return (1 - g * g) / (4 * PI) / spread / lanes_sqrt(spread);
  }
  Lanes part = lanes_max(height + depth, splat(0));  // of one that the horizon cuts
  return lanes_where(height > depth, height, part * part / (4 * depth + 1e-30F)) * gatherer->scale / squared /
         squared;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the tree
static void gather(Gatherer *gatherer, const GlowNode *node, float weight) {
  Lanes offset[3], stretched[3];
  for (int axis = 0; axis < 3; axis++) offset[axis] = node->centre[axis] - gatherer->position[axis];
  for (int axis = 0; axis < 3; axis++) stretched[axis] = along(gatherer->rows[axis], offset);
  Lanes squared = stretched[0] * stretched[0] + stretched[1] * stretched[1] + stretched[2] * stretched[2] + 1e-18F;
  float small = gatherer->is_fog ? SMALL_FOR_FOG : SMALL_FOR_LOBES;
  Lanes opening = within_unit(contracted(node->covariance, gatherer->metric) / (squared * (2 * small)) - 0.5F);
  Lanes depth = lanes_sqrt(lanes_max(3 * contracted(node->covariance, gatherer->upward), splat(0)));
  Lanes lean = node->lean[0] * offset[0] + node->lean[1] * offset[1] + node->lean[2] * offset[2];
  Lanes leaving = lanes_max(lanes_sqrt(lanes_max(between(node->facing, offset), splat(0))) - lean, splat(0)) / 2;
  Lanes own = leaving * response(gatherer, stretched[2], depth, squared) * (1 - opening) * weight;
  for (int c = 0; c < 3; c++) gatherer->light[c] += node->intensity[c] * own;
  if (gatherer->is_fog)
    gatherer->nearness +=
        lanes_where(node->children > 0, 1 - opening, lanes_where(node->children < 0, splat(1), splat(0))) * weight /
        (squared * squared);
  for (int lane = 0; lane < 4; lane++) {
    int32_t child = node->children[lane];
    if (!(opening[lane] > 0) || (!gatherer->is_fog && stretched[2][lane] + 2 * depth[lane] < 0)) continue;
    if (child > 0) gather(gatherer, &gatherer->field->nodes[child], weight * opening[lane]);
    if (child < 0 && leaving[lane] > 1e-3F * fabsf(lean[lane]))
      add_triangle(gatherer, &gatherer->field->triangles[~child], weight * opening[lane]);
  }
}

static void add_form(float form[SYMMETRIC], vec3 row) {
  for (int axis = 0; axis < 3; axis++) {
    form[axis] += square(row[axis]);
    form[3 + axis] += 2 * row[axis] * row[(axis + 1) % 3];
  }
}

static vec3 gather_all(Gatherer *gatherer) {
  for (int axis = 0; axis < 3; axis++) add_form(gatherer->metric, gatherer->rows[axis]);
  add_form(gatherer->upward, gatherer->rows[2]);
  gather(gatherer, gatherer->field->nodes, 1);
  return if_finite(sums_of_lanes(gatherer->light));
}

// The light of all, as if it came from every side.
static vec3 all_round(const GlowField *field, vec3 position) {
  const GlowNode *root = field->nodes;
  Lanes squared = root->covariance[0] + root->covariance[1] + root->covariance[2] + 1e-18F;
  for (int axis = 0; axis < 3; axis++)
    squared += (root->centre[axis] - position[axis]) * (root->centre[axis] - position[axis]);
  Lanes light[] = {root->intensity[0] / squared, root->intensity[1] / squared, root->intensity[2] / squared};
  return if_finite(sums_of_lanes(light) / (4 * PI));
}

// A ray that turns from the peak tilts its half vector by half as much in the plane of the view, and by more across
// it. No lobe is wider than the cosine.
static void stretch_for(const GlossLobe *lobe, vec3 rows[3]) {
  float cosine = maxf(dot(lobe->normal, lobe->view), 0.02F), narrowing = cosine + (1 - cosine) * lobe->alpha;
  vec3 mirrored = reflect(lobe->view, lobe->normal),
       peak = normalize(mirrored + (lobe->normal - mirrored) * square(lobe->alpha));
  Basis own = lobe_basis(lobe);
  vec3 across = cross(peak, lobe->normal);
  across = dot(across, across) > 1e-8F ? normalize(across) : own.y;
  vec3 within = cross(across, lobe->normal);
  vec2 widths = lanes_min(2 * lobe_alphas(lobe), splat(1));
  for (int i = 0; i < 2; i++) {
    vec3 axis = i ? own.y : own.x;
    rows[i] = (cross(across, peak) * dot(axis, within) + across * (dot(axis, across) / narrowing)) / widths[i];
  }
  rows[2] = peak;
}

// The stretched cosine ends at right angles to its peak, where the true lobe has a faint tail.
vec3 glow_field_reflected(const GlowField *field, vec3 position, vec3 normal, const GlossLobe *lobe) {
  Basis basis = basis_about(normal);
  Gatherer gatherer = {.field = field, .position = position, .rows = {basis.x, basis.y, basis.z}};
  if (lobe) stretch_for(lobe, gatherer.rows);
  gatherer.scale = fabsf(dot(cross(gatherer.rows[0], gatherer.rows[1]), gatherer.rows[2])) / PI;
  return gather_all(&gatherer) + all_round(field, position) * (lobe ? square(lobe->alpha) : 1e-3F) + 1e-15F;
}

ScatteredGlow glow_field_scattered(const GlowField *field, vec3 position, vec3 direction, float anisotropy) {
  Basis basis = basis_about(direction);
  Gatherer gatherer = {.field = field,
                       .position = position,
                       .rows = {basis.x, basis.y, basis.z},
                       .is_fog = true,
                       .anisotropy = anisotropy};
  vec3 light = gather_all(&gatherer);
  return (ScatteredGlow){light, 1 / sqrtf(sqrtf(sum_of_four(gatherer.nearness) + 1e-37F))};
}
