// When only materials have changed since the last picture, as in a material sweep or an edit, the radiance target
// keeps that picture and only the pixels of their objects are drawn again.
#pragma once

#include "render/frame.h"

// Whether it is enough to draw `part`, which is measured from the tile's corner, over what the target holds. Either
// way, the frame counts as drawn from then on.
bool redraw_suffices(const Frame *frame, Tile tile, int samples, Tile *part);
// For when the target may not hold what was drawn last, or the programs have changed.
void redraw_forget(Renderer *renderer);
