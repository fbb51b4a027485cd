// The part of the view that holds anything, for fitting shadow maps to it.
#pragma once

#include "scene/camera.h"

enum { MOST_VOLUME_POINTS = 48 };

// The corners of what the view between two depths has in common with the bounds. Returns how many there are.
int view_volume_corners(const Viewpoint *view, double near, double far, Bounds bounds,
                        Vec3 points[MOST_VOLUME_POINTS]);
