#pragma once

#include "render/frame.h"

// Draws the shadow maps whose content has changed, and binds them all.
bool shadows_update(Frame *frame, Error *error);
void shadows_clear(ShadowStore *store);
