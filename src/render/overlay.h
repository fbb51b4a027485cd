// Captions, labels and light markers. They are painted on the display image only, so data stays clean.
#pragma once

#include "render/renderer.h"

bool overlay_paint(Image *display, const RenderRequest *request, const Layout *layout, Error *error);
