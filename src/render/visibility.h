#pragma once

#include "render/frame.h"

// Lists the objects that may be in view, and fits the near and far planes to them.
void visibility_find(Frame *frame);
