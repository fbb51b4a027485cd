#include "scene/mesh.h"

#include <string.h>

#include "base/hash.h"

const int attribute_floats[ATTRIBUTE_COUNT] = {
    [ATTRIBUTE_POSITION] = 3, [ATTRIBUTE_NORMAL] = 3,  [ATTRIBUTE_UV] = 2,    [ATTRIBUTE_SECOND_UV] = 2,
    [ATTRIBUTE_COLOR] = 4,    [ATTRIBUTE_TANGENT] = 4, [ATTRIBUTE_CENTRE] = 3};

static _Atomic size_t bytes_in_use;

size_t mesh_bytes_in_use(void) { return bytes_in_use; }

static void mesh_clear(void *resource) {
  Mesh *mesh = resource;
  bytes_in_use -= mesh->bytes;
  for (int i = 0; i < ATTRIBUTE_COUNT; i++) g_free(mesh->attributes[i]);
  g_free(mesh->indices);
}

Mesh *mesh_new(size_t vertex_count, size_t index_count) {
  Mesh *mesh = resource_new(sizeof *mesh, mesh_clear);
  mesh->vertex_count = vertex_count;
  mesh->index_count = index_count;
  mesh->indices = g_new0(uint32_t, index_count);
  mesh_add_attribute(mesh, ATTRIBUTE_POSITION);
  return mesh;
}

float *mesh_add_attribute(Mesh *mesh, Attribute attribute) {
  if (!mesh->attributes[attribute])
    mesh->attributes[attribute] = g_new0(float, mesh->vertex_count *(size_t)attribute_floats[attribute]);
  return mesh->attributes[attribute];
}

// The vertex `steps` further round the triangle from the one at `index`.
static uint32_t corner(const Mesh *mesh, size_t index, size_t steps) {
  return mesh->indices[index - index % 3 + (index + steps) % 3];
}

static Vec3 edge(const Mesh *mesh, size_t index, size_t steps) {
  return v3_sub(mesh_position(mesh, corner(mesh, index, steps)), mesh_position(mesh, mesh->indices[index]));
}

Vec3 mesh_face_normal(const Mesh *mesh, size_t first_index) {
  return v3_cross(edge(mesh, first_index, 1), edge(mesh, first_index, 2));
}

// Weighing faces by this makes the result independent of how a polygon was split into triangles.
static double corner_angle(const Mesh *mesh, size_t index) {
  Vec3 a = edge(mesh, index, 1), b = edge(mesh, index, 2);
  return atan2(v3_length(v3_cross(a, b)), v3_dot(a, b));
}

static Vec3 *smooth_normals(const Mesh *mesh) {
  Vec3 *sums = g_new0(Vec3, mesh->vertex_count);
  for (size_t i = 0; i < mesh->index_count; i++)
    sums[mesh->indices[i]] =
        v3_step(sums[mesh->indices[i]], v3_normalize(mesh_face_normal(mesh, i)), corner_angle(mesh, i));
  return sums;
}

// No angle exceeds π, so most corners are settled without working theirs out.
static bool normals_cancel(const Mesh *mesh, const Vec3 *smooth) {
  for (size_t i = 0; i < mesh->index_count; i++) {
    double length = v3_length(smooth[mesh->indices[i]]);
    if (length < 1e-6 * M_PI && length < 1e-6 * corner_angle(mesh, i) && v3_length(mesh_face_normal(mesh, i)) > 0)
      return true;
  }
  return false;
}

bool mesh_finish(Mesh *mesh) {
  g_autofree Vec3 *smooth = NULL;
  mesh_add_attribute(mesh, ATTRIBUTE_NORMAL);
  mesh->bytes = mesh->index_count * sizeof *mesh->indices;
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) mesh->bytes += mesh_attribute_bytes(mesh, a);
  bytes_in_use += mesh->bytes;
  Bounds normals = mesh->bounds = bounds_empty();
  for (size_t v = 0; v < mesh->vertex_count; v++) {
    mesh->bounds = bounds_add(mesh->bounds, mesh_position(mesh, v));
    Vec3 normal = v3_from_floats(mesh_at(mesh, ATTRIBUTE_NORMAL, v));
    if (!isnormal(v3_length(normal))) {
      if (!smooth) smooth = smooth_normals(mesh);
      normal = v3_length(smooth[v]) > 0 ? smooth[v] : v3(0, 1, 0);
    }
    normal = v3_normalize(normal);
    normals = bounds_add(normals, normal);
    v3_store(normal, mesh_at(mesh, ATTRIBUTE_NORMAL, v));
  }
  mesh->normal_spread = mesh->vertex_count ? (float)v3_length(v3_sub(normals.max, normals.min)) / 2 : 0;
  return !smooth || !normals_cancel(mesh, smooth);
}

// An empty one, for the same triangles with other vertices.
static Mesh *mesh_like(const Mesh *mesh, size_t vertex_count) {
  Mesh *like = mesh_new(vertex_count, mesh->index_count);
  like->origin = mesh->origin;
  like->twin_count = mesh->twin_count;
  like->inward_twin_count = mesh->inward_twin_count;
  return like;
}

// A mesh whose vertex i is the original's vertex from[i]. Its indices are left to fill.
static Mesh *gather(const Mesh *mesh, const uint32_t *from, size_t count) {
  Mesh *copy = mesh_like(mesh, count);
  copy->bounds = mesh->bounds;
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
    if (!mesh->attributes[a]) continue;
    mesh_add_attribute(copy, a);
    for (size_t v = 0; v < count; v++)
      memcpy(mesh_at(copy, a, v), mesh_at(mesh, a, from[v]), (size_t)attribute_floats[a] * sizeof(float));
  }
  return copy;
}

