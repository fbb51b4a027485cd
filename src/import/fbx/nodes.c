// Runs Assimp, and copies its tree of nodes and their lamps.
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/postprocess.h>

#include "import/fbx/fbx.h"
#include "import/readers.h"

#define CREASE_DEGREES 50.0F

static const struct aiScene *run_assimp(const GString *file, Error *error) {
  struct aiPropertyStore *properties = aiCreatePropertyStore();
  aiSetImportPropertyFloat(properties, AI_CONFIG_PP_GSN_MAX_SMOOTHING_ANGLE, CREASE_DEGREES);
  aiSetImportPropertyInteger(properties, AI_CONFIG_IMPORT_FBX_PRESERVE_PIVOTS, false);
  unsigned steps = aiProcess_ValidateDataStructure | aiProcess_Triangulate | aiProcess_GenSmoothNormals;
  const struct aiScene *scene =
      aiImportFileFromMemoryWithProperties(file->str, (unsigned)file->len, steps, "fbx", properties);
  aiReleasePropertyStore(properties);
  if (!scene) fail(error, "%s", aiGetErrorString());
  return scene;
}

// From the file's axes and unit to ours.
static Affine conventions(const FbxOutline *outline) {
  static const char *const axes[3] = {"CoordAxis", "UpAxis", "FrontAxis"};
  static const char *const signs[3] = {"CoordAxisSign", "UpAxisSign", "FrontAxisSign"};
  const FbxRecord *settings = fbx_child(&outline->root, "GlobalSettings");
  double metres = fbx_property(settings, "UnitScaleFactor", 0, 1) / 100;  // FBX counts in centimetres
  Affine turn = {0};
  for (int ours = 0; ours < 3; ours++) {
    int theirs = (int)clamp(fbx_property(settings, axes[ours], 0, ours), 0, 2);
    turn.axis[theirs].at[ours] = metres * fbx_property(settings, signs[ours], 0, 1);
  }
  return affine_determinant(&turn) == 0 ? affine_identity() : turn;
}

static bool add_lamp(const Fbx *fbx, const struct aiLight *lamp) {
  Model *model = fbx->model;
  const FbxNode *node = g_hash_table_lookup(fbx->nodes, lamp->mName.data);
  if (!node || lamp->mType < aiLightSource_DIRECTIONAL || lamp->mType > aiLightSource_SPOT) return true;
  LightKind kind = lamp->mType == aiLightSource_POINT  ? LIGHT_POINT
                   : lamp->mType == aiLightSource_SPOT ? LIGHT_SPOT
                                                       : LIGHT_DIRECTIONAL;
  // Assimp folds the intensity in.
  Vec3 strength = v3(lamp->mColorDiffuse.r, lamp->mColorDiffuse.g, lamp->mColorDiffuse.b);
  ModelNode light = {.parent = node->index, .fields = value_table(), .is_light = true, .light_kind = kind};
  model_put_color(model, &light.fields, "color", v3_scale(strength, 1 / greater(v3_largest(strength), 1e-30)), 1);
  model_put_number(model, &light.fields, "intensity", M_PI * v3_largest(strength), FIELD_HUGE);
  if (kind != LIGHT_POINT)
    model_put(model, &light.fields, "direction", value_vec3(&model->arena, fbx_vector(lamp->mDirection)));
  if (kind == LIGHT_SPOT) {
    double outer = clamp(degrees(lamp->mAngleOuterCone) / 2, 0, 180);
    model_put_number(model, &light.fields, "inner", degrees(lamp->mAngleInnerCone) / 2, outer);
    model_put_number(model, &light.fields, "outer", outer, 180);
  }
  return model_add_node(model, light, fbx->error) >= 0;
}

// `nodes` gets each after its parent. The root's own transform is not read: from 5.4 on, Assimp puts the file's
// conventions there, and before that nothing.
static bool add_tree(const Fbx *fbx, const struct aiNode *source, int parent, GPtrArray *nodes) {
  ModelNode part = model_part(fbx->model, parent, parent < 0 ? NULL : source->mName.data);
  Affine transform = parent < 0 ? conventions(fbx->outline) : fbx_transform(source->mTransformation);
  part.placement = placement_from_affine(&transform);
  FbxNode *node = g_new(FbxNode, 1);
  g_ptr_array_add(nodes, node);
  *node = (FbxNode){.source = source, .index = model_add_node(fbx->model, part, fbx->error)};
  if (parent >= 0) g_hash_table_insert(fbx->nodes, (char *)source->mName.data, node);
  for (unsigned i = 0; node->index >= 0 && i < source->mNumChildren; i++)
    if (!add_tree(fbx, source->mChildren[i], node->index, nodes)) return false;
  return node->index >= 0;
}

