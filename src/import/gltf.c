#include "import/gltf.h"

#include <string.h>

#include "base/file.h"
#include "base/json5.h"
#include "base/limits.h"
#include "base/value_text.h"
#include "image/asset.h"

enum { GLB_JSON_AT = 20, GLB_CHUNK_HEADER = 8, COMPONENT_FLOAT = 5126, MOST_UNBACKED_ELEMENTS = 1 << 24 };

const Value *gltf_item(const Value *list, const Value *index) {
  bool valid = list && list->kind == VALUE_LIST && index && index->kind == VALUE_NUMBER;
  return valid && index->number >= 0 && index->number < (double)list->count ? &list->items[(size_t)index->number]
                                                                            : NULL;
}

const Value *gltf_named_item(const Gltf *gltf, const char *list, const char *index_as_name) {
  Value index = value_number(0);
  return number_from_text(index_as_name, &index.number) ? gltf_item(value_get(&gltf->root, list), &index) : NULL;
}

const Value *gltf_extension(const Value *owner, const char *name) {
  return value_get(value_get(owner, "extensions"), name);
}

double gltf_number(const Value *owner, const char *key, double fallback) {
  const Value *value = value_get(owner, key);
  return value && value->kind == VALUE_NUMBER ? value->number : fallback;
}

const char *gltf_string(const Value *owner, const char *key, const char *fallback) {
  const Value *value = value_get(owner, key);
  return value && value->kind == VALUE_STRING ? value->string : fallback;
}

void gltf_exact_position(const Value *node, Vec3 *position) {
  const Value *matrix = value_get(node, "matrix"), *translation = value_get(node, "translation");
  double numbers[16];
  if (matrix ? value_to_numbers(matrix, numbers, 16)
             : translation && value_to_numbers(translation, numbers + 12, 3))
    *position = v3(numbers[12], numbers[13], numbers[14]);
}

static Value list_in(const Gltf *gltf, const char *key) {
  const Value *list = value_get(&gltf->root, key);
  return list && list->kind == VALUE_LIST ? *list : value_list();
}

// NULL unless the range lies within the bytes.
static GBytes *slice(GBytes *bytes, double start, double size) {
  bool within = start >= 0 && size >= 0 && start + size <= (double)g_bytes_get_size(bytes);
  return within ? g_bytes_new_from_bytes(bytes, (size_t)start, (size_t)size) : NULL;
}

static GBytes *glb_chunk(GBytes *file, size_t start) {
  const char *header = g_bytes_get_region(file, 1, start - GLB_CHUNK_HEADER, GLB_CHUNK_HEADER);
  uint32_t size = 0;
  if (header) memcpy(&size, header, sizeof size);
  return header ? slice(file, (double)start, GUINT32_FROM_LE(size)) : NULL;
}

static GBytes *decode_data_uri(const char *uri) {
  size_t size = 0;
  guchar *bytes = g_base64_decode(uri + strcspn(uri, ","), &size);
  return g_bytes_new_take(bytes, size);
}

// Exporters differ on whether they percent-encode, so a name that is no valid encoding is taken as it is.
static char *uri_to_name(const char *uri) {
  char *name = g_uri_unescape_string(uri, NULL);
  return name ? name : g_strdup(uri);
}

static GBytes *load_buffer(Gltf *gltf, const char *uri, Error *error) {
  if (g_str_has_prefix(uri, "data:")) return decode_data_uri(uri);
  g_autofree char *name = uri_to_name(uri);
  g_autofree char *path = model_locate(gltf->model, gltf->model->path, name);
  sources_note(gltf->model->sources, path, SOURCE_SCRIPT);
  GString *bytes = file_read(path, LIMIT_ASSET_BYTES, error);
  return bytes ? g_string_free_to_bytes(bytes) : NULL;
}

static bool load_buffers(Gltf *gltf, GBytes *binary_chunk, Error *error) {
  Value buffers = list_in(gltf, "buffers");
  for (size_t i = 0; i < buffers.count; i++) {
    const char *uri = gltf_string(&buffers.items[i], "uri", NULL);
    GBytes *bytes = uri            ? load_buffer(gltf, uri, error)
                    : binary_chunk ? g_bytes_ref(binary_chunk)
                                   : g_bytes_new(NULL, 0);
    if (!bytes) return false;
    g_ptr_array_add(gltf->buffers, bytes);
    double claimed = gltf_number(&buffers.items[i], "byteLength", 0);
    if (claimed > (double)g_bytes_get_size(bytes))
      return fail(error, "buffer %zu is cut short: it has %zu of %.0f bytes", i, g_bytes_get_size(bytes), claimed);
  }
  return true;
}