Mesh *mesh_copy(const Mesh *mesh) {
  Mesh *copy = mesh_like(mesh, mesh->vertex_count);
  memcpy(copy->indices, mesh->indices, mesh->index_count * sizeof *mesh->indices);
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
    if (mesh->attributes[a])
      memcpy(mesh_add_attribute(copy, a), mesh->attributes[a], mesh_attribute_bytes(mesh, a));
  return copy;
}

static uint64_t vertex_fingerprint(const Mesh *mesh, size_t vertex) {
  uint64_t hash = 0;
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++)
    if (mesh->attributes[a])
      hash = hash_bytes(hash, mesh_at(mesh, a, vertex), (size_t)attribute_floats[a] * sizeof(float));
  return hash;
}

Mesh *mesh_welded(const Mesh *mesh) {
  g_autoptr(GHashTable) numbers = g_hash_table_new(NULL, NULL);  // from 1
  g_autofree uint32_t *from = g_new(uint32_t, mesh->vertex_count);
  g_autofree uint32_t *indices = g_new(uint32_t, mesh->index_count);
  for (size_t i = 0; i < mesh->index_count; i++) {
    void *key = GSIZE_TO_POINTER(vertex_fingerprint(mesh, mesh->indices[i]));
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(numbers, key));
    if (!number) {
      number = g_hash_table_size(numbers) + 1;
      from[number - 1] = mesh->indices[i];
      g_hash_table_insert(numbers, key, GUINT_TO_POINTER(number));
    }
    indices[i] = number - 1;
  }
  Mesh *copy = gather(mesh, from, g_hash_table_size(numbers));
  memcpy(copy->indices, indices, mesh->index_count * sizeof *indices);
  return copy;
}

Mesh *mesh_faceted(const Mesh *mesh) {
  Mesh *copy = gather(mesh, mesh->indices, mesh->index_count);
  mesh_add_attribute(copy, ATTRIBUTE_CENTRE);
  for (size_t i = 0; i < mesh->index_count; i++) {
    size_t first = i - i % 3;
    Vec3 centre = v3_step(mesh_position(mesh, mesh->indices[first]),
                          v3_add(edge(mesh, first, 1), edge(mesh, first, 2)), 1.0 / 3);
    v3_store(centre, mesh_at(copy, ATTRIBUTE_CENTRE, i));
    v3_store(v3_normalize(mesh_face_normal(mesh, first)), mesh_at(copy, ATTRIBUTE_NORMAL, i));
    copy->indices[i] = (uint32_t)i;
  }
  return copy;
}

// The way u grows at a corner, and whether the UVs are mirrored there.
static Vec3 corner_tangent(const Mesh *mesh, Attribute uvs, size_t index, bool *mirrored) {
  *mirrored = false;
  if (!mesh->attributes[uvs]) return v3_all(0);
  const float *a = mesh_at(mesh, uvs, mesh->indices[index]), *b = mesh_at(mesh, uvs, corner(mesh, index, 1));
  const float *c = mesh_at(mesh, uvs, corner(mesh, index, 2));
  double du1 = b[0] - a[0], dv1 = b[1] - a[1], du2 = c[0] - a[0], dv2 = c[1] - a[1], area = du1 * dv2 - du2 * dv1;
  Vec3 normal = v3_from_floats(mesh_at(mesh, ATTRIBUTE_NORMAL, mesh->indices[index]));
  *mirrored = area * v3_dot(normal, mesh_face_normal(mesh, index)) < 0;
  return v3_normalize(v3_scale(v3_step(v3_scale(edge(mesh, index, 1), dv2), edge(mesh, index, 2), -dv1), area));
}

// A vertex on a mirror seam is split in two, since its halves need opposite tangents.
Mesh *mesh_with_tangents(const Mesh *mesh, Attribute uvs) {
  g_autofree uint32_t *half = g_new0(uint32_t, 2 * mesh->vertex_count);  // its new number, from 1
  g_autofree uint32_t *from = g_new(uint32_t, 2 * mesh->vertex_count);
  g_autofree uint32_t *indices = g_new(uint32_t, mesh->index_count);
  g_autofree Vec3 *sums = g_new0(Vec3, 2 * mesh->vertex_count);
  g_autofree bool *mirrors = g_new0(bool, 2 * mesh->vertex_count);
  uint32_t count = 0;
  for (size_t i = 0; i < mesh->index_count; i++) {
    bool mirrored = false;
    Vec3 tangent = corner_tangent(mesh, uvs, i, &mirrored);
    uint32_t *number = &half[2 * (size_t)mesh->indices[i] + mirrored];
    if (!*number) *number = ++count;
    uint32_t v = indices[i] = *number - 1;
    from[v] = mesh->indices[i];
    mirrors[v] = mirrored;
    sums[v] = v3_step(sums[v], tangent, corner_angle(mesh, i));
  }
  Mesh *copy = gather(mesh, from, count);
  memcpy(copy->indices, indices, mesh->index_count * sizeof *indices);
  mesh_add_attribute(copy, ATTRIBUTE_TANGENT);
  for (size_t v = 0; v < count; v++) {
    v3_store(v3_normalize(sums[v]), mesh_at(copy, ATTRIBUTE_TANGENT, v));
    mesh_at(copy, ATTRIBUTE_TANGENT, v)[3] = mirrors[v] ? -1 : 1;
  }
  return copy;
}
