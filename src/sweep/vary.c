// The axis that --vary describes.
#include <string.h>

#include "base/series.h"
#include "base/value_text.h"
#include "image/color.h"
#include "scene/named.h"
#include "sweep/plan.h"

bool axis_is_option(const Scene *scene, const char *name) {
  return (g_str_equal(name, "time") || g_str_equal(name, "seed")) && !param_find(scene, name, NULL);
}

const Field *axis_field(const Scene *scene, const char *name) {
  Named named = named_in(scene, name);
  return named.field && !named.detail[0] ? named.field : NULL;
}

bool axis_takes_text(const Scene *scene, const char *name) {
  const Param *param = param_find(scene, name, NULL);
  const Field *field = axis_field(scene, name);
  return param ? param->initial->root.kind == VALUE_STRING : field && field->type == &field_text;
}

bool axis_check_name(const Scene *scene, const char *name, Error *error) {
  return axis_is_option(scene, name) || pins_check_name(scene, name, error);
}

bool axis_check_option(const char *name, const Value *value, Error *error) {
  bool is_seed = g_str_equal(name, "seed"),
       is_number = value->kind == VALUE_NUMBER && fabs(value->number) <= FIELD_HUGE;
  if (is_number && (is_seed ? value->number == floor(value->number) : value->number >= 0)) return true;
  return fail_expected(error, name, is_seed ? "a whole number" : "a number of seconds from 0", value);
}

bool axis_check_values(const Axis *axis, const Scene *scene, Error *error) {
  const char *name = axis->names.items[0].string;
  for (size_t i = 0; axis_is_option(scene, name) && g_str_equal(name, "seed") && i < axis->steps.count; i++)
    if (!axis_check_option(name, &axis->steps.items[i].items[0], error))
      return error_append(error, "; seed=1:100:100 gives a hundred of them");
  const Param *param = param_find(scene, name, NULL);
  const Field *field = axis_field(scene, name);
  if (!param && (!field || field->type->holds != HOLDS_BYTES)) return true;
  for (size_t i = axis->steps.count; i-- > 0;) {
    g_auto(Arena) arena = {0};
    g_autofree char *text = value_to_text(&axis->steps.items[i].items[0], NOTATION_OPTION);
    Value value = param ? value_nil() : field_value_from_option(field, text, &arena);
    Vec3 slot = v3_all(0);
    if (param ? param_parse(param, text, &arena, &value, error)
              : value.kind == VALUE_NIL || field->type->parse(field, &value, NULL, NULL, &slot, error))
      return true;
  }
  return (param ? param->initial->root.kind == VALUE_LIST : field->type->components > 0) &&
         error_append(error, "; put slashes between vectors, as in 0,1,2/3,4,5");
}

static bool is_numeric(const Value *value) {
  return value->kind == VALUE_NUMBER ||
         (value->kind == VALUE_LIST && value->count && value->items[0].kind == VALUE_NUMBER);
}

static void add_step(Axis *axis, Value value, Arena *arena) {
  Value step = {.kind = VALUE_LIST, .count = 1, .items = arena_alloc(arena, sizeof(Value))};
  step.items[0] = value;
  value_push(arena, &axis->steps, step);
}

// The ends may be numbers or vectors.
static bool add_range(Axis *axis, char *const *parts, Arena *arena, Error *error) {
  guint given = g_strv_length((char **)parts);
  Value from = value_from_option(arena, parts[0]), to = value_from_option(arena, parts[1]);
  double count = 0, starts[4] = {from.kind == VALUE_NUMBER ? from.number : 0},
         ends[4] = {to.kind == VALUE_NUMBER ? to.number : 0};
  bool are_vectors = from.kind == VALUE_LIST && from.count <= 4 && value_to_numbers(&from, starts, from.count) &&
                     value_to_numbers(&to, ends, from.count);
  axis->is_span = true;
  axis->logarithmic = given == 4 && g_ascii_strcasecmp(parts[3], "log") == 0;
  if ((given != 3 && !axis->logarithmic) || !number_from_text(parts[2], &count) ||
      (!are_vectors && (from.kind != VALUE_NUMBER || to.kind != VALUE_NUMBER)))
    return fail(error, "expected FROM:TO:COUNT or FROM:TO:COUNT:log");
  size_t components = are_vectors ? from.count : 1;
  Series series[4];
  for (size_t c = 0; c < components; c++) {
    series[c] = (Series){.from = starts[c], .to = ends[c], .count = count, .geometric = axis->logarithmic};
    if (!series_check(series[c], error)) return false;
  }
  for (long i = 0; i < (long)count; i++) {
    double numbers[4] = {0};
    for (size_t c = 0; c < components; c++) numbers[c] = series_at(series[c], i);
    add_step(axis, are_vectors ? value_numbers(arena, numbers, components) : value_number(numbers[0]), arena);
  }
  return true;
}

// Slashes separate values that hold commas, such as vectors and poses, but in a list of paths they are part of the
// values.
static bool add_list(Axis *axis, const char *text, bool as_text, Arena *arena, Error *error) {
  g_auto(GStrv) slashed = g_strsplit(text, "/", -1);
  g_auto(GStrv) listed = g_strsplit(text, ",", -1);
  bool by_slash = !as_text && g_strv_length(slashed) > 1;
  for (char **part = slashed; by_slash && *part; part++) {
    Value value = value_from_option(arena, *part);
    Vec3 color;
    Error no_color;
    by_slash = value.kind == VALUE_NUMBER || value.kind == VALUE_LIST || value.kind == VALUE_TABLE ||
               (*part)[0] == '#' || color_from_text(*part, &color, &no_color) || (!part[1] && !(*part)[0]);
  }
  for (char **part = by_slash ? slashed : listed; *part; part++) {
    if (by_slash && !part[1] && !(*part)[0]) break;  // one vector and a slash
    if (!g_strstrip(*part)[0]) return fail(error, "one of the values is empty");
    add_step(axis, as_text ? value_string(arena_string(arena, *part)) : value_from_option(arena, *part), arena);
  }
  return axis->steps.count || fail(error, "there are no values");
}

bool axis_from_vary(Axis *axis, const char *spec, const Scene *scene, Arena *arena, Error *error) {
  const char *equals = strchr(spec, '=');
  if (!equals || equals == spec) return fail(error, "expected NAME=FROM:TO:COUNT or NAME=X,Y,Z");
  const char *name = arena_text(arena, spec, (size_t)(equals - spec));
  if (scene && !axis_check_name(scene, name, error)) return false;
  *axis = (Axis){.names = value_list(), .steps = value_list()};
  value_push(arena, &axis->names, value_string(name));
  g_auto(GStrv) parts = g_strsplit(equals + 1, ":", -1);
  Value first = parts[0] ? value_from_option(arena, parts[0]) : value_nil();
  if (is_numeric(&first) && parts[1]) return add_range(axis, parts, arena, error);
  return add_list(axis, equals + 1, scene && axis_takes_text(scene, name), arena, error);
}