static GBytes *view_bytes(const Gltf *gltf, const Value *index) {
  const Value *view = gltf_item(value_get(&gltf->root, "bufferViews"), index);
  double buffer = gltf_number(view, "buffer", -1);
  if (!(buffer >= 0 && buffer < gltf->buffers->len)) return NULL;
  return slice(gltf->buffers->pdata[(size_t)buffer], gltf_number(view, "byteOffset", 0),
               gltf_number(view, "byteLength", 0));
}

static bool has_data(const Gltf *gltf, const Value *owner) {
  g_autoptr(GBytes) bytes = view_bytes(gltf, value_get(owner, "bufferView"));
  return bytes != NULL;
}

// Assimp allocates whatever count an accessor claims, reads any UVs as floats, and takes sparse data on trust.
static bool check_accessors(const Gltf *gltf, Error *error) {
  Value accessors = list_in(gltf, "accessors");
  for (size_t i = 0; i < accessors.count; i++) {
    const Value *view = value_get(&accessors.items[i], "bufferView");
    g_autoptr(GBytes) bytes = view_bytes(gltf, view);
    double count = gltf_number(&accessors.items[i], "count", 0), room = bytes  ? (double)g_bytes_get_size(bytes)
                                                                        : view ? 0
                                                                               : MOST_UNBACKED_ELEMENTS;
    if (g_str_equal(gltf_string(&accessors.items[i], "type", ""), "VEC2") &&
        gltf_number(&accessors.items[i], "componentType", 0) != COMPONENT_FLOAT)
      return fail(error,
                  "accessor %zu holds UVs as integers, which is not supported; export it without quantization", i);
    const Value *sparse = value_get(&accessors.items[i], "sparse");
    if (sparse && !(has_data(gltf, value_get(sparse, "indices")) && has_data(gltf, value_get(sparse, "values"))))
      return fail(error, "accessor %zu is sparse, but lacks its indices or its values", i);
    if (count > room)
      return fail(error, "accessor %zu claims %.0f elements, more than its data can hold", i, count);
  }
  return true;
}

static void warn_of_extensions(const Gltf *gltf) {
  static const char *const supported[] = {"KHR_lights_punctual",        "KHR_materials_emissive_strength",
                                          "KHR_materials_unlit",        "KHR_texture_transform",
                                          "KHR_draco_mesh_compression", NULL};
  Value used = list_in(gltf, "extensionsUsed");
  for (const Value *name = used.items; name < used.items + used.count; name++)
    if (name->kind == VALUE_STRING && choice_index(supported, name->string) < 0)
      model_warn(gltf->model, "the extension %s is not supported, and is left out", name->string);
}

static bool has_morph_weights(Value owners) {
  for (size_t i = 0; i < owners.count; i++) {
    const Value *weights = value_get(&owners.items[i], "weights");
    for (size_t w = 0; weights && weights->kind == VALUE_LIST && w < weights->count; w++)
      if (weights->items[w].kind == VALUE_NUMBER && weights->items[w].number != 0) return true;
  }
  return false;
}

static void warn_of_poses(const Gltf *gltf) {
  if (list_in(gltf, "skins").count)
    model_warn(gltf->model, "skins are not supported, so its meshes are drawn unposed");
  if (has_morph_weights(list_in(gltf, "meshes")) || has_morph_weights(list_in(gltf, "nodes")))
    model_warn(gltf->model, "morph targets are not supported, and are left out");
}

// Quantized attributes would be read as floats, and packed ones as noise.
static bool check_required_extensions(const Gltf *gltf, Error *error) {
  Value required = list_in(gltf, "extensionsRequired");
  for (const Value *name = required.items; name < required.items + required.count; name++)
    if (name->kind == VALUE_STRING &&
        (strstr(name->string, "mesh_quantization") || strstr(name->string, "meshopt")))
      return fail(error, "its geometry needs the extension %s, which is not supported; export it without",
                  name->string);
  return true;
}

static Value without(Arena *arena, const Value *table, const char *const *keys) {
  Value rest = value_table();
  for (size_t i = 0; table->kind == VALUE_TABLE && i < table->count; i++)
    if (choice_index(keys, table->items[i].key) < 0) value_push(arena, &rest, table->items[i]);
  return rest;
}

