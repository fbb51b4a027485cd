// The first ray of each path.
#pragma once

#include "rays/geometry.h"
#include "rays/ray.h"

typedef struct RayCamera {
  Viewpoint view;    // placed from the geometry's origin
  double near, far;  // the depths between which rays run
} RayCamera;

RayCamera ray_camera_of(const Stage *stage, const Viewpoint *view, const Geometry *geometry);
// x and y are in pixels from the top left corner. `lens` is in metres right and up from its middle. Where the lens
// shows nothing, the ray has a negative length, and meets nothing.
Ray camera_ray(const RayCamera *camera, double x, double y, const double lens[2]);

// The rays through a small grid of points, which are quicker to make together.
typedef struct RayFan {
  vec3 origin, slope;                    // at the first point; the slope is for a metre of depth
  vec3 origin_steps[2], slope_steps[2];  // to the next column, and the next row
  float depth;
} RayFan;

// For a rectilinear camera. `spacing` is in pixels.
RayFan camera_fan(const RayCamera *camera, double x, double y, double spacing, const double lens[2]);

static inline Ray fan_ray(const RayFan *fan, float column, float row) {
  vec3 slope = fan->slope + fan->slope_steps[0] * column + fan->slope_steps[1] * row;
  float stretch = length(slope);
  return (Ray){.origin = fan->origin + fan->origin_steps[0] * column + fan->origin_steps[1] * row,
               .direction = slope / stretch,
               .length = fan->depth * stretch};
}
