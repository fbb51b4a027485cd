// Each line of the input is a word of a command line. Its pins are then applied to a scene.
#include "base/value_text.h"
#include "cli/commands.h"
#include "fuzz.h"
#include "import/importer.h"

static Image *no_image(Scene *scene, const char *name, const char *const *generated, const Origin *origin,
                       Error *error) {
  fail(error, "images are not read here");
  return NULL;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
  g_auto(GStrv) words = g_strsplit(g_string_prepend(text, "sweep\nscene.lua\n")->str, "\n", -1);
  g_auto(Options) options = options_default();
  g_auto(Arena) arena = {0};
  Request request;
  Error error;
  if (g_regex_match_simple(":\\W*(\\d{4}|[\\d.]+e|0x)", text->str, G_REGEX_RAW | G_REGEX_CASELESS, 0))
    return 0;  // long ranges are only slow
  if (!arguments_parse((int)g_strv_length(words), words, &request, &options, &error)) return 0;
  Importer importer = file_importer;
  importer.image = no_image;
  g_autoptr(Scene) scene = scene_new(NULL, options.pins, &importer, NULL, &error);
  Value named = value_from_option(&arena, "{ name: 'a' }");
  if (scene && scene_add(scene, &light_types[LIGHT_SPOT], &named, &(Origin){0}, &error))
    pins_check_used(scene, &error);
  return 0;
}
