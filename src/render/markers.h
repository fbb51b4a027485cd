// Where the lights are and point, for settings.markers and for the window's handles.
#pragma once

#include "scene/layout.h"

// Where a light's marker is. A distant light has no place, so its marker hangs in the sky over `focus`, at this
// distance.
Vec3 light_marker_place(const Viewpoint *view, const PlacedLight *placed, Vec3 focus);
double marker_sky_radius(const Viewpoint *view, Vec3 focus);
