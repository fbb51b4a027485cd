// Compiles and links programs on a thread of its own, in a second context that shares them with the first.
#pragma once

#include <glad/gl.h>

#include "gpu/context.h"

typedef struct Linker Linker;

// `context` must outlast it, and have no host.
Linker *linker_new(const GpuContext *context);
void linker_free(Linker *linker);
// The program has its shaders, and they their sources.
void linker_add(Linker *linker, GLuint program);
// Takes it back, and waits if it is being linked. It may not have been.
void linker_take(Linker *linker, GLuint program);
// Until it has nothing left to do. Any thread may wait.
void linker_wait(Linker *linker);
