#include "import/assimp_convert.h"

#include <assimp/material.h>
#include <string.h>

#include "image/asset.h"
#include "image/color.h"

static Vec3 vector_of(struct aiVector3D v) { return v3(v.x, v.y, v.z); }

static void copy_vectors(Mesh *mesh, Attribute attribute, const struct aiVector3D *vectors) {
  if (!vectors) return;
  mesh_add_attribute(mesh, attribute);
  for (size_t v = 0; v < mesh->vertex_count; v++)
    memcpy(mesh_at(mesh, attribute, v), &vectors[v], (size_t)attribute_floats[attribute] * sizeof(float));
}

static void copy_colors(Mesh *mesh, const struct aiColor4D *colors, bool linear) {
  if (!colors) return;
  float *out = memcpy(mesh_add_attribute(mesh, ATTRIBUTE_COLOR), colors, mesh->vertex_count * sizeof *colors);
  for (size_t i = 0; i < 4 * mesh->vertex_count; i++)
    out[i] = (float)(linear || i % 4 == 3 ? clamp(out[i], 0, 1) : srgb_decode(clamp(out[i], 0, 1)));
  // Assimp leaves alpha at 0 where glTF gives none.
  for (size_t v = 0; v < mesh->vertex_count; v++)
    if (out[4 * v + 3] > 0) return;
  for (size_t v = 0; v < mesh->vertex_count; v++) out[4 * v + 3] = 1;
}

static void copy_tangents(Mesh *mesh, const struct aiMesh *source) {
  if (!source->mTangents || !source->mBitangents || !source->mNormals) return;
  mesh_add_attribute(mesh, ATTRIBUTE_TANGENT);
  for (size_t v = 0; v < mesh->vertex_count; v++) {
    Vec3 tangent = vector_of(source->mTangents[v]);
    v3_store(tangent, mesh_at(mesh, ATTRIBUTE_TANGENT, v));
    mesh_at(mesh, ATTRIBUTE_TANGENT, v)[3] =
        v3_dot(v3_cross(vector_of(source->mNormals[v]), tangent), vector_of(source->mBitangents[v])) < 0 ? -1 : 1;
  }
}

bool assimp_mesh(const struct aiMesh *source, bool linear_colors, Mesh **mesh, Error *error) {
  size_t corners = 0;
  *mesh = NULL;
  for (unsigned v = 0; v < source->mNumVertices; v++)
    if (!isfinite(v3_length(vector_of(source->mVertices[v]))))
      return fail(error, "a vertex's position is not finite");
  for (unsigned f = 0; f < source->mNumFaces; f++) corners += source->mFaces[f].mNumIndices == 3 ? 3 : 0;
  if (!corners) return true;
  *mesh = mesh_new(source->mNumVertices, corners);
  uint32_t *index = (*mesh)->indices;
  for (unsigned f = 0; f < source->mNumFaces; f++)
    for (int i = 0; i < 3 && source->mFaces[f].mNumIndices == 3; i++) *index++ = source->mFaces[f].mIndices[i];
  copy_vectors(*mesh, ATTRIBUTE_POSITION, source->mVertices);
  copy_vectors(*mesh, ATTRIBUTE_NORMAL, source->mNormals);
  copy_vectors(*mesh, ATTRIBUTE_UV, source->mTextureCoords[0]);
  copy_vectors(*mesh, ATTRIBUTE_SECOND_UV, source->mTextureCoords[1]);
  copy_colors(*mesh, source->mColors[0], linear_colors);
  copy_tangents(*mesh, source);
  // Assimp's own joining overlooks colours and second UVs.
  g_autoptr(Mesh) loose = *mesh;
  *mesh = mesh_welded(loose);
  mesh_finish(*mesh);
  return true;
}

const char *assimp_material_name(Model *model, const struct aiMaterial *material) {
  struct aiString name = {0};
  aiGetMaterialString(material, AI_MATKEY_NAME, &name);
  return arena_string(&model->arena, name.data);
}

static const struct aiTexture *find_embedded(const struct aiScene *scene, const char *name) {
  for (unsigned i = 0; i < scene->mNumTextures; i++) {
    g_autofree char *by_index = g_strdup_printf("*%u", i);
    bool named = g_str_equal(name, by_index) || g_str_equal(name, scene->mTextures[i]->mFilename.data);
    if (named && scene->mTextures[i]->mHeight == 0) return scene->mTextures[i];  // no height means a file's bytes
  }
  return NULL;
}

static bool put_maps(Model *model, const struct aiScene *scene, const struct aiMaterial *material, Value *fields,
                     Error *error) {
  static const struct {
    enum aiTextureType type;
    const char *field;
  } maps[] = {{aiTextureType_DIFFUSE, "diffuse_map"},
              {aiTextureType_BASE_COLOR, "diffuse_map"},
              {aiTextureType_SPECULAR, "specular_map"},
              {aiTextureType_EMISSIVE, "emission_map"},
              {aiTextureType_NORMALS, "normal_map"},
              {aiTextureType_METALNESS, "metallic_map"},
              {aiTextureType_DIFFUSE_ROUGHNESS, "roughness_map"},
              {aiTextureType_AMBIENT_OCCLUSION, "occlusion_map"}};
  for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
    struct aiString name;
    if (aiGetMaterialString(material, AI_MATKEY_TEXTURE(maps[i].type, 0), &name) != aiReturn_SUCCESS) continue;
    const struct aiTexture *embedded = find_embedded(scene, name.data);
    g_autoptr(GBytes) bytes = embedded ? g_bytes_new(embedded->pcData, embedded->mWidth) : NULL;
    Image *image = embedded ? asset_decode(bytes, &(AssetRequest){.name = name.data}, error) : NULL;
    if (embedded && !image) return false;
    model_put(model, fields, maps[i].field,
              image ? model_map_from_image(model, image) : model_map_from_file(model, model->path, name.data));
  }
  return true;
}

