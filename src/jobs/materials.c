// moonlit materials.
#include "base/path.h"
#include "base/value_text.h"
#include "import/importer.h"
#include "import/presets.h"
#include "jobs/jobs.h"

static Material *load(Scene *scene, const char *reference, Error *error) {
  Value name = value_string(reference);
  return file_importer.material(scene, &name, NULL, &(Origin){0}, error);
}

static void print_json(const Value *value) {
  g_autofree char *text = value_to_text(value, NOTATION_JSON_INDENT);
  puts(text);
}

// Without --json it is JSON5, and so a material file in its own right.
static bool print_material(Scene *scene, const char *reference, bool json, Error *error) {
  g_autoptr(Material) material = load(scene, reference, error);
  if (!material) return false;
  g_auto(Arena) arena = {0};
  Value fields = thing_to_table(&material->thing, &arena);
  if (json) {
    print_json(&fields);
    return true;
  }
  printf("// %s, with every field resolved\n{\n", material->path ? material->path : reference);
  for (size_t i = 0; i < fields.count; i++) {
    g_autofree char *text = value_to_text(&fields.items[i], NOTATION_JSON);
    printf("  %s: %s,\n", fields.items[i].key, text);
  }
  puts("}");
  return true;
}

static bool print_presets(Scene *scene, bool json, Error *error) {
  g_auto(GStrv) names = preset_names(false);
  g_auto(Arena) arena = {0};
  Value list = value_list();
  for (char **name = names; *name; name++) {
    g_autofree char *path = preset_path(*name);
    g_autoptr(Material) material = load(scene, path, error);
    if (!material) return false;
    value_push(&arena, &list, value_string(*name));
    if (!json)
      printf("%-17s%-13s%s\n", *name, shading_names[material->shading],
             material->description ? material->description : "");
  }
  if (json) print_json(&list);
  return true;
}

bool job_materials(const Options *options, Error *error) {
  g_autoptr(Scene) scene = scene_new(NULL, NULL, &file_importer, NULL, error);
  const char *reference = options_operand(options, 0);
  return scene && (reference ? print_material(scene, reference, options->json, error)
                             : print_presets(scene, options->json, error));
}
