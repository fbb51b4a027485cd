// Renders a cell, or those of its views that an earlier run did not leave whole.
#include <glib/gstdio.h>
#include <string.h>

#include "base/file.h"
#include "base/path.h"
#include "base/value_text.h"
#include "scene/named.h"
#include "session/progress.h"
#include "sweep/sweep.h"

// One of a cell's files.
typedef struct Shot {
  const char *name;
  const Output *output;
  bool is_linear;
  bool is_kept;      // on the disk already
  Picture *picture;  // else this, unless the cell failed
} Shot;

struct Cell {
  Sweep *sweep;
  long index;
  Arena arena;
  Value record;
  Shot *shots;
  guint shot_count, kept_count;
  bool failed;
};

void cell_free(Cell *cell) {
  for (guint i = 0; i < cell->shot_count; i++) resource_unref(cell->shots[i].picture);
  arena_clear(&cell->arena);
  g_free(cell);
}

// Takes over an earlier record, if some of its files are whole.
static Cell *cell_new(Sweep *sweep, long index) {
  const Plan *plan = &sweep->plan;
  g_autoptr(Document) earlier = sweep->spares_earlier ? NULL : sweep_read_record(sweep, plan, index);
  g_auto(GStrv) names = plan_picture_names(plan, index);
  Cell *cell = g_new(Cell, 1);
  *cell = (Cell){.sweep = sweep, .index = index, .record = value_table(), .shot_count = g_strv_length(names)};
  cell->shots = arena_alloc(&cell->arena, cell->shot_count * sizeof(Shot));
  for (guint i = 0; i < cell->shot_count; i++) {
    bool is_preview = i == plan->outputs->len;
    cell->shots[i] = (Shot){.name = arena_string(&cell->arena, names[i]),
                            .output = plan_output(plan, is_preview ? 0 : i),
                            .is_linear = !is_preview && plan_output(plan, i)->is_linear,
                            .is_kept = earlier && record_has_file(sweep, &earlier->root, index, names[i])};
    cell->kept_count += cell->shots[i].is_kept;
  }
  if (!earlier || !cell->kept_count) return cell;
  for (size_t i = 0; i < earlier->root.count; i++) {
    const Value *member = &earlier->root.items[i];
    if (!g_str_equal(member->key, "error") && !g_str_equal(member->key, "written"))
      value_push(&cell->arena, &cell->record, value_copy(&cell->arena, member));
  }
  if (record_is_first_release(&earlier->root)) record_upgrade(&cell->record, &cell->arena);
  return cell;
}

static bool write_shot(Cell *cell, const Shot *shot, Value *written, Error *error) {
  const Sweep *sweep = cell->sweep;
  g_autofree char *path = sweep_path(sweep, shot->name);
  bool may_share = !shot->is_kept && plan_may_share_name(&sweep->plan, shot->name);
  if (may_share || (cell->failed && !shot->is_kept)) g_unlink(path);  // from a run that was cut short
  if (cell->failed && !shot->is_kept) return true;
  if (!sweep_check_in_place(sweep, error) || (!shot->is_kept && !picture_save(shot->picture, path, error)) ||
      !record_note_file(sweep, shot->name, &cell->arena, written, error))
    return false;
  if (may_share) twins_share(sweep->twins, path, written->items[written->count - 1].string);
  return true;
}

static bool write_shots(Cell *cell, Value *written, Error *error) {
  for (const Shot *shot = cell->shots; shot < cell->shots + cell->shot_count; shot++)
    if (!write_shot(cell, shot, written, error)) return false;
  return true;
}

bool cell_try_writing(const Cell *cell, Error *error) {
  for (const Shot *shot = cell->shots; shot < cell->shots + cell->shot_count; shot++) {
    g_autofree char *name = g_strdup_printf(DRAFT_PREFIX "%ld%s", cell->index, path_extension(shot->name));
    g_autofree char *path = sweep_path(cell->sweep, name);
    if (!picture_save(shot->picture, path, error)) return error_prepend(error, "%s: ", shot->output->name);
    g_unlink(path);
  }
  return true;
}

// The record comes last, so every file that it lists is whole.
bool cell_write(void *work, Error *error) {
  g_autoptr(Cell) cell = work;
  const Sweep *sweep = cell->sweep;
  Value written = value_table();
  bool whole = write_shots(cell, &written, error);
  if (!sweep_check_in_place(sweep, error) || !whole) return false;
  value_put(&cell->arena, &cell->record, "written", written);
  g_autofree char *text = value_to_text(&cell->record, NOTATION_JSON);
  g_autofree char *name = plan_record_name(&sweep->plan, cell->index);
  g_autofree char *path = sweep_path(sweep, name);
  if (!file_write(path, text, strlen(text), error)) return false;
  if (cell->failed) return true;
  const Shot *shown = cell->shots;
  while (shown->is_linear) shown++;
  return sweep_sheet_place(sweep, cell->index, shown->picture ? shown->picture->display : NULL, error);
}

