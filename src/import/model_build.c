#include "import/model_build.h"

#include "base/file.h"
#include "base/path.h"
#include "scene/scene.h"

void model_warn(Model *model, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *warning = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_ptr_array_add(model->warnings, g_strdup_printf("%s: warning: %s", model->path, warning));
}

void model_report(const Model *model, Scene *scene, SourceRole role) {
  for (guint i = 0; i < model->warnings->len; i++) scene_warn(scene, model->warnings->pdata[i]);
  for (guint i = 0; i < model->sources->list->len; i++)
    sources_note(scene->sources, ((Source *)model->sources->list->pdata[i])->path, role);
}

static char *find_in_any_case(const char *path) {
  if (file_exists(path)) return g_strdup(path);
  g_autofree char *folder = g_path_get_dirname(path);
  g_autofree char *name = g_path_get_basename(path);
  g_auto(GStrv) neighbours = folder_list(folder);
  int found = choice_index((const char *const *)neighbours, name);
  return found < 0 ? NULL : g_build_filename(folder, neighbours[found], NULL);
}

char *model_locate(Model *model, const char *namer, const char *name) {
  g_autofree char *slashed = g_strdelimit(g_strdup(name), "\\", '/');
  g_autofree char *bare = g_path_get_basename(slashed);
  g_autofree char *in_textures = g_build_filename("textures", bare, NULL);
  const char *candidates[] = {slashed, bare, in_textures};
  for (size_t i = 0; i < G_N_ELEMENTS(candidates); i++) {
    g_autofree char *path = path_beside(namer, candidates[i]);
    char *found = find_in_any_case(path);
    if (found) return found;
    sources_note(model->sources, path, SOURCE_SCRIPT);
  }
  return path_beside(namer, slashed);
}

Value model_map_from_file(Model *model, const char *namer, const char *name) {
  g_autofree char *path = model_locate(model, namer, name);
  if (!file_exists(path)) {
    model_warn(model, "the texture '%s' is missing, and is left out", name);
    return value_nil();
  }
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  Value map = value_table();
  model_put(model, &map, "file", value_string(absolute));
  return map;
}

Value model_map_from_image(Model *model, Image *image) {
  g_ptr_array_add(model->assets, image);
  Value map = value_table();
  model_put(model, &map, "file", (Value){.kind = VALUE_TEXTURE, .pointer = image});
  return map;
}

void model_put(Model *model, Value *table, const char *key, Value value) {
  if (value.kind == VALUE_NIL) return;
  Value member = value_keyed(key, value_copy(&model->arena, &value)), *earlier = (Value *)value_get(table, key);
  member.line = 0;
  if (earlier) {
    *earlier = member;
  } else {
    value_push(&model->arena, table, member);
  }
}

void model_put_number(Model *model, Value *table, const char *key, double number, double most) {
  model_put(model, table, key, value_number(clamp(number, 0, most)));
}

void model_put_color(Model *model, Value *table, const char *key, Vec3 color, double most) {
  model_put(model, table, key, value_vec3(&model->arena, v3_min(v3_max(color, v3_all(0)), v3_all(most))));
}
