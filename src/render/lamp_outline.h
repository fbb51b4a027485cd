// The lines that show a lamp's size and spread, for markers and for the window's handles.
#pragma once

#include "scene/camera.h"
#include "scene/light.h"

enum { LAMP_CURVES = 3, LAMP_CURVE_POINTS = 73 };

// Curve 0 is an area light's edge, or a ball as `view` sees it. The others are an IES lamp's candela in two upright
// planes, with the peak at `reach`. `frame` is as from light_frame. Returns how many points it has, or 0.
int lamp_outline(const Light *light, const Affine *frame, const Viewpoint *view, double reach, int curve,
                 Vec3 points[LAMP_CURVE_POINTS]);
