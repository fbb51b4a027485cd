// moonlit sweep: renders the cells that are missing, then gathers them all.
#include "sweep/sweep.h"

#include <ftw.h>
#include <unistd.h>

#include "base/file.h"
#include "base/path.h"
#include "base/value_text.h"
#include "image/codec.h"
#include "session/progress.h"
#include "session/writer.h"
#include "sweep/job.h"

enum { MOST_FAILURES_SHOWN = 10 };

bool job_sweep_usage(const Options *options, Error *error) {
  if (options->shards && !options->output)
    return fail(error, "--shard needs -o DIR, so that the shards meet in one folder");
  g_auto(Plan) plan = {0};
  return plan_make(&plan, options, NULL, error);
}

// A rendered cell on its way to the disk.
typedef struct Cell {
  const Sweep *sweep;
  long index;
  GPtrArray *pictures;  // one for each output; none if the cell failed
  Picture *shown;
  char *record;
} Cell;

static void cell_free(Cell *cell) {
  g_ptr_array_unref(cell->pictures);
  g_free(cell->record);
  g_free(cell);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cell, cell_free)

// The record comes last, so a cell that has one is whole.
static bool write_cell(void *work, Error *error) {
  g_autoptr(Cell) cell = work;
  const Sweep *sweep = cell->sweep;
  for (guint i = 0; i < sweep->plan.outputs->len; i++) {
    g_autofree char *name = sweep_cell_name(sweep, cell->index, plan_output(&sweep->plan, i)->suffix);
    g_autofree char *path = sweep_path(sweep, name);
    if (!cell->shown) unlink(path);  // from a run that was cut short
    if (cell->shown && !picture_save(cell->pictures->pdata[i], path, error)) return false;
  }
  if (cell->shown && !plan_shown_output(&sweep->plan)) {
    g_autofree char *name = sweep_shown_name(sweep, cell->index);
    g_autofree char *path = sweep_path(sweep, name);
    if (!picture_save(cell->shown, path, error)) return false;
  }
  g_autofree char *path = sweep_record_path(sweep, cell->index);
  return file_write(path, cell->record, strlen(cell->record), error) &&
         (!cell->shown || sweep_sheet_place(sweep, cell->index, cell->shown->display, error));
}

static bool load_cell(const Sweep *sweep, long index, Error *error) {
  g_auto(Arena) arena = {0};
  g_autoptr(GPtrArray) pins = pins_copy(sweep->options->pins);
  Value values = plan_values(&sweep->plan, index, &arena);
  double time = sweep->options->time;
  for (const Value *value = values.items; value < values.items + values.count; value++) {
    g_autofree char *text = value_to_text(value, NOTATION_OPTION);
    if (value->kind == VALUE_NIL) continue;
    if (!g_str_equal(value->key, "time") || param_find(sweep->session->scene, "time", NULL)) {
      pins_set(pins, value->key, text);
    } else if (value->kind != VALUE_NUMBER || !(value->number >= 0) || isinf(value->number)) {
      return fail_expected(error, "time", "a number of seconds from 0", value);
    } else {
      time = value->number;
    }
  }
  return session_load(sweep->session, pins, error) && session_advance(sweep->session, time, error);
}

// Each view is rendered once, with the faces that its outputs need.
static Picture *picture_for(const Sweep *sweep, const Cell *cell, const Output *output, bool measures,
                            Error *error) {
  const Plan *plan = &sweep->plan;
  bool linear = measures, display = measures || (!plan_shown_output(plan) && output == plan_output(plan, 0));
  for (guint i = 0; i < plan->outputs->len; i++) {
    if (plan_output(plan, i)->view != output->view) continue;
    if (i < cell->pictures->len) return resource_ref(cell->pictures->pdata[i]);
    *(plan_output(plan, i)->is_linear ? &linear : &display) = true;
  }
  return session_render(sweep->session, output->view, linear, display, error);
}

