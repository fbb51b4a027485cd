#include "trace/estimate/isophotes.h"

#define TOLERANCE 32.0F  // in variances; the noise of light has long tails
#define OWN_WEIGHT 0.5F

// NULL if that cell does not show the same surface. Only a much brighter one is worth a ray, to find a wall
// between.
static inline const vec4 *value_beside(const Pyramid *pyramid, int level, const vec4 *values, uint32_t index,
                                       int right, int down) {
  const Level *own = &pyramid->levels[level];
  const Surfel *surfel = &own->surfels[index];
  EACH_IN_SPAN (i, level_cell(own, surfel->x + right, surfel->y + down)) {
    if (!(surfels_likeness(surfel, &own->surfels[i], level) > 0.5F) || values[i][3] == 0) continue;
    if (total(values[i]) < 2 * total(values[index]) + 1e-30F ||
        !pyramid_parts(pyramid, surfel, level, &own->surfels[i], level))
      return &values[i];
  }
  return NULL;
}

vec4 smoothed_along_isophotes(const Pyramid *pyramid, int level, const vec4 *values, uint32_t surfel,
                              float dispersion) {
  static const int steps[4][2] = {{1, 0}, {0, 1}, {1, 1}, {1, -1}};
  vec4 value = values[surfel], sum = with_last(value, 1) * OWN_WEIGHT;
  for (int i = 0; i < 4; i++) {
    const vec4 *a = value_beside(pyramid, level, values, surfel, steps[i][0], steps[i][1]);
    const vec4 *b = value_beside(pyramid, level, values, surfel, -steps[i][0], -steps[i][1]);
    if (!a || !b) continue;
    vec4 mean = lanes_max(*a + *b, splat(0)) / 2;
    float difference = square(total(lanes_abs(mean - value))) + square(total(*a - *b));
    float variance = dispersion * maxf(total(value), total(mean));
    sum += with_last(mean, 1) / (1 + square(minf(difference / (TOLERANCE * variance + 1e-30F), 1e9F)));
  }
  return sum / sum[3];
}