// Assimp 5.4 gives the targets in any order, and calls each "channel.shape", unless the channel's name has a dot.
static bool is_target_of(const struct aiAnimMesh *target, const FbxRecord *channel, const FbxRecord *shape) {
  g_autofree char *both = g_strconcat(channel->label, ".", shape->label, NULL);
  const char *name = target->mName.data;
  return g_str_equal(name, shape->label) || g_str_equal(name, both) ||
         (strchr(channel->label, '.') && g_str_equal(name, channel->label));
}

static void set_weight(const Fbx *fbx, const FbxNode *node, const FbxRecord *channel, const FbxRecord *shape) {
  const FbxRecord *percent = fbx_child(channel, "DeformPercent");
  const struct aiMesh *mesh = fbx->scene->mMeshes[node->source->mMeshes[0]];
  for (size_t t = 0; percent && t < MIN(mesh->mNumAnimMeshes, node->weight_count); t++)
    if (is_target_of(mesh->mAnimMeshes[t], channel, shape))
      g_array_index(fbx->model->weights, double, node->first_weight + t) =
          clamp(g_ascii_strtod(percent->arguments[0], NULL) / 100, -100, 100);
}

// The file has Shape to BlendShapeChannel to BlendShape to Geometry to Model, and Assimp has a morph target for
// each shape. Of a channel with shapes on the way, only the last is used.
static void read_weights(const Fbx *fbx, const FbxNode *node) {
  const FbxOutline *outline = fbx->outline;
  g_autoptr(GPtrArray) geometries =
      fbx_inputs(outline, fbx_object(outline, "Model", node->source->mName.data), "Geometry", NULL);
  g_autoptr(GPtrArray) deformers =
      fbx_inputs(outline, geometries->len ? geometries->pdata[0] : NULL, "Deformer", NULL);
  for (guint d = 0; d < deformers->len; d++) {
    g_autoptr(GPtrArray) channels = fbx_inputs(outline, deformers->pdata[d], "Deformer", NULL);
    for (guint c = 0; c < channels->len; c++) {
      g_autoptr(GPtrArray) shapes = fbx_inputs(outline, channels->pdata[c], "Geometry", NULL);
      if (shapes->len) set_weight(fbx, node, channels->pdata[c], shapes->pdata[shapes->len - 1]);
    }
  }
}

static bool attach_meshes(const Fbx *fbx, FbxNode *node, const ModelNode *meshes) {
  g_autoptr(GArray) pieces = g_array_new(false, false, sizeof(ModelNode));
  for (unsigned i = 0; i < node->source->mNumMeshes; i++) {
    ModelNode piece = meshes[node->source->mMeshes[i]];
    piece.first_weight = fbx->model->weights->len;
    if (piece.deformer) node->weight_count = MAX(node->weight_count, piece.deformer->target_count);
    if (piece.mesh || piece.deformer) g_array_append_val(pieces, piece);
  }
  node->first_weight = model_add_weights(fbx->model, node->weight_count);
  if (node->weight_count) read_weights(fbx, node);
  return model_attach(fbx->model, node->index, (const ModelNode *)pieces->data, pieces->len, fbx->error);
}

static bool convert(const Fbx *fbx) {
  const struct aiScene *scene = fbx->scene;
  g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
  g_autofree ModelNode *meshes = g_new0(ModelNode, scene->mNumMeshes);
  g_autofree int *slots = g_new0(int, scene->mNumMaterials);  // from 1; 0 until it is used
  if (!add_tree(fbx, scene->mRootNode, -1, nodes)) return false;
  for (unsigned i = 0; i < scene->mNumMeshes; i++) {
    if (!fbx_read_mesh(fbx, scene->mMeshes[i], &meshes[i])) return false;
    unsigned material = scene->mMeshes[i]->mMaterialIndex;
    if (!slots[material]) slots[material] = fbx_add_material(fbx, scene->mMaterials[material]) + 1;
    meshes[i].material = slots[material] - 1;
  }
  for (guint i = 0; i < nodes->len; i++)
    if (!attach_meshes(fbx, nodes->pdata[i], meshes)) return false;
  for (unsigned i = 0; i < scene->mNumLights; i++)
    if (!add_lamp(fbx, scene->mLights[i])) return false;
  for (unsigned i = 0; i < scene->mNumAnimations; i++) fbx_add_animation(fbx, scene->mAnimations[i]);
  return true;
}

bool read_fbx(Model *model, GString *file, Error *error) {
  g_auto(FbxOutline) outline;
  if (!fbx_outline_read(&outline, file, error)) return false;
  g_autoptr(GHashTable) nodes = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) images = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  Fbx fbx = {.model = model,
             .error = error,
             .scene = run_assimp(file, error),
             .outline = &outline,
             .nodes = nodes,
             .images = images};
  bool read = fbx.scene && convert(&fbx);
  aiReleaseImport(fbx.scene);
  return read;
}
