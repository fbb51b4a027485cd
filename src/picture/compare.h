// Two renderings of one scene in one picture.
#pragma once

#include "picture/picture.h"

// `left` takes the columns of `right` from this one on. Where one has more channels, so has the result.
bool picture_wipe(Picture *left, const Picture *right, int column, Error *error);

// The `error` view as a data rendering: log₂ of the estimate's luminance over the truth's.
Image *error_map(const Image *estimate, const Image *truth, Error *error);
