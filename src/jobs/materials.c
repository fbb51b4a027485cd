// moonlit materials and moonlit info.
#include "base/limits.h"
#include "base/path.h"
#include "base/value_text.h"
#include "import/importer.h"
#include "import/presets.h"
#include "jobs/jobs.h"
#include "jobs/subject.h"
#include "render/renderer.h"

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

bool job_info(const Options *options, Error *error) {
  printf("moonlit %s\ndata folder: %s\ndevices:\n", MOONLIT_VERSION, data_folder());
  g_auto(GStrv) devices = gpu_list_devices();
  for (int i = 0; devices[i]; i++) printf("  %d  %s\n", i, devices[i]);
  g_autoptr(Renderer) renderer = renderer_open(options->device, error);
  if (!renderer) return false;
  const GpuContext *context = renderer_context(renderer);
  printf("renderer: %s\ndriver: OpenGL %s\n", context->renderer, context->version);
  printf("driver limits: %d bytes a uniform block (MAX_LIGHTS %d), textures of %d and tiles of %d pixels a side, "
         "anisotropy %g\n",
         context->limits.block_bytes, renderer_lights_per_block(renderer), context->limits.texture_side,
         context->limits.tile_side, context->limits.anisotropy);
  printf("limits: %d pixels a side, %d segments, %d lights (%d with shadows), %d objects, %d sweep cells\n",
         LIMIT_IMAGE_SIDE, LIMIT_SEGMENTS, LIMIT_LIGHTS, LIMIT_SHADOW_LIGHTS, LIMIT_OBJECTS, LIMIT_SERIES);
  g_auto(GStrv) scripts = shipped_scripts();
  g_autofree char *names = g_strjoinv(" ", scripts);
  printf("shipped scripts: %s\n", names);
  return true;
}
