// Assimp's meshes, with their morph targets and bones.
#include <string.h>

#include "base/hash.h"
#include "image/color.h"
#include "import/fbx/fbx.h"

static void copy_vectors(Mesh *mesh, Attribute attribute, const struct aiVector3D *vectors) {
  if (!vectors) return;
  mesh_add_attribute(mesh, attribute);
  for (size_t v = 0; v < mesh->vertex_count; v++)
    memcpy(mesh_at(mesh, attribute, v), &vectors[v], (size_t)attribute_floats[attribute] * sizeof(float));
}

// They are sRGB codes. Their alpha is left out, since FBX materials do not use it.
static void copy_colors(Mesh *mesh, const struct aiColor4D *colors) {
  if (!colors) return;
  float *out = memcpy(mesh_add_attribute(mesh, ATTRIBUTE_COLOR), colors, mesh->vertex_count * sizeof *colors);
  for (size_t i = 0; i < 4 * mesh->vertex_count; i++)
    out[i] = i % 4 == 3 ? 1 : (float)srgb_decode(clamp(out[i], 0, 1));
}

static void copy_tangents(Mesh *mesh, const struct aiMesh *source) {
  if (!source->mTangents || !source->mBitangents || !source->mNormals) return;
  mesh_add_attribute(mesh, ATTRIBUTE_TANGENT);
  for (size_t v = 0; v < mesh->vertex_count; v++) {
    Vec3 tangent = fbx_vector(source->mTangents[v]);
    v3_store(tangent, mesh_at(mesh, ATTRIBUTE_TANGENT, v));
    mesh_at(mesh, ATTRIBUTE_TANGENT, v)[3] =
        v3_dot(v3_cross(fbx_vector(source->mNormals[v]), tangent), fbx_vector(source->mBitangents[v])) < 0 ? -1 : 1;
  }
}

static Mesh *copy_mesh(const struct aiMesh *source, size_t corners) {
  Mesh *mesh = mesh_new(source->mNumVertices, corners);
  uint32_t *index = mesh->indices;
  for (unsigned f = 0; f < source->mNumFaces; f++)
    for (int i = 0; i < 3 && source->mFaces[f].mNumIndices == 3; i++) *index++ = source->mFaces[f].mIndices[i];
  copy_vectors(mesh, ATTRIBUTE_POSITION, source->mVertices);
  copy_vectors(mesh, ATTRIBUTE_NORMAL, source->mNormals);
  copy_vectors(mesh, ATTRIBUTE_UV, source->mTextureCoords[0]);
  copy_vectors(mesh, ATTRIBUTE_SECOND_UV, source->mTextureCoords[1]);
  copy_colors(mesh, source->mColors[0]);
  copy_tangents(mesh, source);
  return mesh;
}

// For each vertex, a number that it shares with the others that have its position and normal.
static uint32_t *smooth_sets(const struct aiMesh *source) {
  g_autoptr(GHashTable) firsts = g_hash_table_new(NULL, NULL);  // from 1
  uint32_t *sets = g_new(uint32_t, source->mNumVertices);
  for (unsigned v = 0; v < source->mNumVertices; v++) {
    uint64_t hash = hash_bytes(0, &source->mVertices[v], sizeof(struct aiVector3D));
    if (source->mNormals) hash = hash_bytes(hash, &source->mNormals[v], sizeof(struct aiVector3D));
    guint first = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, GSIZE_TO_POINTER(hash)));
    if (!first) g_hash_table_insert(firsts, GSIZE_TO_POINTER(hash), GUINT_TO_POINTER(first = v + 1));
    sets[v] = first - 1;
  }
  return sets;
}

// The sum of the faces' normals for each of those sets, with the vertices at these positions.
static Vec3 *normal_sums(const Mesh *mesh, const uint32_t *sets, const struct aiVector3D *positions) {
  Vec3 *sums = g_new0(Vec3, mesh->vertex_count);
  for (const uint32_t *corner = mesh->indices; corner < mesh->indices + mesh->index_count; corner += 3) {
    Vec3 first = fbx_vector(positions[corner[0]]);
    Vec3 normal =
        v3_cross(v3_sub(fbx_vector(positions[corner[1]]), first), v3_sub(fbx_vector(positions[corner[2]]), first));
    for (int i = 0; i < 3; i++) sums[sets[corner[i]]] = v3_add(sums[sets[corner[i]]], normal);
  }
  return sums;
}

// Assimp has whole shapes where we have offsets.
static float *offsets_between(Model *model, const struct aiVector3D *from, const struct aiVector3D *to,
                              size_t count) {
  float *offsets = from && to ? arena_alloc(&model->arena, 3 * count * sizeof *offsets) : NULL;
  for (size_t v = 0; offsets && v < count; v++)
    v3_store(v3_sub(fbx_vector(to[v]), fbx_vector(from[v])), offsets + 3 * v);
  return offsets;
}

