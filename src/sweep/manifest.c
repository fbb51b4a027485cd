// manifest.csv and manifest.json. Both are written a cell at a time, from the records.
#include "base/csv.h"
#include "base/file.h"
#include "base/value_text.h"
#include "sweep/sweep.h"

static const char *const conventions[][2] = {
    {"axes", "Right-handed, +Y up."},
    {"units", "Metres, seconds and degrees. Intensity is in candela, or lux for a distant light; pictures hold "
              "radiance in cd/m²."},
    {"color", "Linear, with sRGB primaries. .npy, .exr and .hdr hold values before exposure; .png and .jpg hold "
              "what a screen shows."},
    {"pixels", "The top row comes first. The centre of pixel (column, row) is at (column + 0.5, row + 0.5)."},
    {"camera", "In camera space X is right, Y is up, and the camera looks along -Z. Matrices are lists of rows, "
               "and multiply column vectors."},
    {"intrinsics", "With depth = -Z: x = cx + fx·X/depth and y = cy - fy·Y/depth. An orthographic camera does not "
                   "divide by depth."},
    {"lights", "position and direction are in the world. direction is the way the light travels. strength is color "
               "× kelvin × intensity."},
    {"depth", "Metres along the view axis. Data views are taken at pixel centres, and are 0 on the background."},
    {"cells", "The last axis varies fastest. inputs has the SHA-256 of each file that the cell read, and null for "
              "one that it looked for in vain."},
};

// The cell's record, after its index, values and files.
static Value whole_cell(const Sweep *sweep, long index, Arena *arena) {
  g_autoptr(Document) record = sweep_read_record(sweep, index);
  Value cell = value_table(), files = value_table();
  for (guint i = 0; record && !value_get(&record->root, "error") && i < sweep->plan.outputs->len; i++) {
    g_autofree char *name = sweep_cell_name(sweep, index, plan_output(&sweep->plan, i)->suffix);
    value_put(arena, &files, plan_output(&sweep->plan, i)->name, value_string(arena_string(arena, name)));
  }
  value_put(arena, &cell, "index", value_number((double)index));
  value_put(arena, &cell, "values", plan_values(&sweep->plan, index, arena));
  value_put(arena, &cell, "files", files);
  for (size_t i = 0; record && record->root.kind == VALUE_TABLE && i < record->root.count; i++)
    value_push(arena, &cell, value_copy(arena, &record->root.items[i]));
  return cell;
}

static void write_value(FILE *out, const Value *value) {
  g_autofree char *text = value_to_text(value, NOTATION_JSON);
  fputs(text, out);
}

static void add_new(GPtrArray *names, const char *name) {
  if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL)) g_ptr_array_add(names, g_strdup(name));
}

static void write_json_head(const Sweep *sweep, FILE *out) {
  g_auto(Arena) arena = {0};
  Value head = sweep_identity(sweep, &arena), notes = value_table();
  for (size_t i = 0; i < G_N_ELEMENTS(conventions); i++)
    value_put(&arena, &notes, conventions[i][0], value_string(conventions[i][1]));
  value_put(&arena, &head, "moonlit", value_string(MOONLIT_VERSION));
  value_put(&arena, &head, "conventions", notes);
  fputs("{\n", out);
  for (size_t i = 0; i < head.count; i++) {
    fprintf(out, "\"%s\": ", head.items[i].key);
    write_value(out, &head.items[i]);
    fputs(",\n", out);
  }
}

