// A C face for Draco's mesh decoder.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct DracoMesh DracoMesh;

// NULL for damaged data.
DracoMesh *draco_decode(const void *bytes, size_t size);
void draco_free(DracoMesh *mesh);
size_t draco_vertex_count(const DracoMesh *mesh);
size_t draco_index_count(const DracoMesh *mesh);
void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices);
// Writes `width` floats for each vertex. False if it has no such attribute.
bool draco_copy_attribute(DracoMesh *mesh, uint32_t id, size_t width, bool normalized, float *numbers);

#ifdef __cplusplus
}
#endif