// Blender writes no normals for its shape keys, so they are worked out: the change between the smooth normals of
// the two shapes is added to the file's.
static bool read_targets(const Fbx *fbx, const struct aiMesh *source, Deformer *deformer) {
  Model *model = fbx->model;
  size_t count = source->mNumVertices;
  if (!model_reserve(model, source->mNumAnimMeshes * count * 6 * sizeof(float), fbx->error)) return false;
  deformer->target_count = source->mNumAnimMeshes;
  deformer->targets = arena_alloc(&model->arena, deformer->target_count * sizeof(MorphTarget));
  g_autofree uint32_t *sets = smooth_sets(source);
  g_autofree Vec3 *rest_normals = normal_sums(deformer->rest, sets, source->mVertices);
  for (size_t t = 0; t < deformer->target_count; t++) {
    const struct aiAnimMesh *shape = source->mAnimMeshes[t];
    if (shape->mNumVertices != count || !shape->mVertices) continue;
    float **offsets = deformer->targets[t].offsets;
    offsets[ATTRIBUTE_POSITION] = offsets_between(model, source->mVertices, shape->mVertices, count);
    offsets[ATTRIBUTE_NORMAL] = arena_alloc(&model->arena, 3 * count * sizeof(float));
    g_autofree Vec3 *normals = normal_sums(deformer->rest, sets, shape->mVertices);
    for (size_t v = 0; v < count; v++)
      v3_store(v3_sub(v3_normalize(normals[sets[v]]), v3_normalize(rest_normals[sets[v]])),
               offsets[ATTRIBUTE_NORMAL] + 3 * v);
  }
  return true;
}

static bool read_influences(const Fbx *fbx, const struct aiMesh *source, Deformer *deformer) {
  g_autofree size_t *counts = g_new0(size_t, source->mNumVertices);
  for (unsigned b = 0; b < source->mNumBones; b++) {
    for (unsigned w = 0; w < source->mBones[b]->mNumWeights; w++) {
      size_t count = ++counts[source->mBones[b]->mWeights[w].mVertexId];
      deformer->influences_per_vertex = MAX(deformer->influences_per_vertex, count);
    }
  }
  size_t bytes = source->mNumVertices * deformer->influences_per_vertex * sizeof(Influence);
  if (!model_reserve(fbx->model, bytes, fbx->error)) return false;
  deformer->influences = arena_alloc(&fbx->model->arena, bytes);
  for (unsigned b = 0; b < source->mNumBones; b++) {
    for (unsigned w = 0; w < source->mBones[b]->mNumWeights; w++) {
      struct aiVertexWeight weight = source->mBones[b]->mWeights[w];
      deformer->influences[weight.mVertexId * deformer->influences_per_vertex + --counts[weight.mVertexId]] =
          (Influence){.joint = b, .weight = weight.mWeight};
    }
  }
  deformer_finish(deformer);
  return true;
}

static const Skin *read_skin(const Fbx *fbx, const struct aiMesh *source) {
  Arena *arena = &fbx->model->arena;
  Skin *skin = arena_alloc(arena, sizeof *skin);
  *skin = (Skin){.joint_count = source->mNumBones,
                 .joints = arena_alloc(arena, source->mNumBones * sizeof(int)),
                 .inverse_binds = arena_alloc(arena, source->mNumBones * sizeof(Affine))};
  for (unsigned b = 0; b < source->mNumBones; b++) {
    const FbxNode *joint = g_hash_table_lookup(fbx->nodes, source->mBones[b]->mName.data);
    skin->joints[b] = joint ? joint->index : -1;
    skin->inverse_binds[b] = fbx_transform(source->mBones[b]->mOffsetMatrix);
  }
  return skin;
}

bool fbx_read_mesh(const Fbx *fbx, const struct aiMesh *source, ModelNode *piece) {
  Model *model = fbx->model;
  size_t corners = 0;
  for (unsigned v = 0; v < source->mNumVertices; v++)
    if (!isfinite(v3_length(fbx_vector(source->mVertices[v]))))
      return fail(fbx->error, "a vertex's position is not finite");
  for (unsigned f = 0; f < source->mNumFaces; f++) corners += source->mFaces[f].mNumIndices == 3 ? 3 : 0;
  if (!corners) return true;
  g_autoptr(Mesh) loose = copy_mesh(source, corners);
  if (!source->mNumBones && !source->mNumAnimMeshes) {
    piece->mesh = mesh_welded(loose);
    g_ptr_array_add(model->assets, piece->mesh);
    mesh_finish(piece->mesh);
    return model_reserve(model, piece->mesh->bytes, fbx->error);
  }
  Deformer *deformer = arena_alloc(&model->arena, sizeof *deformer);
  g_ptr_array_add(model->assets, deformer->rest = resource_ref(loose));
  piece->deformer = deformer;
  if ((source->mNumAnimMeshes && !read_targets(fbx, source, deformer)) || !read_influences(fbx, source, deformer))
    return false;
  if (deformer->joint_count) piece->skin = read_skin(fbx, source);
  return true;
}
