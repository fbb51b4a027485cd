// Light from all round, and the backdrop.
#pragma once

#include "render/frame.h"

// Prepares the map if this is its first use, and describes the environment in the frame's block and defines.
bool environment_bind(Frame *frame, bool needed, Error *error);
// The radiance that the target is cleared to.
Vec3 environment_background(const Frame *frame);
// Draws the map behind what has been drawn, if it is to be seen.
bool environment_draw_backdrop(const Frame *frame, Tile tile, Error *error);