static bool render_outputs(const Sweep *sweep, Cell *cell, Arena *arena, Value *record, Error *error) {
  Session *session = sweep->session;
  const Plan *plan = &sweep->plan;
  bool measures = script_defines(session->script, "measure");
  Output measured = {.view = view_names[session->scene->settings->view]};
  for (guint i = 0; i < plan->outputs->len; i++) {
    const Output *output = plan_output(plan, i);
    if (!output->view) measured.view = NULL;
    Picture *picture = picture_for(sweep, cell, output, measures && output->view == measured.view, error);
    if (!picture) return false;
    g_ptr_array_add(cell->pictures, picture);
  }
  sweep_describe_scene(session->scene, arena, record);
  g_autoptr(Picture) picture = measures ? picture_for(sweep, cell, &measured, true, error) : NULL;
  g_autoptr(Document) numbers = picture ? script_measure(session->script, picture, error) : NULL;
  if (measures && !numbers) return false;
  for (size_t i = 0; numbers && i < numbers->root.count; i++) {  // JSON has no such numbers
    Value *measure = &numbers->root.items[i];
    if (!isfinite(measure->number))
      *measure = value_keyed(measure->key, value_string(isnan(measure->number) ? "nan"
                                                        : measure->number > 0  ? "inf"
                                                                               : "-inf"));
  }
  if (numbers) value_put(arena, record, "measures", value_copy(arena, &numbers->root));
  cell->shown = cell->pictures->pdata[plan_shown_output(plan) ? plan_shown_output(plan) - plan_output(plan, 0) : 0];
  return true;
}

// A cell's own failure goes in its record. NULL means that the sweep cannot go on.
static Cell *render_cell(Sweep *sweep, long index, Error *failure, Error *error) {
  g_autoptr(Cell) cell = g_new0(Cell, 1);
  *cell = (Cell){sweep, index, g_ptr_array_new_with_free_func(resource_unref)};
  g_auto(Arena) arena = {0};
  Value record = value_table(), inputs;
  if (load_cell(sweep, index, failure) && render_outputs(sweep, cell, &arena, &record, failure)) {
    const GpuContext *context = renderer_context(sweep->session->renderer);
    g_autofree char *driver = g_strdup_printf("%s, OpenGL %s", context->renderer, context->version);
    if (!sweep_list_inputs(sweep, sweep->session->sources, &arena, &inputs, error)) return NULL;
    value_put(&arena, &record, "inputs", inputs);
    value_put(&arena, &record, "moonlit", value_string(MOONLIT_VERSION));
    value_put(&arena, &record, "driver", value_string(arena_string(&arena, driver)));
  } else {
    int row = plan_axis(&sweep->plan, 0)->steps.items[plan_step(&sweep->plan, 0, index)].line;
    if (row && sweep->options->rows) error_append(failure, ", with the values of %s:%d", sweep->options->rows, row);
    g_autofree char *text = error_describe(failure);
    record = value_table();
    value_put(&arena, &record, "error", value_string(arena_string(&arena, text)));
  }
  cell->record = value_to_text(&record, NOTATION_JSON);
  return g_steal_pointer(&cell);
}

static bool is_due(const Sweep *sweep, long cell) {
  const Options *options = sweep->options;
  return !sweep->done[cell] && (!options->shards || cell % options->shards == options->shard - 1);
}

static bool render_cells(Sweep *sweep, long *failures, Error *error) {
  long due = 0;
  for (long i = 0; i < sweep->plan.cells; i++) due += is_due(sweep, i);
  if (due && !session_renderer(sweep->session, error)) return false;
  Progress progress = progress_begin("cells", due);
  Writer *writer = writer_new(false);
  bool rendering = true, writing = true;
  for (long i = 0; i < sweep->plan.cells && rendering && writing && !progress_interrupted(); i++) {
    if (!is_due(sweep, i)) continue;
    Error failure;
    Cell *cell = render_cell(sweep, i, &failure, error);
    rendering = cell != NULL;
    if (cell && !cell->shown && ++*failures <= MOST_FAILURES_SHOWN) {
      progress_erase(&progress);
      error_append(&failure, " (cell %ld)", i);
      error_print(&failure);
    }
    writing = !cell || writer_submit(writer, write_cell, cell);
    progress_step(&progress);
  }
  progress_erase(&progress);
  if (!writer_finish(writer, error) || !rendering) return false;
  return !progress_interrupted() ||
         fail(error, "interrupted; the same command with -o '%s' finishes the sweep", sweep->folder);
}