// Gives each item the member `key`: the prefix and its index. Only with `keeps` does the rest of it stay.
static Value numbered(Arena *arena, Value list, const char *key, const char *prefix, bool keeps) {
  Value result = value_list();
  for (size_t i = 0; i < list.count; i++) {
    Value item = keeps ? without(arena, &list.items[i],
                                 (const char *[]){key, "extensions", "extras", "skin", "camera", NULL})
                       : value_table();
    g_autofree char *name = g_strdup_printf("%s%zu", prefix, i);
    value_put(arena, &item, key, value_string(arena_string(arena, name)));
    value_push(arena, &result, item);
  }
  return result;
}

static GBytes *rewrite_for_assimp(const Gltf *gltf) {
  static const char *const replaced[] = {"nodes",      "materials", "buffers", "images",     "textures",
                                         "animations", "skins",     "cameras", "extensions", NULL};
  g_auto(Arena) arena = {0};
  Value root = without(&arena, &gltf->root, replaced);
  value_put(&arena, &root, "nodes", numbered(&arena, list_in(gltf, "nodes"), "name", "", true));
  value_put(&arena, &root, "materials", numbered(&arena, list_in(gltf, "materials"), "name", "", false));
  value_put(&arena, &root, "buffers", numbered(&arena, list_in(gltf, "buffers"), "uri", GLTF_BUFFER_PREFIX, true));
  char *text = value_to_text(&root, NOTATION_JSON);
  return g_bytes_new_take(text, strlen(text));
}

bool gltf_open(Gltf *gltf, Model *model, GBytes *file, Error *error) {
  *gltf = (Gltf){.model = model, .buffers = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref)};
  bool is_binary = g_bytes_get_size(file) >= 4 && memcmp(g_bytes_get_data(file, NULL), "glTF", 4) == 0;
  g_autoptr(GBytes) json = is_binary ? glb_chunk(file, GLB_JSON_AT) : g_bytes_ref(file);
  if (!json) return fail(error, "it is cut short");
  g_autoptr(GBytes) binary_chunk =
      is_binary ? glb_chunk(file, GLB_JSON_AT + g_bytes_get_size(json) + GLB_CHUNK_HEADER) : NULL;
  g_autofree char *text = g_strndup(g_bytes_get_data(json, NULL), g_bytes_get_size(json));
  if (!json5_parse(text ? text : "", text ? strlen(text) : 0, &model->arena, &gltf->root, error))
    return error_prepend(error, "line %d of its JSON: ", error->line);
  if (gltf_string(value_get(&gltf->root, "asset"), "version", "")[0] != '2')
    return fail(error, "expected glTF version 2");
  if (!check_required_extensions(gltf, error) || !load_buffers(gltf, binary_chunk, error) ||
      !check_accessors(gltf, error))
    return false;
  warn_of_extensions(gltf);
  warn_of_poses(gltf);
  gltf->images = g_new0(Value, list_in(gltf, "images").count);
  gltf->for_assimp = rewrite_for_assimp(gltf);
  return true;
}

void gltf_clear(Gltf *gltf) {
  g_clear_pointer(&gltf->buffers, g_ptr_array_unref);
  g_clear_pointer(&gltf->for_assimp, g_bytes_unref);
  g_clear_pointer(&gltf->images, g_free);
}

bool gltf_image(Gltf *gltf, const Value *index, Value *map, Error *error) {
  const Value *image = gltf_item(value_get(&gltf->root, "images"), index);
  *map = value_nil();
  if (!image) return true;
  Value *known = &gltf->images[(size_t)index->number];
  const char *uri = gltf_string(image, "uri", NULL);
  if (known->kind == VALUE_NIL && uri && !g_str_has_prefix(uri, "data:")) {
    g_autofree char *name = uri_to_name(uri);
    *known = model_map_from_file(gltf->model, gltf->model->path, name);
  } else if (known->kind == VALUE_NIL) {
    g_autoptr(GBytes) bytes = uri ? decode_data_uri(uri) : view_bytes(gltf, value_get(image, "bufferView"));
    g_autofree char *name = g_strdup_printf("image %.0f", index->number);
    if (!bytes || !g_bytes_get_size(bytes)) return fail(error, "%s lies outside its buffer", name);
    Image *decoded = asset_decode(bytes, &(AssetRequest){.name = name, .as_stored = true}, error);
    if (!decoded) return false;
    *known = model_map_from_image(gltf->model, decoded);
  }
  if (known->kind == VALUE_NIL) return true;
  *map = value_table();
  model_put(gltf->model, map, "file", known->items[0]);
  return true;
}
