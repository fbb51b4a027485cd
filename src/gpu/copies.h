// The GPU's copies of meshes and images. A copy lasts for as long as its original does.
#pragma once

#include <glad/gl.h>

#include "image/image.h"
#include "scene/mesh.h"

typedef struct GpuMesh {
  GLuint vertex_array, buffers[2];
  int index_count;
} GpuMesh;

typedef struct MeshForm {
  bool faceted;
  bool with_tangents;  // stored ones, or else computed
  bool from_second_uvs;
} MeshForm;

typedef struct TextureForm {
  int decodes;              // how often its codes pass through the sRGB curve
  int compressed_channels;  // 1 for BC4, 2 for BC5, 0 for neither
  int first_channel;        // that BC4 keeps
  int premultiplies;        // 0 or 1
} TextureForm;

typedef GHashTable Copies;

Copies *copies_new(void);
void copies_drop_orphans(Copies *copies);

// For other things that are made from a resource. `form` tells several apart.
void *copies_find(Copies *copies, const void *original, uint64_t form);
void copies_add(Copies *copies, const void *original, uint64_t form, void *copy, GDestroyNotify free_copy);

const GpuMesh *copy_of_mesh(Copies *copies, const Mesh *mesh, MeshForm form);
// With mipmaps, and with grey spread over red, green and blue. It is left bound to the active unit.
GLuint copy_of_image(Copies *copies, const Image *image, TextureForm form);