// Collects the measures' names on the way, since cells may differ in them.
static bool write_json(const Sweep *sweep, GPtrArray *measures, Error *error) {
  g_autofree char *path = sweep_path(sweep, "manifest.json");
  g_autoptr(GPtrArray) drivers = g_ptr_array_new_null_terminated(1, g_free, true);
  g_auto(Draft) draft = {0};
  if (!draft_begin(&draft, path, error)) return false;
  write_json_head(sweep, draft.stream);
  fputs("\"cells\": [", draft.stream);
  for (long index = 0; index < sweep->plan.cells; index++) {
    g_auto(Arena) arena = {0};
    Value cell = whole_cell(sweep, index, &arena);
    const Value *numbers = value_get(&cell, "measures"), *driver = value_get(&cell, "driver");
    for (size_t i = 0; numbers && numbers->kind == VALUE_TABLE && i < numbers->count; i++)
      add_new(measures, numbers->items[i].key);
    if (driver && driver->kind == VALUE_STRING) add_new(drivers, driver->string);
    fputs(index ? ",\n" : "\n", draft.stream);
    write_value(draft.stream, &cell);
  }
  g_autofree char *all_drivers = g_strjoinv("; ", (char **)drivers->pdata);
  Value driver = value_string(all_drivers);
  fputs("\n],\n\"driver\": ", draft.stream);
  write_value(draft.stream, &driver);
  fputs("\n}\n", draft.stream);
  return draft_commit(&draft, error);
}

static void write_next_cell(FILE *out, const Value *value) {
  g_autofree char *text = value && value->kind != VALUE_NIL ? value_to_text(value, NOTATION_OPTION) : g_strdup("");
  fputc(',', out);
  csv_write_cell(out, text, value && value->kind == VALUE_STRING && !g_str_equal(text, "-inf"));
}

// A column whose name is taken gets a prefix.
static void write_csv_header(const Sweep *sweep, const GPtrArray *measures, FILE *out) {
  g_auto(Arena) arena = {0};
  Value axes = plan_values(&sweep->plan, 0, &arena);
  fputs("index", out);
  for (size_t i = 0; i < axes.count + measures->len; i++) {
    const char *name = i < axes.count ? axes.items[i].key : measures->pdata[i - axes.count];
    bool taken =
        g_str_equal(name, "index") || g_str_equal(name, "error") || (i >= axes.count && value_get(&axes, name));
    for (guint k = 0; k < sweep->plan.outputs->len; k++)
      taken |= g_str_equal(name, plan_output(&sweep->plan, k)->name);
    g_autofree char *column = g_strconcat(!taken ? "" : i < axes.count ? "axis." : "measure.", name, NULL);
    fputc(',', out);
    csv_write_cell(out, column, true);
  }
  for (guint i = 0; i < sweep->plan.outputs->len; i++) fprintf(out, ",%s", plan_output(&sweep->plan, i)->name);
  fputs(",error\n", out);
}

static bool write_csv(const Sweep *sweep, const GPtrArray *measures, Error *error) {
  g_autofree char *path = sweep_path(sweep, "manifest.csv");
  g_auto(Draft) draft = {0};
  if (!draft_begin(&draft, path, error)) return false;
  write_csv_header(sweep, measures, draft.stream);
  for (long index = 0; index < sweep->plan.cells; index++) {
    g_auto(Arena) arena = {0};
    Value cell = whole_cell(sweep, index, &arena);
    const Value *values = value_get(&cell, "values");
    fprintf(draft.stream, "%ld", index);
    for (size_t i = 0; i < values->count; i++) write_next_cell(draft.stream, &values->items[i]);
    for (guint i = 0; i < measures->len; i++)
      write_next_cell(draft.stream, value_get(value_get(&cell, "measures"), measures->pdata[i]));
    for (guint i = 0; i < sweep->plan.outputs->len; i++)
      write_next_cell(draft.stream, value_get(value_get(&cell, "files"), plan_output(&sweep->plan, i)->name));
    write_next_cell(draft.stream, value_get(&cell, "error"));
    fputc('\n', draft.stream);
  }
  return draft_commit(&draft, error);
}

bool sweep_write_manifests(const Sweep *sweep, Error *error) {
  g_autoptr(GPtrArray) measures = g_ptr_array_new_with_free_func(g_free);
  return write_json(sweep, measures, error) && write_csv(sweep, measures, error);
}
