// Assimp misreads, or aborts on, forms of OBJ and PLY that the formats allow. So it is given a plain copy of each.
#pragma once

#include "import/model_build.h"

// Both take `origin` out of the positions, where floats would be too coarse for them. NULL on failure.
// `libraries` gets what follows each mtllib; the copy names none.
GBytes *tidy_obj(GBytes *file, GPtrArray *libraries, Vec3 *origin, Error *error);
GBytes *tidy_ply(GBytes *file, Model *model, Vec3 *origin, Error *error);

// For a file that starts at this point, as surveys and maps do. Near zero, positions stay as they are.
static inline Vec3 tidy_origin(Vec3 first) { return v3_length(first) > 1e4 ? v3_round(first, 1) : v3_all(0); }
