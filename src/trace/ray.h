#pragma once

#include "trace/vectors.h"

enum { BUNDLE = 16 };  // the most paths that are followed together

typedef struct Ray {
  vec3 from, way;  // `way` is of unit length
  float length;
} Ray;

typedef struct Hit {
  float distance;
  float u, v;  // the weights of the triangle's second and third corners
  unsigned object, triangle;
} Hit;

// Light from one direction of one source.
typedef struct Arrival {
  vec3 way;    // to the source
  vec3 end;    // of the shadow ray, unless the source is infinitely far
  vec3 light;  // its luminance; or its illuminance, if it has no size
  float distance;
  float density;  // with which this direction is sampled, per steradian; 0 if the source has no size
} Arrival;
