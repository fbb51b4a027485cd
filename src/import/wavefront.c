#include "import/wavefront.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/value_text.h"
#include "image/compare.h"
#include "import/importer.h"

typedef struct Library {
  Model *model;
  const char *path;
  Value said;  // the statements of the material being read: lower-case keyword to the rest of the line
} Library;

// Splits off the next word, and moves `rest` past it.
static char *take_word(const char **rest) {
  size_t length = strcspn(*rest, " \t");
  char *word = g_strndup(*rest, length);
  *rest += length + strspn(*rest + length, " \t");
  return word;
}

// Up to three. Exporters that ran in some locales wrote decimal commas.
static int take_numbers(const char **rest, double numbers[3]) {
  int count = 0;
  for (const char *ahead = *rest; count < 3; count++, *rest = ahead) {
    g_autofree char *word = g_strdelimit(take_word(&ahead), ",", '.');
    double number = 0;
    if (!number_from_text(word, &number) || !isfinite(number)) break;
    numbers[count] = number;
  }
  return count;
}

// False if the material does not say it. A statement that cannot be read is reported and passed over.
static bool said_numbers(const Library *library, const char *keyword, Vec3 *numbers) {
  const Value *statement = value_get(&library->said, keyword);
  const char *rest = statement ? statement->string : "";
  int count = take_numbers(&rest, numbers->at);
  if (count && count < 3) *numbers = v3_all(numbers->x);
  if (statement && !count)
    model_warn(library->model, "%s:%d: '%s' is left out, since '%s' is not numbers", library->path, statement->line,
               keyword, statement->string);
  return count > 0;
}

static void read_map_option(Model *model, const char *option, const char **rest, Value *settings) {
  double numbers[3] = {0, g_str_equal(option, "-s") ? 1 : 0, 0};
  if (take_numbers(rest, numbers)) {
    const char *key = g_str_equal(option, "-s") ? "scale" : g_str_equal(option, "-o") ? "offset" : NULL;
    if (key) model_put(model, settings, key, value_numbers(&model->arena, numbers, 2));
    return;
  }
  g_autofree char *word = take_word(rest);
  if (g_str_equal(option, "-clamp") && g_str_equal(word, "on"))
    model_put(model, settings, "wrap", value_string("clamp"));
}

static Value said_map(const Library *library, const char *keyword) {
  static const char *const options[] = {"-blendu", "-blendv", "-bm", "-boost", "-cc",     "-clamp", "-imfchan",
                                        "-mm",     "-o",      "-s",  "-t",     "-texres", "-type",  NULL};
  const Value *statement = value_get(&library->said, keyword);
  if (!statement) return value_nil();
  Value settings = value_table();
  const char *rest = statement->string;
  for (const char *ahead = rest;; rest = ahead) {
    g_autofree char *option = take_word(&ahead);
    if (choice_index(options, option) < 0) break;
    read_map_option(library->model, option, &ahead, &settings);
  }
  g_autofree char *name = rest[0] == '"' ? g_strndup(rest + 1, strcspn(rest + 1, "\"")) : g_strdup(rest);
  Value map = name[0] ? model_map_from_file(library->model, library->path, name) : value_nil();
  if (map.kind != VALUE_NIL) model_put(library->model, &settings, "file", map.items[0]);
  return map.kind == VALUE_NIL ? map : settings;
}

// The format meant a height map by "bump", but most exporters now put a normal map there.
static void put_bump(const Library *library, Value *fields, const char *keyword) {
  Value map = said_map(library, keyword);
  if (map.kind == VALUE_NIL) return;
  Error unreadable;  // using the map reports it
  g_autoptr(Image) image = import_image_file(value_get(&map, "file")->string, NULL, &unreadable);
  Vec3 mean = image ? image_mean(image) : v3(0, 0, 0);
  if (!image || mean.z > greater(mean.x, mean.y) + 0.1) {
    model_put(library->model, fields, "normal_map", map);
    const char *option = strstr(value_get(&library->said, keyword)->string, "-bm ");
    if (option)
      model_put_number(library->model, fields, "normal_strength", g_ascii_strtod(option + strlen("-bm "), NULL),
                       10);
  } else {
    model_warn(library->model, "the grey bump map '%s' is left out; only normal maps are supported there",
               image->source);
  }
}

