// A mesh in the GPU's memory.
#pragma once

#include <glad/gl.h>

#include "scene/mesh.h"
#include "stage/derived.h"

// A vertex array with each Attribute at its own number. It is uploaded on first use, and lasts as long as the mesh.
GLuint gpu_vertex_array(Derived *cache, const Mesh *mesh);