static void put_color(Model *model, Value *fields, const char *field, const struct aiMaterial *material,
                      const char *key, unsigned type, unsigned index) {
  struct aiColor4D color;
  g_autofree char *map = g_strconcat(field, "_map", NULL);
  // In FBX a texture takes the colour's place.
  if (!value_get(fields, map) && aiGetMaterialColor(material, key, type, index, &color) == aiReturn_SUCCESS)
    model_put_color(model, fields, field, v3(color.r, color.g, color.b),
                    g_str_equal(field, "emission") ? FIELD_HUGE : 1);
}

bool assimp_material(Model *model, const struct aiScene *scene, const struct aiMaterial *material, Value *fields,
                     Error *error) {
  *fields = value_table();
  if (!put_maps(model, scene, material, fields, error)) return false;
  model_put(model, fields, "name", value_string(assimp_material_name(model, material)));
  put_color(model, fields, "diffuse", material, AI_MATKEY_COLOR_DIFFUSE);
  put_color(model, fields, "specular", material, AI_MATKEY_COLOR_SPECULAR);
  put_color(model, fields, "emission", material, AI_MATKEY_COLOR_EMISSIVE);
  float shininess = 0, opacity = 1;
  aiGetMaterialFloatArray(material, AI_MATKEY_SHININESS, &shininess, NULL);
  aiGetMaterialFloatArray(material, AI_MATKEY_OPACITY, &opacity, NULL);
  bool physical = value_get(fields, "roughness_map") || value_get(fields, "metallic_map");
  if (!physical && shininess > 0) model_put_number(model, fields, "shininess", shininess, 1e4);
  if (opacity > 0) model_put_number(model, fields, "opacity", opacity, 1);
  model_put(model, fields, "shading", value_string(physical ? "pbr" : shininess > 0 ? "blinn_phong" : "lambert"));
  return true;
}

bool assimp_light(Model *model, const struct aiScene *scene, const struct aiNode *node, ModelNode *light) {
  for (unsigned i = 0; i < scene->mNumLights; i++) {
    const struct aiLight *lamp = scene->mLights[i];
    if (!g_str_equal(lamp->mName.data, node->mName.data) || lamp->mType < aiLightSource_DIRECTIONAL ||
        lamp->mType > aiLightSource_SPOT)
      continue;
    LightKind kind = lamp->mType == aiLightSource_POINT  ? LIGHT_POINT
                     : lamp->mType == aiLightSource_SPOT ? LIGHT_SPOT
                                                         : LIGHT_DIRECTIONAL;
    Vec3 strength =
        v3(lamp->mColorDiffuse.r, lamp->mColorDiffuse.g, lamp->mColorDiffuse.b);  // Assimp folds the intensity in
    *light = (ModelNode){.fields = value_table(), .is_light = true, .light_kind = kind};
    model_put_color(model, &light->fields, "color", v3_scale(strength, 1 / greater(v3_largest(strength), 1e-30)),
                    1);
    model_put_number(model, &light->fields, "intensity", M_PI * v3_largest(strength), FIELD_HUGE);
    if (kind != LIGHT_POINT)
      model_put(model, &light->fields, "direction", value_vec3(&model->arena, vector_of(lamp->mDirection)));
    if (kind != LIGHT_SPOT) return true;
    double outer = clamp(degrees(lamp->mAngleOuterCone) / 2, 0, 180);
    model_put_number(model, &light->fields, "inner", degrees(lamp->mAngleInnerCone) / 2, outer);
    model_put_number(model, &light->fields, "outer", outer, 180);
    return true;
  }
  return false;
}

Affine assimp_transform(const struct aiMatrix4x4 *matrix) {
  const struct aiMatrix4x4 m = *matrix;
  return (Affine){{v3(m.a1, m.b1, m.c1), v3(m.a2, m.b2, m.c2), v3(m.a3, m.b3, m.c3)}, v3(m.a4, m.b4, m.c4)};
}

static double metadata_number(const struct aiMetadata *metadata, const char *key, const char *suffix,
                              double fallback) {
  g_autofree char *name = g_strconcat(key, suffix, NULL);
  for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
    const struct aiMetadataEntry *entry = &metadata->mValues[i];
    if (!g_str_equal(metadata->mKeys[i].data, name)) continue;
    if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
    if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
    if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
  }
  return fallback;
}

Affine assimp_conventions(const struct aiScene *scene) {
  static const char *const roles[3] = {"CoordAxis", "UpAxis", "FrontAxis"};
  double metres = metadata_number(scene->mMetaData, "UnitScaleFactor", "", 100) / 100;  // FBX counts in centimetres
  Affine turn = {0};
  for (int ours = 0; ours < 3; ours++) {
    int theirs = (int)clamp(metadata_number(scene->mMetaData, roles[ours], "", ours), 0, 2);
    turn.axis[theirs].at[ours] = metres * metadata_number(scene->mMetaData, roles[ours], "Sign", 1);
  }
  return affine_determinant(&turn) == 0 ? affine_identity() : turn;
}
