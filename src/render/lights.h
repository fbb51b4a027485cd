#pragma once

#include "render/frame.h"

// Fills and binds the light array: lights with shadows, then those without a range, then the rest. The order does
// not depend on culling, so neither does the rounding of their sum. Without `needed`, the frame has no lights.
void lights_gather(Frame *frame, bool needed);
