// The light of evenly bright polygons at the origin, in closed form. Each of three Lanes has one axis of the
// corners.
#pragma once

#include "rays/medium.h"

static inline vec3 sums_of_lanes(const Lanes v[3]) {
  return vec(sum_of_four(v[0]), sum_of_four(v[1]), sum_of_four(v[2]));
}

// Lambert's formula, for up to four edges of unit vectors: the mean direction, times the solid angle over π. Its
// sign is that of their turn. The ratio of an angle to its sine is Hill and Heitz's fit.
static inline vec3 vector_form_factor(const Lanes from[3], const Lanes to[3]) {
  Lanes cosine = from[0] * to[0] + from[1] * to[1] + from[2] * to[2], x = lanes_abs(cosine), terms[3];
  Lanes ratio = (0.8543985F + (0.4965155F + 0.0145206F * x) * x) / (3.4175940F + (4.1616724F + x) * x);
  ratio = lanes_where(cosine > 0, ratio, 0.5F / lanes_sqrt(lanes_max(1 - x * x, splat(1e-7F))) - ratio);
  for (int axis = 0; axis < 3; axis++)
    terms[axis] = (from[(axis + 1) % 3] * to[(axis + 2) % 3] - from[(axis + 2) % 3] * to[(axis + 1) % 3]) * ratio;
  return sums_of_lanes(terms);
}

static inline void make_unit(Lanes v[3]) {
  Lanes inverse = 1 / lanes_sqrt(lanes_max(v[0] * v[0] + v[1] * v[1] + v[2] * v[2], splat(1e-37F)));
  for (int axis = 0; axis < 3; axis++) v[axis] *= inverse;
}

// Of a triangle, whose corners are in the first three lanes. The fourth edge runs along the horizon, from where the
// outline sets to where it rises.
static inline float triangle_form_factor(const Lanes corners[3]) {
  Lanes height = corners[2], next = turned_lanes(height), from[3], to[3];
  if (!(largest(height) > 0)) return 0;
  LaneMask sets = (height > 0) & (next <= 0), rises = (height <= 0) & (next > 0);
  Lanes share = lanes_where(sets | rises, height / (height - next), splat(0));
  for (int axis = 0; axis < 3; axis++) {
    Lanes crossing = corners[axis] + (turned_lanes(corners[axis]) - corners[axis]) * share;
    from[axis] =
        with_last(lanes_where(rises, crossing, corners[axis]), total(lanes_where(sets, crossing, splat(0))));
    to[axis] = with_last(lanes_where(next > 0, turned_lanes(corners[axis]), crossing),
                         total(lanes_where(rises, crossing, splat(0))));
  }
  make_unit(from);
  make_unit(to);
  return fabsf(vector_form_factor(from, to)[2]);
}

// The integral of the phase function about +Z over a triangle, whose corners are as above. Space is stretched so
// that the phase function's peak becomes about even. The triangle's solid angle there (Van Oosterom and Strackee
// 1983) is then weighed by what is left of the peak in its middle.
static inline float triangle_scattered_share(float anisotropy, Lanes corners[3]) {
  make_unit(corners);
  float facing =
      normalize(vec(total(corners[0]), total(corners[1]), total(corners[2])))[2] * copysignf(1, anisotropy);
  float peak = minf((1 - fabsf(anisotropy)) / sqrtf(fabsf(anisotropy) + 1e-9F), 1);
  float width = 1 + (peak - 1) * minf(maxf(1 + 2 * facing, 0), 1);
  corners[2] *= width;
  make_unit(corners);
  const Lanes next[3] = {turned_lanes(corners[0]), turned_lanes(corners[1]), turned_lanes(corners[2])};
  float volume = dot(corners[0], cross(corners[1], corners[2]));
  float angle =
      2 * atan2f(fabsf(volume), 1 + total(corners[0] * next[0] + corners[1] * next[1] + corners[2] * next[2]));
  vec3 middle = normalize_any_size(vector_form_factor(corners, next)) * copysignf(1, volume) * vec(width, width, 1);
  float size = maxf(length(middle), width);
  return angle * phase_density(anisotropy, middle[2] / size) * square(width) / (size * size * size);
}
