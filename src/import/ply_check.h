#pragma once

#include "base/error.h"

// Refuses a PLY file whose header promises more than it holds. Assimp would allocate it all, or make up the rest.
bool ply_check(GBytes *file, Error *error);