// What the names stood at that the cell's row left empty.
static Value values_used(const Sweep *sweep, const Value *values, Arena *arena) {
  const Scene *scene = sweep->session->scene;
  Value used = value_table();
  for (const Value *value = values->items; value < values->items + values->count; value++) {
    if (value->kind != VALUE_NIL) continue;
    Named named = named_in(scene, value->key);
    double option = g_str_equal(value->key, "time") ? sweep->options->time : (double)sweep->options->seed;
    value_put(arena, &used, value->key,
              axis_is_option(scene, value->key) ? value_number(option) : named_value(&named, arena));
  }
  return used;
}

// What the cell asks of the renderer besides its files.
typedef struct Extras {
  bool measures, labels;
  const char *measured_view;  // NULL for the scene's own
} Extras;

// Each view is rendered once, in the forms that all its uses need. The caller releases it.
static Picture *picture_of(const Cell *cell, const Extras *extras, const char *view, Error *error) {
  bool is_measured = extras->measures && view == extras->measured_view;
  bool linear = is_measured || (extras->labels && view == view_names[VIEW_ID]), display = is_measured;
  for (const Shot *shot = cell->shots; shot < cell->shots + cell->shot_count; shot++) {
    if (shot->is_kept || shot->output->view != view) continue;
    if (shot->picture) return resource_ref(shot->picture);
    *(shot->is_linear ? &linear : &display) = true;
  }
  return session_render(cell->sweep->session, view, linear, display, error);
}

static bool add_measures(Cell *cell, const Extras *extras, Error *error) {
  const Session *session = cell->sweep->session;
  const char *view = extras->measured_view ? extras->measured_view : view_names[session->scene->settings->view];
  g_autoptr(Picture) picture = picture_of(cell, extras, extras->measured_view, error);
  return picture && sweep_measure(session->script, picture, view, &cell->arena, &cell->record, error);
}

static Extras extras_of(const Cell *cell) {
  const Session *session = cell->sweep->session;
  const Plan *plan = &cell->sweep->plan;
  Extras extras = {.measures = (!cell->kept_count || record_measures_other_view(plan, &cell->record)) &&
                               script_defines(session->script, "measure"),
                   .measured_view = plan_measured_output(plan)->view};
  for (const Shot *shot = cell->shots; shot < cell->shots + cell->shot_count; shot++) {
    const char *view = shot->output->view ? shot->output->view : view_names[session->scene->settings->view];
    extras.labels |= view == view_names[VIEW_ID] || view == view_names[VIEW_PART];
  }
  extras.labels &= !value_get(&cell->record, "objects");
  return extras;
}

// One that is empty is left out.
static void replace_table(Cell *cell, const char *key, Value table) {
  if (table.count || value_get(&cell->record, key))
    cell->record = value_with(&cell->arena, &cell->record, key, table);
}

// How to read a picture whose codes are scaled, as those of depth.png are.
static void add_notes(Cell *cell) {
  const Value *known = value_get(&cell->record, "notes");
  Value notes = value_table();
  for (guint i = 0; i < cell->sweep->plan.outputs->len; i++) {
    const Shot *shot = &cell->shots[i];
    const char *note = shot->is_kept || shot->is_linear ? NULL : shot->picture->display->note;
    const Value *kept = shot->is_kept ? value_get(known, shot->output->name) : NULL;
    if (note || kept)
      value_put(&cell->arena, &notes, shot->output->name,
                kept ? *kept : value_string(arena_string(&cell->arena, note)));
  }
  replace_table(cell, "notes", notes);
  const Picture *preview =
      cell->shot_count > cell->sweep->plan.outputs->len ? cell->shots[cell->shot_count - 1].picture : NULL;
  if (preview && preview->display->note)
    cell->record = value_with(&cell->arena, &cell->record, "preview_note",
                              value_string(arena_string(&cell->arena, preview->display->note)));
}

// A kept cell's record only gains what it lacks.
static bool render_shots(Cell *cell, const Value *values, Error *error) {
  Scene *scene = cell->sweep->session->scene;
  Arena *arena = &cell->arena;
  Value *record = &cell->record;
  Extras extras = extras_of(cell);
  for (Shot *shot = cell->shots; shot < cell->shots + cell->shot_count; shot++) {
    if (!shot->is_kept) shot->picture = picture_of(cell, &extras, shot->output->view, error);
    if (!shot->is_kept && !shot->picture) return false;
  }
  Value used = values_used(cell->sweep, values, arena);
  if (used.count && !value_get(record, "used")) value_put(arena, record, "used", value_copy(arena, &used));
  if (!value_get(record, "params")) value_put(arena, record, "params", sweep_describe_params(scene, arena));
  if (!cell->kept_count) sweep_describe_scene(scene, arena, record);
  if (!cell->kept_count && !sweep_describe_meters(cell->sweep->session, arena, record, error)) return false;
  add_notes(cell);
  g_autoptr(Picture) ids = extras.labels ? picture_of(cell, &extras, view_names[VIEW_ID], error) : NULL;
  if (extras.labels && !ids) return false;
  if (ids) sweep_label_objects(cell->sweep->session, ids->linear, arena, record);
  if (cell->kept_count) sweep_complete_labels(scene, arena, record);
  if (extras.measures && !add_measures(cell, &extras, error)) return false;
  if (!value_get(record, "warnings")) value_put(arena, record, "warnings", sweep_describe_warnings(scene, arena));
  return true;
}

