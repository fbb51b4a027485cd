#pragma once

#include "render/batches.h"

// Refines the order of the blended batches, which starts as that of their centres. Centres mislead for a thing
// inside another, and beside a large pane.
void blend_order_refine(const Frame *frame, GArray *batches);
