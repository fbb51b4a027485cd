// The axis that --rows reads from a spreadsheet.
#include <string.h>

#include "base/csv.h"
#include "base/file.h"
#include "base/limits.h"
#include "base/value_text.h"
#include "sweep/plan.h"

// The header with `name` in its own letter case, if it starts with that in any.
static char *respell(const char *header, const char *name) {
  size_t length = name ? strlen(name) : 0;
  if (!name || g_ascii_strncasecmp(header, name, length) != 0 || (header[length] && header[length] != '.'))
    return NULL;
  g_autofree char *rest = g_ascii_strdown(header + length, -1);
  return g_strconcat(name, rest, NULL);
}

static const char *resolve_header(const Scene *scene, const char *header, Arena *arena, Error *error) {
  if (axis_check_name(scene, header, error)) return header;
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  g_autoptr(GPtrArray) things = scene_things(scene);
  for (guint i = 0; i < scene->params->len; i++) g_ptr_array_add(names, ((Param *)scene->params->pdata[i])->name);
  for (guint i = 0; i < things->len; i++) g_ptr_array_add(names, (char *)thing_name(things->pdata[i]));
  g_ptr_array_add(names, "time");
  for (guint i = 0; i < names->len; i++) {
    g_autofree char *name = respell(header, names->pdata[i]);
    Error other;
    if (name && axis_check_name(scene, name, &other)) return arena_string(arena, name);
  }
  return NULL;
}

typedef struct Column {
  const char *header;
  bool takes_text, takes_pair;  // so that its commas are no decimal marks
} Column;

static bool read_cell(const Csv *csv, const Column *column, const Value *row, Arena *arena, Value *value,
                      Error *error) {
  const Value *cell = value_get(row, column->header);
  *value = cell ? *cell : value_nil();
  if (!cell || column->takes_text) return true;
  if ((!column->takes_pair || csv->shows_decimal_commas) && !csv_convert(csv, value, error)) return false;
  if (value->kind == VALUE_STRING) *value = value_from_option(arena, value->string);
  return true;
}

static bool read_axis(Axis *axis, const Csv *csv, const Scene *scene, Arena *arena, Error *error) {
  g_autofree Column *columns = g_new0(Column, csv->header.count);
  *axis = (Axis){value_list(), value_list()};
  for (const Value *header = csv->header.items; header < csv->header.items + csv->header.count; header++) {
    const char *name = header->count ? resolve_header(scene, header->string, arena, error) : "";
    error->line = csv->header.line;
    if (!name) return false;
    if (!name[0]) continue;
    const Field *field = axis_field(scene, name);
    columns[axis->names.count] =
        (Column){header->string, axis_takes_text(scene, name), field && field->type->components == 2};
    value_push(arena, &axis->names, value_string(name));
  }
  for (const Value *row = csv->rows.items; row < csv->rows.items + csv->rows.count; row++) {
    Value step = {.kind = VALUE_LIST,
                  .count = axis->names.count,
                  .items = arena_alloc(arena, axis->names.count * sizeof(Value))};
    for (size_t i = 0; i < step.count; i++) {
      if (read_cell(csv, &columns[i], row, arena, &step.items[i], error)) continue;
      error->line = row->line;
      return false;
    }
    step.line = row->line;
    value_push(arena, &axis->steps, step);
  }
  return axis->steps.count || fail(error, "there are no rows under the header");
}

bool axis_from_rows(Axis *axis, const char *path, const Scene *scene, Arena *arena, Error *error) {
  g_autoptr(GString) text = file_read_text(path, LIMIT_TEXT_BYTES, error);
  Csv csv;
  if (!text) return false;
  return (csv_parse(text->str, arena, &csv, error) && read_axis(axis, &csv, scene, arena, error)) ||
         error_at(error, path, error->line);
}
