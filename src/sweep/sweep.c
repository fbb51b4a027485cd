// moonlit sweep: renders the cells that are missing, then gathers them all.
#include "sweep/sweep.h"

#include <glib/gstdio.h>

#include "base/file.h"
#include "base/path.h"
#include "base/value_text.h"
#include "os/os.h"
#include "sweep/job.h"

bool job_sweep_usage(const Options *options, Error *error) {
  if (options->shards && !options->output)
    return fail(error, "--shard needs -o DIR, so that the shards meet in one folder");
  const char *keeps = options->extend ? "--extend" : options->accept_changes ? "--accept-changes" : NULL;
  if (keeps && !options->output) return fail(error, "%s needs -o DIR, the folder that holds the sweep", keeps);
  if (keeps && options->overwrite)
    return fail(error, "%s keeps finished cells and --overwrite replaces them; give one of the two", keeps);
  if (options->labels->len && !options->rows) return fail(error, "--label names a column of --rows FILE.csv");
  if (!exports_parse(options->export, &(unsigned){0}, error)) return false;
  g_auto(Plan) plan = {0};
  return plan_make(&plan, options, NULL, error);
}

static char *fresh_folder(const char *scene) {
  g_autofree char *stem = path_stem(scene);
  for (int number = 1;; number++) {
    g_autofree char *folder =
        number == 1 ? g_strconcat("out/", stem, NULL) : g_strdup_printf("out/%s-%d", stem, number);
    if (!file_stamp(folder)) return g_steal_pointer(&folder);
  }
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
    pins_set(pins, values.items[i].key, text)->source = PIN_TRIAL;
  }
  return plan_with(sweep, pins, &less_telling);
}

// For runs of the script that make no cell. They are kept quiet, and out of the sweep's folder.
static bool run_aside(Sweep *sweep, bool (*work)(Sweep *sweep, Error *error), Error *error) {
  Session *session = sweep->session;
  g_autofree char *scratch = g_dir_make_tmp("moonlit-XXXXXX", NULL);
  if (!scratch) return fail(error, "cannot make a folder in '%s'", g_get_tmp_dir());
  session->script_options.out_folder = scratch;
  session->script_options.out_folder_was_named = true;
  session->hooks.print = session_print_nothing;
  bool done = work(sweep, error);
  folder_remove(scratch);
  session->script_options.out_folder = sweep->folder;
  session->hooks.print = NULL;
  return done;
}

// Finds out what the scene has.
static bool make_plan(Sweep *sweep, Error *error) {
  Session *session = sweep->session;
  if (!plan_with(sweep, sweep->options->pins, error) && !plan_with_first_cell(sweep)) return false;
  session->script_options.is_cell = true;
  memcpy(sweep->picture_size, session->scene->settings->size, sizeof sweep->picture_size);
  return true;
}

static bool gather(Sweep *sweep, Error *error) {
  return sweep_write_json(sweep, error) && sweep_write_csv(sweep, error) && sweep_sheet_finish(sweep, error) &&
         sweep_write_page(sweep, error) && (!sweep->exports || run_aside(sweep, sweep_write_exports, error));
}

static void report(const Sweep *sweep) {
  long cells = sweep->rendered + sweep->kept + sweep->failed;
  if (sweep->options->shards) printf("shard %ld/%ld: ", sweep->options->shard, sweep->options->shards);
  printf("%ld cell%s in %s: %ld rendered, %ld kept", cells, cells == 1 ? "" : "s", sweep->folder, sweep->rendered,
         sweep->kept);
  if (sweep->completed) printf(" (%ld of them given missing views)", sweep->completed);
  if (sweep->failed) printf(", %ld failed", sweep->failed);
  puts(sweep->options->shards ? "" : "; see sheet.png and index.html there");
  if (!sweep->options->shards && !sweep->failed) sweep_mention_sameness(sweep);
}

static bool run(Sweep *sweep, Error *error) {
  bool gathers = !sweep->options->shards;
  if (!folder_check_writable(sweep->folder, error) || !run_aside(sweep, make_plan, error) ||
      !sweep_check_exports(sweep, error) || !sweep_claim(sweep, error) ||
      (gathers && !sweep_sheet_begin(sweep, error)) || !sweep_render_cells(sweep, error) ||
      !sweep_check_in_place(sweep, error))
    return false;
  bool gathered = !gathers || gather(sweep, error);
  if (!sweep_check_in_place(sweep, error) || !gathered) return false;
  report(sweep);
  return !sweep->failed || fail(error, "%ld of %ld cells failed%s", sweep->failed, sweep->plan.cells,
                                gathers ? "; manifest.csv has each one's error" : "");
}

bool job_sweep(const Options *options, Error *error) {
  os_keep_freed_memory(OS_KEEP_EVERYTHING);
  g_autoptr(Session) session = session_open(options, error);
  if (!session) return false;
  g_autofree char *folder = options->output ? g_strdup(options->output) : fresh_folder(session->subject.path);
  g_autoptr(GHashTable) digests = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr(GHashTable) stamps = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  Sweep sweep = {.options = options,
                 .session = session,
                 .folder = folder,
                 .twins = twins_new(),
                 .lock = -1,
                 .digests = digests,
                 .stamps = stamps,
                 .sheet_places = places};
  bool swept = exports_parse(options->export, &sweep.exports, error) && run(&sweep, error);
  twins_free(sweep.twins);
  if (sweep.lock >= 0) g_close(sweep.lock, NULL);
  plan_clear(&sweep.plan);
  playback_clear(&sweep.playback);
  resource_unref(sweep.sheet.image);
  g_free(sweep.done);
  g_free(sweep.placed);
  return swept;
}
