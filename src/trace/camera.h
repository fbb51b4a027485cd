// The first ray of each path.
#pragma once

#include "trace/geometry.h"
#include "trace/ray.h"

typedef struct TraceCamera {
  Viewpoint view;    // placed from the geometry's origin
  double near, far;  // the depths between which rays run
} TraceCamera;

TraceCamera trace_camera_of(const Stage *stage, const Geometry *geometry);
// x and y are in pixels from the top left corner. `lens` is two numbers from 0 to 1; (0, 0) is its middle.
Ray trace_camera_ray(const TraceCamera *camera, double x, double y, vec2 lens);