static void put_maps(const Library *library, Value *fields) {
  static const char *const maps[][2] = {{"map_kd", "diffuse_map"},   {"map_ks", "specular_map"},
                                        {"map_ke", "emission_map"},  {"norm", "normal_map"},
                                        {"map_pr", "roughness_map"}, {"map_pm", "metallic_map"}};
  put_bump(library, fields, "bump");
  put_bump(library, fields, "map_bump");
  for (size_t i = 0; i < G_N_ELEMENTS(maps); i++)
    model_put(library->model, fields, maps[i][1], said_map(library, maps[i][0]));
  for (const char *const *other = (const char *[]){"disp", "map_ns", "decal", NULL}; *other; other++)
    if (value_get(&library->said, *other))
      model_warn(library->model, "the map after '%s' is not supported, and is left out", *other);
  const Value *alpha = value_get(&library->said, "map_d"), *color = value_get(&library->said, "map_kd");
  if (alpha && !(color && g_str_equal(alpha->string, color->string)))
    model_warn(library->model, "map_d '%s' is left out; only the colour map's own alpha is supported",
               alpha->string);
}

// Some exporters write a factor of 0 beside a map that is meant to replace it.
static void put_factor(const Library *library, Value *fields, const char *keyword, const char *field, double most) {
  g_autofree char *map = g_strconcat(field, "_map", NULL);
  Vec3 color;
  if (said_numbers(library, keyword, &color) && (v3_largest(color) > 0 || !value_get(fields, map)))
    model_put_color(library->model, fields, field, color, most);
}

static const char *choose_shading(const Library *library, const Value *fields) {
  static const char *const physical[] = {"roughness", "metallic", "roughness_map", "metallic_map"};
  for (size_t i = 0; i < G_N_ELEMENTS(physical); i++)
    if (value_get(fields, physical[i])) return "pbr";
  const Value *shininess = value_get(fields, "shininess");
  Vec3 model = v3_all(2);
  said_numbers(library, "illum", &model);
  // An exponent of 0 would spread the highlight over everything; exporters mean "no highlight" by it.
  bool shines =
      (value_get(fields, "specular") || value_get(fields, "specular_map")) && (!shininess || shininess->number > 0);
  return shines && model.x >= 2 ? "blinn_phong" : "lambert";
}

static void finish_material(Library *library) {
  Model *model = library->model;
  if (!library->said.count) return;
  Value fields = value_table();
  Vec3 number;
  model_put(model, &fields, "name", *value_get(&library->said, "newmtl"));
  put_maps(library, &fields);
  put_factor(library, &fields, "kd", "diffuse", 1);
  put_factor(library, &fields, "ks", "specular", 1);
  put_factor(library, &fields, "ke", "emission", FIELD_HUGE);
  if (said_numbers(library, "ns", &number) && !value_get(&fields, "roughness_map"))
    model_put_number(model, &fields, "shininess", number.x, 1e4);
  if (said_numbers(library, "pr", &number)) model_put_number(model, &fields, "roughness", number.x, 1);
  if (said_numbers(library, "pm", &number)) model_put_number(model, &fields, "metallic", number.x, 1);
  if (said_numbers(library, "tr", &number) && number.x < 1)
    model_put_number(model, &fields, "opacity", 1 - number.x, 1);
  if (said_numbers(library, "d", &number)) model_put_number(model, &fields, "opacity", number.x, 1);
  model_put(model, &fields, "shading", value_string(choose_shading(library, &fields)));
  value_push(&model->arena, &model->materials, fields);
  g_hash_table_insert(model->material_slots, (char *)value_get(&fields, "name")->string,
                      GINT_TO_POINTER((int)model->materials.count));
  library->said = value_table();
}

static void read_statement(Library *library, const char *line, int number) {
  Arena *arena = &library->model->arena;
  g_autofree char *word = take_word(&line);
  g_autofree char *keyword = g_ascii_strdown(word, -1);
  bool starts = g_str_equal(keyword, "newmtl");
  if (starts) finish_material(library);
  if (!keyword[0] || keyword[0] == '#' || (!starts && !library->said.count)) return;
  Value rest = value_string(arena_string(arena, line));
  rest.line = number;
  value_put(arena, &library->said, arena_string(arena, keyword), rest);
}

bool wavefront_read_library(Model *model, const char *path, Error *error) {
  sources_note(model->sources, path, SOURCE_SCRIPT);
  g_autoptr(GString) text = file_read_text(path, LIMIT_TEXT_BYTES, error);
  if (!text) return false;
  if (!text->len) return fail(error, "the material library '%s' is empty", path);
  g_auto(GStrv) lines = g_regex_split_simple("\\r\\n?|\\n", text->str, G_REGEX_RAW, 0);
  Library library = {model, path, value_table()};
  for (int i = 0; lines[i]; i++) read_statement(&library, g_strstrip(lines[i]), i + 1);
  finish_material(&library);
  return true;
}
