// Runs Assimp on bytes that we supply, so that it opens no file unnoticed.
#pragma once

#include <assimp/scene.h>

#include "base/error.h"

// The bytes of a file that Assimp asks for, as a new reference; NULL if there is none.
typedef GBytes *AssimpSupply(void *user, const char *path);

// `name` is handed back to `supply`, and its extension picks the reader. Release the result with aiReleaseImport.
const struct aiScene *assimp_read(const char *name, bool flat_normals, AssimpSupply *supply, void *user,
                                  Error *error);
