#include "scene/animation.h"

#include "base/vec.h"

// The last key at or before the time, or else the first. Times are floats, so 0.1 counts as that of a key at 0.1F.
static size_t key_before(const Track *track, double time) {
  size_t low = 0, high = track->key_count;
  while (high - low > 1) {
    size_t middle = (low + high) / 2;
    *(track->times[middle] <= (float)time ? &low : &high) = middle;
  }
  return low;
}

// The shorter way round, at an even pace.
static void slerp(const float *from, const float *to, double share, double *quaternion) {
  double cosine = 0;
  for (int i = 0; i < 4; i++) cosine += (double)from[i] * to[i];
  double angle = acos(lesser(fabs(cosine), 1));
  double first = angle > 1e-4 ? sin((1 - share) * angle) : 1 - share,
         second = angle > 1e-4 ? sin(share * angle) : share;
  for (int i = 0; i < 4; i++) quaternion[i] = first * from[i] + copysign(second, cosine) * to[i];
}

// Hermite's spline. Each key points at its slope before, value and slope after.
static void spline(const float *from, const float *to, size_t width, double t, double span, double *value) {
  double t2 = t * t, t3 = t2 * t;
  for (size_t i = 0; i < width; i++)
    value[i] = (2 * t3 - 3 * t2 + 1) * from[width + i] + span * (t3 - 2 * t2 + t) * from[2 * width + i] +
               (3 * t2 - 2 * t3) * to[width + i] + span * (t3 - t2) * to[i];
}

void track_sample(const Track *track, double time, double *value) {
  size_t key = key_before(track, time), next = MIN(key + 1, track->key_count - 1), width = track->width;
  size_t stride = track->interpolation == TRACK_CUBIC ? 3 * width : width;
  const float *from = track->values + key * stride, *to = track->values + next * stride;
  double span = (double)track->times[next] - track->times[key];
  double share =
      span > 0 && track->interpolation != TRACK_STEP ? clamp((time - track->times[key]) / span, 0, 1) : 0;
  if (track->interpolation == TRACK_CUBIC) {
    spline(from, to, width, share, span, value);
  } else if (track->target == TRACK_ROTATION) {
    slerp(from, to, share, value);
  } else {
    for (size_t i = 0; i < width; i++) value[i] = lerp(from[i], to[i], share);
  }
}
