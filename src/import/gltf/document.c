// The container and its JSON.
#include <string.h>

#include "base/json5.h"
#include "import/gltf/gltf.h"

enum { GLB_VERSION_AT = 4, GLB_JSON_AT = 20, GLB_CHUNK_HEADER = 8 };

Value gltf_list(const Value *owner, const char *key) {
  const Value *list = value_get(owner, key);
  return list && list->kind == VALUE_LIST ? *list : value_list();
}

long gltf_index(const Value *index, size_t count) {
  bool valid = index && index->kind == VALUE_NUMBER && index->number >= 0 && index->number < (double)count;
  return valid ? (long)index->number : -1;
}

const Value *gltf_item(const Gltf *gltf, const char *list, const Value *index, size_t *place) {
  Value items = gltf_list(&gltf->root, list);
  long found = gltf_index(index, items.count);
  if (found >= 0 && place) *place = (size_t)found;
  return found < 0 ? NULL : &items.items[found];
}

const Value *gltf_extension(const Value *owner, const char *name) {
  return value_get(value_get(owner, "extensions"), name);
}

double gltf_number(const Value *owner, const char *key, double fallback) {
  const Value *value = value_get(owner, key);
  return value && value->kind == VALUE_NUMBER && isfinite(value->number) ? value->number : fallback;
}

bool gltf_numbers(const Value *owner, const char *key, double *numbers, size_t count) {
  Value list = gltf_list(owner, key);
  for (size_t i = 0; i < list.count; i++)
    if (list.items[i].kind != VALUE_NUMBER || !isfinite(list.items[i].number)) return false;
  return value_to_numbers(&list, numbers, count);
}

const char *gltf_string(const Value *owner, const char *key, const char *fallback) {
  const Value *value = value_get(owner, key);
  return value && value->kind == VALUE_STRING ? value->string : fallback;
}

bool gltf_flag(const Value *owner, const char *key, bool fallback) {
  const Value *value = value_get(owner, key);
  return value && value->kind == VALUE_BOOL ? value->boolean : fallback;
}

// A name that ends in an underscore stands for all that start with it.
static bool is_listed(const char *name, const char *const *names) {
  for (; *names; names++)
    if (g_str_has_suffix(*names, "_") ? g_str_has_prefix(name, *names) : g_str_equal(name, *names)) return true;
  return false;
}

static void warn_of_extensions(const Gltf *gltf) {
  // clang-format off
  static const char *const supported[] = {
      "KHR_materials_anisotropy", "KHR_materials_clearcoat", "KHR_materials_diffuse_transmission",
      "KHR_materials_dispersion", "KHR_materials_emissive_strength", "KHR_materials_ior", "KHR_materials_iridescence",
      "KHR_materials_pbrSpecularGlossiness", "KHR_materials_sheen", "KHR_materials_specular",
      "KHR_materials_transmission", "KHR_materials_unlit", "KHR_materials_variants", "KHR_materials_volume",
      "KHR_lights_punctual", "KHR_node_visibility", "KHR_texture_transform", "KHR_mesh_quantization",
      "KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression", "EXT_mesh_gpu_instancing",
      "EXT_texture_webp", NULL};
  // Data about the model, sound, physics and levels of detail. A texture that has no fallback for one of the other
  // image formats gets a warning of its own.
  static const char *const invisible[] = {
      "KHR_xmp", "KHR_xmp_json_ld", "KHR_node_selectability", "KHR_node_hoverability", "KHR_audio", "KHR_audio_",
      "KHR_physics_", "KHR_implicit_shapes", "KHR_collision_shapes", "EXT_structural_metadata", "EXT_feature_metadata",
      "EXT_mesh_features", "EXT_instance_features", "EXT_mesh_manifold", "FB_ngon_encoding", "MSFT_lod",
      "MSFT_audio_emitter", "MSFT_packing_", "OMI_", "AGI_", "KHR_texture_basisu", "EXT_texture_avif",
      "MSFT_texture_dds", NULL};
  // clang-format on
  Value used = gltf_list(&gltf->root, "extensionsUsed");
  for (size_t i = 0; i < used.count; i++) {
    const Value *name = &used.items[i];
    if (name->kind == VALUE_STRING && !is_listed(name->string, supported) && !is_listed(name->string, invisible))
      model_warn(gltf->model, "the extension %s is not supported, and is left out", name->string);
  }
}