static char *fresh_folder(const char *scene) {
  g_autofree char *stem = path_stem(scene);
  for (int number = 1;; number++) {
    g_autofree char *folder =
        number == 1 ? g_strconcat("out/", stem, NULL) : g_strdup_printf("out/%s-%d", stem, number);
    if (!file_stamp(folder)) return g_steal_pointer(&folder);
  }
}

static void print_nothing(void *user, const char *line, size_t length) {}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  return remove(path);
}

static bool plan_with(Sweep *sweep, const Pins *pins, Error *error) {
  Session *session = sweep->session;
  plan_clear(&sweep->plan);
  return session_load(session, pins, error) && session_advance(session, 0, error) &&
         plan_make(&sweep->plan, sweep->options, session->scene, error);
}

// For a scene that only runs, or only has the things that the axes name, under the sweep's own values.
static bool plan_with_first_cell(Sweep *sweep) {
  g_auto(Plan) written = {0};
  g_autoptr(GPtrArray) pins = pins_copy(sweep->options->pins);
  Error less_telling;
  if (!sweep->options->vary->len || !plan_make(&written, sweep->options, NULL, &less_telling)) return false;
  Value values = plan_values(&written, 0, &written.arena);
  for (size_t i = 0; i < values.count; i++) {
    g_autofree char *text = value_to_text(&values.items[i], NOTATION_OPTION);
    pins_set(pins, values.items[i].key, text)->lenient = true;
  }
  return plan_with(sweep, pins, &less_telling);
}

// These runs only find out what the scene has. They are kept quiet, and out of a folder that may yet be refused.
static bool make_plan(Sweep *sweep, Error *error) {
  Session *session = sweep->session;
  g_autofree char *scratch = g_dir_make_tmp("moonlit-XXXXXX", NULL);
  if (!scratch) return fail(error, "cannot make a folder in '%s'", g_get_tmp_dir());
  session->script_options.out_folder = scratch;
  session->script_options.out_folder_was_named = true;
  session->hooks.print = print_nothing;
  bool planned = plan_with(sweep, sweep->options->pins, error) || plan_with_first_cell(sweep);
  nftw(scratch, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
  session->script_options.out_folder = sweep->folder;
  session->hooks.print = NULL;
  if (planned) memcpy(sweep->picture_size, session->scene->settings->size, sizeof sweep->picture_size);
  return planned;
}

static bool run(Sweep *sweep, Error *error) {
  bool gathers = !sweep->options->shards;
  long failures = 0;
  if (!make_plan(sweep, error) || !sweep_claim(sweep, error) || (gathers && !sweep_sheet_begin(sweep, error)) ||
      !render_cells(sweep, &failures, error))
    return false;
  if (gathers &&
      !(sweep_write_manifests(sweep, error) && sweep_sheet_finish(sweep, error) && sweep_write_page(sweep, error)))
    return false;
  if (gathers) printf("%ld cells in %s; see sheet.png and index.html there\n", sweep->plan.cells, sweep->folder);
  return !failures || fail(error, "%ld of %ld cells failed%s", failures, sweep->plan.cells,
                           gathers ? "; manifest.csv has each one's error" : "");
}

bool job_sweep(const Options *options, Error *error) {
  g_autoptr(Session) session = session_open(options, error);
  if (!session) return false;
  g_autofree char *folder = options->output ? g_strdup(options->output) : fresh_folder(session->subject.path);
  g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GHashTable) stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  Sweep sweep = {
      options, session, .folder = folder, .lock = -1, .digests = digests, .stamps = stamps, .sheet_places = places};
  bool swept = run(&sweep, error);
  if (sweep.lock >= 0) close(sweep.lock);
  plan_clear(&sweep.plan);
  resource_unref(sweep.sheet.image);
  g_free(sweep.done);
  g_free(sweep.placed);
  return swept;
}