// A view that is added to a kept cell may come from other files, or another version, than the rest of it.
// Those that differ from the record's `key` are listed under later_KEY.
static void note_later(Cell *cell, const char *key, const char *later_key, const Value *now) {
  const Value *known = value_get(&cell->record, later_key), *first = value_get(&cell->record, key);
  Value later = value_table();
  for (guint i = 0; i < cell->sweep->plan.outputs->len; i++) {
    const Shot *shot = &cell->shots[i];
    const Value *own = shot->is_kept ? value_get(known, shot->output->name) : now;
    if (own && !(first && value_equal(own, first))) value_put(&cell->arena, &later, shot->output->name, *own);
  }
  replace_table(cell, later_key, later);
}

static bool note_origin(Cell *cell, Error *error) {
  Sweep *sweep = cell->sweep;
  Value inputs, version = value_string(MOONLIT_VERSION);
  if (!sweep_list_inputs(sweep, sweep->session->sources, &cell->arena, &inputs, error)) return false;
  if (value_get(&cell->record, "inputs")) {
    note_later(cell, "inputs", "later_inputs", &inputs);
    note_later(cell, "moonlit", "later_moonlit", &version);
    return true;
  }
  const GpuContext *context = renderer_context(sweep->session->renderer);
  g_autofree char *driver =
      context ? g_strdup_printf("%s, OpenGL %s", context->renderer, context->version) : g_strdup("no OpenGL");
  value_put(&cell->arena, &cell->record, "inputs", inputs);
  value_put(&cell->arena, &cell->record, "moonlit", version);
  value_put(&cell->arena, &cell->record, "driver", value_string(arena_string(&cell->arena, driver)));
  return true;
}

static void note_error(Cell *cell, const char *text) {
  if (!cell->kept_count) cell->record = value_table();
  value_put(&cell->arena, &cell->record, "error", value_string(arena_string(&cell->arena, text)));
  cell->failed = true;
}

static void note_failure(Cell *cell, Error *failure) {
  const Sweep *sweep = cell->sweep;
  int row = plan_axis(&sweep->plan, 0)->steps.items[plan_step(&sweep->plan, 0, cell->index)].line;
  if (row && sweep->options->rows) error_append(failure, ", with the values of %s:%d", sweep->options->rows, row);
  g_autofree char *text = error_describe(failure);
  note_error(cell, text);
}

Cell *cell_with_error(Sweep *sweep, long index, const char *text) {
  Cell *cell = cell_new(sweep, index);
  note_error(cell, text);
  return cell;
}

const char *cell_error(const Cell *cell) { return cell->failed ? value_get(&cell->record, "error")->string : NULL; }

// Its preview is no saved view, so a cell that has only that left counts as rendered.
static void count_cell(const Cell *cell) {
  Sweep *sweep = cell->sweep;
  guint kept_views = 0;
  for (guint i = 0; i < sweep->plan.outputs->len; i++) kept_views += cell->shots[i].is_kept;
  ++*(cell->failed ? &sweep->failed : kept_views ? &sweep->kept : &sweep->rendered);
  sweep->completed += !cell->failed && kept_views && kept_views < sweep->plan.outputs->len;
}

static bool fill_cell(Cell *cell, Error *failure) {
  Sweep *sweep = cell->sweep;
  Value values = plan_values(&sweep->plan, cell->index, &cell->arena);
  return sweep_load_cell(sweep, sweep->options->pins, &values, failure) && render_shots(cell, &values, failure);
}

Cell *cell_render(Sweep *sweep, long index, Error *failure, Error *error) {
  g_autoptr(Cell) cell = cell_new(sweep, index);
  if (cell->kept_count == cell->shot_count) {
    // It is here to have its record completed, which a changed script could only get wrong.
    if (!sweep->options->accept_changes || !sweep_changed_input(sweep, &cell->record)) fill_cell(cell, failure);
  } else if (fill_cell(cell, failure)) {
    if (!note_origin(cell, error)) return NULL;
  } else if (renderer_lacks_context(sweep->session->renderer)) {
    *error = *failure;
    return NULL;
  } else {
    if (progress_interrupted()) return NULL;
    note_failure(cell, failure);
  }
  count_cell(cell);
  return g_steal_pointer(&cell);
}
