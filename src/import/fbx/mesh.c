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

static int compare_places(const void *a, const void *b) {
  const FbxRecord *first = ((const ShapeKey *)a)->channel, *second = ((const ShapeKey *)b)->channel;
  size_t first_at = first ? first->name_at : 0, second_at = second ? second->name_at : 0;
  return (first_at > second_at) - (first_at < second_at);
}

static bool is_last_shape(const Fbx *fbx, const FbxRecord *shape) {
  g_autoptr(GPtrArray) shapes = fbx_inputs(fbx->outline, shape->owner, "Geometry", NULL);
  return shapes->len && shapes->pdata[shapes->len - 1] == shape;
}

// Assimp has a target for each shape, and a channel may have shapes on the way to its last, which we leave out.
// Assimp 5.2 names a target after its channel or its shape. 5.4 joins both with a dot, and gives them in any order.
GArray *fbx_shape_keys(const Fbx *fbx, const struct aiMesh *source) {
  GArray *keys = g_array_new(false, false, sizeof(ShapeKey));
  for (unsigned t = 0; t < source->mNumAnimMeshes; t++) {
    const char *name = source->mAnimMeshes[t]->mName.data, *dot = strchr(name, '.');
    const FbxRecord *named = fbx_object(fbx->outline, dot ? dot + 1 : name);
    bool names_shape = named && g_str_equal(named->name, "Geometry");
    ShapeKey key = {
        .channel = names_shape ? named->owner : named, .shape = source->mAnimMeshes[t], .assimps_index = keys->len};
    ShapeKey *last = keys->len ? &g_array_index(keys, ShapeKey, keys->len - 1) : NULL;
    if (!last || !key.channel || last->channel != key.channel) {
      g_array_append_val(keys, key);
    } else if (!names_shape || is_last_shape(fbx, named)) {
      last->shape = key.shape;
    }
  }
  g_array_sort(keys, compare_places);
  return keys;
}

// Blender writes no normals for its shape keys, so they are worked out: the change between the smooth normals of
// the two shapes is added to the file's.
static bool read_targets(const Fbx *fbx, const struct aiMesh *source, Deformer *deformer) {
  Model *model = fbx->model;
  size_t count = source->mNumVertices;
  g_autoptr(GArray) keys = fbx_shape_keys(fbx, source);
  if (!model_reserve(model, keys->len * count * 6 * sizeof(float), fbx->error)) return false;
  deformer->target_count = keys->len;
  deformer->targets = arena_alloc(&model->arena, deformer->target_count * sizeof(MorphTarget));
  g_autofree uint32_t *sets = smooth_sets(source);
  g_autofree Vec3 *rest_normals = normal_sums(deformer->rest, sets, source->mVertices);
  for (size_t t = 0; t < deformer->target_count; t++) {
    const struct aiAnimMesh *shape = g_array_index(keys, ShapeKey, t).shape;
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

// From each bone to the cluster that ties the geometry to it. The file has Model to Cluster to Skin to Geometry.
static GHashTable *clusters_of(const FbxOutline *outline, const FbxRecord *geometry) {
  GHashTable *by_bone = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) skins = fbx_inputs(outline, geometry, "Deformer", NULL);
  for (guint s = 0; s < skins->len; s++) {
    g_autoptr(GPtrArray) clusters = fbx_inputs(outline, skins->pdata[s], "Deformer", NULL);
    for (guint c = 0; c < clusters->len; c++) {
      g_autoptr(GPtrArray) bones = fbx_inputs(outline, clusters->pdata[c], "Model", NULL);
      if (bones->len) g_hash_table_insert(by_bone, bones->pdata[0], clusters->pdata[c]);
    }
  }
  return by_bone;
}

// From the geometry to the node that holds it. 3ds Max has one wherever a pivot was moved.
static Affine geometric_transform(const FbxRecord *geometry) {
  const FbxRecord *node = geometry ? geometry->owner : NULL;
  Placement placement = placement_identity();
  for (int i = 0; i < 3; i++) {
    placement.position.at[i] = fbx_property(node, "GeometricTranslation", i, 0);
    placement.rotation.at[i] = fbx_property(node, "GeometricRotation", i, 0);
    placement.scale.at[i] = fbx_property(node, "GeometricScaling", i, 1);
  }
  return placement_to_affine(&placement);
}

// The bind matrices are the file's own, since Assimp 5.4 leaves the mesh's transform out of its `mOffsetMatrix`.
static const Skin *read_skin(const Fbx *fbx, const struct aiMesh *source) {
  Arena *arena = &fbx->model->arena;
  const FbxRecord *geometry = fbx_object(fbx->outline, source->mName.data);
  g_autoptr(GHashTable) clusters = clusters_of(fbx->outline, geometry);
  Affine to_node = geometric_transform(geometry);
  Skin *skin = arena_alloc(arena, sizeof *skin);
  *skin = (Skin){.joint_count = source->mNumBones,
                 .joints = arena_alloc(arena, source->mNumBones * sizeof(int)),
                 .inverse_binds = arena_alloc(arena, source->mNumBones * sizeof(Affine))};
  for (unsigned b = 0; b < source->mNumBones; b++) {
    const char *name = source->mBones[b]->mName.data;
    const FbxNode *joint = g_hash_table_lookup(fbx->nodes, name);
    const FbxRecord *cluster = g_hash_table_lookup(clusters, fbx_object(fbx->outline, name));
    double matrix[16];
    Affine to_bone =
        fbx_matrix(fbx->outline, cluster, "Transform", matrix) ? affine_from_columns(matrix) : affine_identity();
    skin->joints[b] = joint ? joint->index : -1;
    skin->inverse_binds[b] = affine_multiply(&to_bone, &to_node);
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
    g_ptr_array_add(model->meshes, piece->mesh);
    mesh_finish(piece->mesh);
    return model_reserve(model, piece->mesh->bytes, fbx->error);
  }
  Deformer *deformer = arena_alloc(&model->arena, sizeof *deformer);
  g_ptr_array_add(model->meshes, deformer->rest = resource_ref(loose));
  piece->deformer = deformer;
  if ((source->mNumAnimMeshes && !read_targets(fbx, source, deformer)) || !read_influences(fbx, source, deformer))
    return false;
  if (deformer->joint_count) piece->skin = read_skin(fbx, source);
  return true;
}
