// Key frames that move a model's nodes and weigh its morph targets, with the rules of glTF.
#pragma once

#include <glib.h>
#include <stddef.h>

typedef enum TrackTarget { TRACK_POSITION, TRACK_ROTATION, TRACK_SCALE, TRACK_WEIGHTS } TrackTarget;
typedef enum TrackInterpolation { TRACK_LINEAR, TRACK_STEP, TRACK_CUBIC } TrackInterpolation;

typedef struct Track {
  int node;             // of the model
  size_t first_weight;  // in the model's, for a track of weights
  TrackTarget target;
  TrackInterpolation interpolation;
  size_t key_count;  // at least 1
  size_t width;      // numbers in a value; a rotation is a quaternion, x, y, z, w
  const float *times;
  const float
      *values;  // cubic interpolation has three for each key: the slope before it, the value and the slope after
} Track;

typedef struct Animation {
  const char *name;
  double duration;  // in seconds
  Track *tracks;
  size_t track_count;
} Animation;

// Writes `width` numbers. The first and last keys hold before and after them. A quaternion may need normalising.
void track_sample(const Track *track, double time, double *value);
