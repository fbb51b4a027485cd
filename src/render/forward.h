// The pass that lights surfaces.
#pragma once

#include "render/batches.h"
#include "render/shadows.h"

// Draws the tile into the renderer's radiance target.
bool forward_draw(Frame *frame, Tile tile, int samples, Error *error);
// How that pass draws batches.
BatchPass forward_pass(const Frame *frame);
