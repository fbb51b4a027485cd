// Captions, labels and light markers. They are painted on the display image only, so data stays clean.
#pragma once

#include "render/renderer.h"

// Where a light's marker is. A distant light has no place, so its marker hangs in the sky over `focus`, at this
// distance.
Vec3 overlay_marker_place(const Viewpoint *view, const PlacedLight *placed, Vec3 focus);
double overlay_sky_radius(const Viewpoint *view, Vec3 focus);
bool overlay_paint(Image *display, const RenderRequest *request, const Layout *layout, Error *error);
