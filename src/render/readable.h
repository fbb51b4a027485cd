// Data views as pictures that a person can read.
#pragma once

#include "render/picture.h"
#include "scene/settings.h"

// Takes a picture whose linear face has the mask in alpha. Leaves it the view's own channels, and adds the display
// face.
bool readable_finish(Picture *picture, View view, bool wants_display, Error *error);
