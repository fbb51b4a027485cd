#include "import/presets.h"

#include "base/file.h"
#include "base/json5.h"
#include "base/limits.h"
#include "base/path.h"

static bool is_classic(const char *path) {
  Error unreadable;  // whoever uses the preset gets the message
  g_autoptr(Document) file = json5_read_file(path, LIMIT_MATERIAL_BYTES, &unreadable);
  return file && value_get(&file->root, "ambient") && value_get(&file->root, "shininess");
}

GStrv preset_names(bool only_classic) {
  g_autofree char *folder = data_path("materials", NULL);
  g_auto(GStrv) files = folder_list(folder);
  g_autoptr(GStrvBuilder) names = g_strv_builder_new();
  for (char **file = files; *file; file++) {
    g_autofree char *path = data_path("materials", *file);
    g_autofree char *name = path_stem(path);
    if (name[0] != '.' && path_has_extension(path, ".json5") && (!only_classic || is_classic(path)))
      g_strv_builder_add(names, name);
  }
  return g_strv_builder_end(names);
}

char *preset_spelling(const char *name) { return g_strdelimit(g_ascii_strdown(name, -1), " -", '_'); }

char *preset_path(const char *name) {
  g_autofree char *plain = preset_spelling(name);
  g_autofree char *file = g_strconcat(plain, ".json5", NULL);
  return data_path("materials", file);
}

bool path_is_preset(const char *path) {
  g_autofree char *stem = path ? path_stem(path) : NULL;
  g_autofree char *preset = stem ? preset_path(stem) : NULL;
  return preset && file_is_same(path, preset);
}

bool preset_is_installed(const char *path) {
  g_autofree char *real = path_real(path);
  g_autofree char *build_file = data_path("CMakeLists.txt", NULL);
  return real && path_is_within(real, data_folder()) && !file_exists(build_file);
}