// Borrows the file's bytes. NULL if the file ends before the chunk's header; else as much of it as is there.
static GBytes *glb_chunk(const GString *file, size_t start) {
  uint32_t size = 0;
  if (start > file->len) return NULL;
  memcpy(&size, file->str + start - GLB_CHUNK_HEADER, sizeof size);
  return g_bytes_new_static(file->str + start, MIN(GUINT32_FROM_LE(size), file->len - start));
}

static bool parse_json(Gltf *gltf, const GString *file) {
  bool is_binary = g_str_has_prefix(file->str, "glTF");
  g_autoptr(GBytes) json = is_binary ? glb_chunk(file, GLB_JSON_AT) : g_bytes_new_static(file->str, file->len);
  if (!json || !g_bytes_get_size(json)) return fail(gltf->error, "it is cut short");
  if (is_binary && file->str[GLB_VERSION_AT] != 2) return fail(gltf->error, "expected glTF version 2");
  if (is_binary) gltf->binary_chunk = glb_chunk(file, GLB_JSON_AT + g_bytes_get_size(json) + GLB_CHUNK_HEADER);
  g_autofree char *text = g_strndup(g_bytes_get_data(json, NULL), g_bytes_get_size(json));
  return json5_parse(text, strlen(text), &gltf->arena, &gltf->root, gltf->error) ||
         error_prepend(gltf->error, "line %d of its JSON: ", gltf->error->line);
}

static void *one_for_each(Gltf *gltf, const char *list, size_t size) {
  return arena_alloc(&gltf->arena, (gltf_list(&gltf->root, list).count + 1) * size);
}

bool gltf_open(Gltf *gltf, Model *model, const GString *file, Error *error) {
  *gltf = (Gltf){.model = model, .error = error};
  if (!parse_json(gltf, file)) return false;
  if (gltf_string(value_get(&gltf->root, "asset"), "version", "")[0] != '2')
    return fail(error, "expected glTF version 2");
  warn_of_extensions(gltf);
  gltf->buffers = one_for_each(gltf, "buffers", sizeof *gltf->buffers);
  gltf->views = one_for_each(gltf, "bufferViews", sizeof *gltf->views);
  gltf->accessors = one_for_each(gltf, "accessors", sizeof *gltf->accessors);
  gltf->images = one_for_each(gltf, "images", sizeof *gltf->images);
  gltf->images_tried = one_for_each(gltf, "images", sizeof *gltf->images_tried);
  gltf->materials = one_for_each(gltf, "materials", sizeof *gltf->materials);
  gltf->meshes = one_for_each(gltf, "meshes", sizeof *gltf->meshes);
  gltf->nodes = one_for_each(gltf, "nodes", sizeof *gltf->nodes);
  gltf->geometries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return true;
}

void gltf_clear(Gltf *gltf) {
  if (gltf->geometries) {
    for (size_t i = 0; i < gltf_list(&gltf->root, "buffers").count; i++) g_bytes_unref(gltf->buffers[i]);
    for (size_t i = 0; i < gltf_list(&gltf->root, "bufferViews").count; i++) g_bytes_unref(gltf->views[i]);
    for (size_t i = 0; i < gltf_list(&gltf->root, "meshes").count; i++)
      g_clear_pointer(&gltf->meshes[i], g_array_unref);
    for (size_t i = 0; i < gltf_list(&gltf->root, "accessors").count; i++) {
      g_free(gltf->accessors[i].floats);
      g_free(gltf->accessors[i].integers);
    }
    g_hash_table_unref(gltf->geometries);
  }
  g_bytes_unref(gltf->binary_chunk);
  arena_clear(&gltf->arena);
}
