#include "import/model_file.h"

#include <assimp/cimport.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "import/assimp_convert.h"
#include "import/assimp_read.h"
#include "import/gltf.h"
#include "import/tidy.h"
#include "import/wavefront.h"

typedef enum Format { FORMAT_GLTF, FORMAT_GLB, FORMAT_OBJ, FORMAT_PLY, FORMAT_STL, FORMAT_FBX } Format;
static const char *const extensions[] = {".gltf", ".glb", ".obj", ".ply", ".stl", ".fbx", NULL};

typedef struct Reading {
  Model *model;
  Format format;
  char name[32];  // by which Assimp knows the main file
  GBytes *file, *for_assimp;
  Vec3 origin;  // taken out of the positions that Assimp sees
  Gltf gltf;
  GPtrArray *libraries;  // the MTL files that an OBJ asked for
  const struct aiScene *source;
  Mesh **meshes;
  int *slots;  // for each of Assimp's materials, its place in the model, from 1; 0 until it is used
  Error *error;
} Reading;

bool model_is_path(const char *path) { return choice_index(extensions, path_extension(path)) >= 0; }

static bool is_gltf(const Reading *reading) { return reading->format <= FORMAT_GLB; }

static GBytes *supply(void *user, const char *path) {
  Reading *reading = user;
  if (g_str_equal(path, reading->name)) return g_bytes_ref(reading->for_assimp);
  if (is_gltf(reading) && strstr(path, GLTF_BUFFER_PREFIX)) {
    guint64 index = g_ascii_strtoull(strrchr(path, '-') + 1, NULL, 10);
    return index < reading->gltf.buffers->len ? g_bytes_ref(reading->gltf.buffers->pdata[index]) : NULL;
  }
  return NULL;
}

// Assimp reports the names after usemtl, and we read what they mean. Several files may follow one mtllib, and their
// names may hold spaces.
static bool read_libraries(Reading *reading) {
  Model *model = reading->model;
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  for (guint i = 0; i < reading->libraries->len; i++) {
    g_auto(GStrv) names = g_regex_split_simple("(?<=\\.mtl)\"?\\s+\"?|\"", reading->libraries->pdata[i],
                                               G_REGEX_RAW | G_REGEX_CASELESS, 0);
    for (char **name = names; *name; name++) {
      if (!**name || **name == '#' || !g_hash_table_add(known, g_strdup(*name))) continue;
      g_autofree char *path = model_locate(model, model->path, *name);
      if (!file_exists(path)) {
        model_warn(model, "the material library '%s' is missing, so its materials are plain grey", *name);
      } else if (!wavefront_read_library(model, path, reading->error)) {
        return false;
      }
    }
  }
  return true;
}

static int find_slot(const Model *model, const char *name) {
  for (size_t i = 0; i < model->materials.count; i++)
    if (g_str_equal(value_get(&model->materials.items[i], "name")->string, name)) return (int)i + 1;
  return 0;
}

// A material without a name, or with one that is taken, gets a number, so that each can be addressed.
static int add_material(Model *model, Value fields) {
  const char *given = gltf_string(&fields, "name", "");
  g_autofree char *name = g_strdup(given[0] ? given : "material");
  for (int number = 2; find_slot(model, name); number++) {
    g_free(name);
    name = g_strdup_printf("%s_%d", given[0] ? given : "material", number);
  }
  model_put(model, &fields, "name", value_string(name));
  value_push(&model->arena, &model->materials, fields);
  g_hash_table_insert(model->material_slots, arena_string(&model->arena, name),
                      GINT_TO_POINTER((int)model->materials.count));
  return (int)model->materials.count;
}

// 0 on failure.
static int convert_material(Reading *reading, const struct aiMesh *user) {
  Model *model = reading->model;
  const struct aiMaterial *material = reading->source->mMaterials[user->mMaterialIndex];
  const char *name = assimp_material_name(model, material);
  Value fields = value_table();
  if (is_gltf(reading)) {
    if (!gltf_material(&reading->gltf, gltf_named_item(&reading->gltf, "materials", name), &fields, reading->error))
      return 0;
  } else if (reading->format == FORMAT_FBX ||
             (reading->format == FORMAT_PLY && aiGetMaterialTextureCount(material, aiTextureType_DIFFUSE))) {
    if (!assimp_material(model, reading->source, material, &fields, reading->error)) return 0;
  } else if (find_slot(model, name)) {
    return find_slot(model, name);
  } else {
    bool named = !g_str_equal(name, AI_DEFAULT_MATERIAL_NAME);
    if (named) model_put(model, &fields, "name", value_string(name));
    if (named && reading->libraries->len) model_warn(model, "no library defines the material '%s'", name);
    if (user->mColors[0]) model_put_color(model, &fields, "base_color", v3_all(1), 1);
  }
  return add_material(model, fields);
}

static bool convert_meshes(Reading *reading) {
  bool any = false;
  for (unsigned i = 0; i < reading->source->mNumMeshes; i++) {
    const struct aiMesh *source = reading->source->mMeshes[i];
    if (!assimp_mesh(source, is_gltf(reading), &reading->meshes[i], reading->error)) return false;
    if (!reading->meshes[i]) continue;
    reading->meshes[i]->origin = reading->origin;
    g_ptr_array_add(reading->model->assets, reading->meshes[i]);
    int *slot = &reading->slots[source->mMaterialIndex];
    if (!*slot) *slot = convert_material(reading, source);
    if (!*slot) return false;
    any = true;
  }
  return any || fail(reading->error, "it has no triangles");
}

