// The forward pass: it draws the opaque objects and lights them.
#pragma once

#include "raster/frame.h"

// Clears the target, which is then black and clear where nothing is, and draws the opaque batches into it.
bool forward_draw(const Frame *frame, const Batches *batches, const Aim *aim, const MaterialPass *pass,
                  Target *target, Error *error);
// Has the driver compile the programs of so many batches and take their maps, before the estimates are there. Any
// error comes again when it draws.
void forward_warm_up(const Frame *frame, const Aim *aim, const EstimateKinds *kinds, guint batches);
// Draws the triangles' edges over what the target holds.
bool forward_draw_wires(const Frame *frame, Error *error);
bool frame_has_wires(const Frame *frame);
