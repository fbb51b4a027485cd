#include "import/gltf/draco.h"

#include <draco/compression/decode.h>

struct DracoMesh {
  draco::Mesh mesh;
};

DracoMesh *draco_decode(const void *bytes, size_t size) try {
  draco::DecoderBuffer buffer;
  buffer.Init(static_cast<const char *>(bytes), size);
  auto result = std::make_unique<DracoMesh>();
  return draco::Decoder().DecodeBufferToGeometry(&buffer, &result->mesh).ok() ? result.release() : nullptr;
} catch (const std::exception &) {
  return nullptr;
}

void draco_free(DracoMesh *mesh) { delete mesh; }

size_t draco_vertex_count(const DracoMesh *mesh) { return mesh->mesh.num_points(); }

size_t draco_index_count(const DracoMesh *mesh) { return 3 * static_cast<size_t>(mesh->mesh.num_faces()); }

void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices) {
  for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
    for (const draco::PointIndex &point : mesh->mesh.face(face)) *indices++ = point.value();
}

bool draco_copy_attribute(DracoMesh *mesh, uint32_t id, size_t width, bool normalized, float *numbers) {
  int index = mesh->mesh.GetAttributeIdByUniqueId(id);
  if (index < 0) return false;
  draco::PointAttribute *attribute = mesh->mesh.attribute(index);
  attribute->set_normalized(normalized);
  for (draco::PointIndex point(0); point < mesh->mesh.num_points(); ++point, numbers += width)
    if (!attribute->ConvertValue(attribute->mapped_index(point), static_cast<int8_t>(width), numbers)) return false;
  return true;
}
