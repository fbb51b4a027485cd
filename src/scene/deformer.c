#include "scene/deformer.h"

#include <float.h>

#include "base/hash.h"

void deformer_finish(Deformer *deformer) {
  size_t count = deformer->influences_per_vertex;
  for (size_t v = 0; v < deformer->rest->vertex_count; v++) {
    Influence *influences = deformer->influences + v * count;
    double total = 0;
    for (size_t i = 0; i < count; i++) total += clamp(influences[i].weight, 0, FLT_MAX);
    for (size_t i = 0; i < count; i++) {
      influences[i].weight = total > 0 ? (float)(clamp(influences[i].weight, 0, FLT_MAX) / total) : 0;
      if (influences[i].weight > 0) deformer->joint_count = MAX(deformer->joint_count, influences[i].joint + 1);
    }
  }
}

static void morph(Mesh *mesh, const MorphTarget *target, double weight) {
  for (Attribute a = 0; a < ATTRIBUTE_COUNT; a++) {
    size_t count = target->offsets[a] ? mesh_attribute_bytes(mesh, a) / sizeof(float) : 0;
    for (size_t i = 0; i < count; i++) mesh->attributes[a][i] += (float)weight * target->offsets[a][i];
  }
}

static Affine blend_joints(const Influence *influences, size_t count, const Affine *joints) {
  Affine blend = {0};
  double total = 0;
  for (const Influence *influence = influences; influence < influences + count; influence++) {
    if (influence->weight == 0) continue;
    const Affine *joint = &joints[influence->joint];
    for (int i = 0; i < 3; i++) blend.axis[i] = v3_step(blend.axis[i], joint->axis[i], influence->weight);
    blend.origin = v3_step(blend.origin, joint->origin, influence->weight);
    total += influence->weight;
  }
  return total > 0 ? blend : affine_identity();
}

// By the inverse transpose, but for its length.
static Vec3 transform_normal(const Affine *transform, Vec3 normal) {
  const Vec3 *axis = transform->axis;
  Affine cofactors = {.axis = {v3_cross(axis[1], axis[2]), v3_cross(axis[2], axis[0]), v3_cross(axis[0], axis[1])}};
  return v3_normalize(v3_scale(affine_vector(&cofactors, normal), copysign(1, affine_determinant(transform))));
}

static void skin(Mesh *mesh, const Deformer *deformer, const Affine *joints) {
  for (size_t v = 0; v < mesh->vertex_count; v++) {
    size_t count = deformer->influences_per_vertex;
    Affine blend = blend_joints(deformer->influences + v * count, count, joints);
    v3_store(affine_point(&blend, mesh_position(mesh, v)), mesh_at(mesh, ATTRIBUTE_POSITION, v));
    float *normal = mesh->attributes[ATTRIBUTE_NORMAL] ? mesh_at(mesh, ATTRIBUTE_NORMAL, v) : NULL;
    float *tangent = mesh->attributes[ATTRIBUTE_TANGENT] ? mesh_at(mesh, ATTRIBUTE_TANGENT, v) : NULL;
    if (normal) v3_store(transform_normal(&blend, v3_from_floats(normal)), normal);
    if (tangent) v3_store(v3_normalize(affine_vector(&blend, v3_from_floats(tangent))), tangent);
  }
}

// Extreme weights and joints can overflow, and renderers rely on finite positions. glTF clamps morphed colours.
static void keep_in_range(Mesh *mesh) {
  float *positions = mesh->attributes[ATTRIBUTE_POSITION], *colors = mesh->attributes[ATTRIBUTE_COLOR];
  for (size_t i = 0; i < 3 * mesh->vertex_count; i++)
    if (!isfinite(positions[i])) positions[i] = 0;
  for (size_t i = 0; colors && i < 4 * mesh->vertex_count; i++) colors[i] = (float)clamp(colors[i], 0, 1);
}

Mesh *deformer_pose(const Deformer *deformer, const double *weights, const Affine *joints) {
  uint64_t hash = hash_bytes(0, weights, deformer->target_count * sizeof *weights);
  if (joints) hash = hash_bytes(hash, joints, deformer->joint_count * sizeof *joints);
  char key[64];
  g_snprintf(key, sizeof key, "pose %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT, deformer->rest->resource.serial,
             hash);
  Mesh *mesh = cache_find(key);
  if (mesh) return mesh;
  mesh = mesh_copy(deformer->rest);
  for (size_t i = 0; i < deformer->target_count; i++)
    if (weights[i] != 0) morph(mesh, &deformer->targets[i], weights[i]);
  if (joints) skin(mesh, deformer, joints);
  keep_in_range(mesh);
  mesh_finish(mesh);
  return cache_add(key, mesh);
}