static int add_node(Model *model, ModelNode node, int parent) {
  node.parent = parent;
  g_array_append_val(model->nodes, node);
  return (int)model->nodes->len - 1;
}

static ModelNode with_mesh(const Reading *reading, ModelNode node, unsigned mesh) {
  node.mesh = reading->meshes[mesh];
  node.material = node.mesh ? reading->slots[reading->source->mMeshes[mesh]->mMaterialIndex] - 1 : 0;
  return node;
}

static void convert_node(const Reading *reading, const struct aiNode *source, int parent) {
  Model *model = reading->model;
  const Value *described = is_gltf(reading) ? gltf_named_item(&reading->gltf, "nodes", source->mName.data) : NULL;
  const char *name = is_gltf(reading)  ? gltf_string(described, "name", NULL)
                     : source->mParent ? source->mName.data
                                       : NULL;
  // From 5.4 on, Assimp puts an FBX file's axes and unit on its root, and we apply those ourselves.
  bool is_fbx_root = reading->format == FORMAT_FBX && !source->mParent;
  Affine transform = is_fbx_root ? affine_identity() : assimp_transform(&source->mTransformation);
  gltf_exact_position(described, &transform.origin);
  ModelNode node = {.fields = value_table(), .placement = placement_from_affine(&transform)}, light;
  if (name && name[0]) model_put(model, &node.fields, "name", value_string(name));
  int index =
      add_node(model, source->mNumMeshes == 1 ? with_mesh(reading, node, source->mMeshes[0]) : node, parent);
  for (unsigned i = 0; source->mNumMeshes > 1 && i < source->mNumMeshes; i++)
    add_node(model, with_mesh(reading, (ModelNode){.placement = placement_identity()}, source->mMeshes[i]), index);
  if (is_gltf(reading) ? gltf_light(&reading->gltf, described, &light)
                       : assimp_light(model, reading->source, source, &light))
    add_node(model, light, index);
  for (unsigned i = 0; i < source->mNumChildren; i++) convert_node(reading, source->mChildren[i], index);
}

static GBytes *prepare_for_assimp(Reading *reading) {
  if (reading->format == FORMAT_OBJ)
    return tidy_obj(reading->file, reading->libraries, &reading->origin, reading->error);
  if (reading->format == FORMAT_PLY)
    return tidy_ply(reading->file, reading->model, &reading->origin, reading->error);
  if (!is_gltf(reading)) return g_bytes_ref(reading->file);
  return gltf_open(&reading->gltf, reading->model, reading->file, reading->error)
             ? g_bytes_ref(reading->gltf.for_assimp)
             : NULL;
}

static bool convert(Reading *reading) {
  Model *model = reading->model;
  g_autoptr(GBytes) prepared = reading->for_assimp = prepare_for_assimp(reading);
  if (!prepared) return false;
  reading->source = assimp_read(reading->name, is_gltf(reading), supply, reading, reading->error);
  if (!reading->source) return false;
  reading->meshes = arena_alloc(&model->arena, reading->source->mNumMeshes * sizeof(Mesh *));
  reading->slots = arena_alloc(&model->arena, reading->source->mNumMaterials * sizeof(int));
  if (!read_libraries(reading) || !convert_meshes(reading)) return false;
  Affine conventions = assimp_conventions(reading->source);
  int root = add_node(model, (ModelNode){.placement = placement_from_affine(&conventions)}, -1);
  convert_node(reading, reading->source->mRootNode, root);
  return true;
}

static bool read_model(Model *model, Error *error) {
  int format = choice_index(extensions, path_extension(model->path));
  if (format < 0)
    return fail(error, "cannot tell the format of '%s', expected .gltf, .glb, .obj, .ply, .stl or .fbx",
                model->path);
  sources_note(model->sources, model->path, SOURCE_SCRIPT);
  GString *bytes = file_read(model->path, LIMIT_ASSET_BYTES, error);
  if (!bytes) return false;
  g_autoptr(GBytes) file = g_string_free_to_bytes(bytes);
  g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func(g_free);
  Reading reading = {
      .model = model, .format = (Format)format, .file = file, .libraries = libraries, .error = error};
  g_snprintf(reading.name, sizeof reading.name, "model%s", extensions[is_gltf(&reading) ? FORMAT_GLTF : format]);
  bool converted = convert(&reading);
  aiReleaseImport(reading.source);
  gltf_clear(&reading.gltf);
  return converted || error_prepend(error, "cannot read '%s': ", model->path);
}

static bool is_current(const Model *model) {
  for (guint i = 0; i < model->sources->list->len; i++) {
    const Source *source = model->sources->list->pdata[i];
    if (file_stamp(source->path) != source->stamp) return false;
  }
  return true;
}

Model *import_model(Scene *scene, const char *path, Error *error) {
  sources_note(scene->sources, path, SOURCE_SCRIPT);
  g_autofree char *key = g_strconcat("model ", path, NULL);
  g_autoptr(Model) model = cache_find(key);
  if (model && !is_current(model)) g_clear_pointer(&model, resource_unref);
  bool cached = model != NULL;
  if (!cached) model = model_new(path);
  bool ready = cached || read_model(model, error);
  model_report(model, scene, SOURCE_SCRIPT);
  if (ready && !cached) cache_add(key, model);
  return ready ? g_steal_pointer(&model) : NULL;
}
