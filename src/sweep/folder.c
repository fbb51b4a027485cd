// Which sweep a folder holds, and which of its cells are done.
#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/json5.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/value_text.h"
#include "sweep/sweep.h"

#define IDENTITY_FILE SWEEP_STATE_FOLDER "/sweep.json"

static const char *const gathered_files[] = {"manifest.csv", "manifest.json", "sheet.png", "index.html", NULL};

char *sweep_cell_name(const Sweep *sweep, long cell, const char *suffix) {
  return g_strdup_printf("%0*ld%s", sweep->plan.digits, cell, suffix);
}

char *sweep_path(const Sweep *sweep, const char *name) { return g_build_filename(sweep->folder, name, NULL); }

char *sweep_record_path(const Sweep *sweep, long cell) {
  return g_strdup_printf("%s/" SWEEP_STATE_FOLDER "/%0*ld.json", sweep->folder, sweep->plan.digits, cell);
}

char *sweep_shown_name(const Sweep *sweep, long cell) {
  const Output *shown = plan_shown_output(&sweep->plan);
  return shown ? sweep_cell_name(sweep, cell, shown->suffix)
               : g_strdup_printf(SWEEP_STATE_FOLDER "/%0*ld.png", sweep->plan.digits, cell);
}

Document *sweep_read_record(const Sweep *sweep, long cell) {
  g_autofree char *path = sweep_record_path(sweep, cell);
  Error unreadable;  // as after a power cut; the cell is then rendered again
  return file_exists(path) ? json5_read_file(path, LIMIT_TEXT_BYTES, &unreadable) : NULL;
}

Value sweep_identity(const Sweep *sweep, Arena *arena) {
  const Options *options = sweep->options;
  Value identity = value_table(), axes = value_list(), outputs = value_table(), pins = value_table();
  for (guint i = 0; i < sweep->plan.axes->len; i++) {
    Value axis = value_table();
    value_put(arena, &axis, "names", plan_axis(&sweep->plan, i)->names);
    value_put(arena, &axis, "values", plan_axis(&sweep->plan, i)->steps);
    value_push(arena, &axes, axis);
  }
  for (guint i = 0; i < sweep->plan.outputs->len; i++)
    value_put(arena, &outputs, plan_output(&sweep->plan, i)->name,
              value_string(plan_output(&sweep->plan, i)->suffix));
  for (guint i = 0; i < options->pins->len; i++)
    value_put(arena, &pins, ((Pin *)options->pins->pdata[i])->name,
              value_string(((Pin *)options->pins->pdata[i])->text));
  g_autofree char *scene = g_path_get_basename(sweep->session->subject.path);
  const Value members[] = {value_keyed("format", value_number(SWEEP_FORMAT)),
                           value_keyed("scene", value_string(arena_string(arena, scene))),
                           value_keyed("count", value_number((double)sweep->plan.cells)),
                           value_keyed("digits", value_number(sweep->plan.digits)),
                           value_keyed("axes", axes),
                           value_keyed("save", outputs),
                           value_keyed("set", pins),
                           value_keyed("time", value_number(options->time)),
                           value_keyed("fps", value_number(options->fps)),
                           value_keyed("seed", value_number((double)options->seed))};
  for (size_t i = 0; i < G_N_ELEMENTS(members); i++) value_push(arena, &identity, members[i]);
  return identity;
}

// Whether the sweep of this identity writes a file of this name.
static bool writes_name(const Value *identity, const char *name) {
  const Value *count = value_get(identity, "count"), *digits = value_get(identity, "digits"),
              *outputs = value_get(identity, "save");
  if (g_strv_contains(gathered_files, name)) return true;
  size_t length = strspn(name, "0123456789");
  if (!count || !digits || !outputs || outputs->kind != VALUE_TABLE || (double)length != digits->number ||
      (double)g_ascii_strtoll(name, NULL, 10) >= count->number)
    return false;
  for (size_t i = 0; i < outputs->count; i++)
    if (outputs->items[i].kind == VALUE_STRING && g_str_equal(name + length, outputs->items[i].string)) return true;
  return false;
}

// Drafts that a killed run left; and, given its identity, all that a sweep wrote. The identity goes last of all.
static void remove_files(const Sweep *sweep, const Value *identity) {
  for (int in_state = 0; in_state < 2; in_state++) {
    g_autofree char *folder = sweep_path(sweep, in_state ? SWEEP_STATE_FOLDER : NULL);
    g_auto(GStrv) names = folder_list(folder);
    for (char **name = names; *name; name++) {
      g_autofree char *path = g_build_filename(folder, *name, NULL);
      if (g_str_has_prefix(*name, DRAFT_PREFIX) ||
          (identity && (in_state ? g_ascii_isdigit(**name) : writes_name(identity, *name))))
        unlink(path);
    }
  }
}

static bool has_all_files(const Sweep *sweep, long cell) {
  for (guint i = 0; i <= sweep->plan.outputs->len; i++) {
    g_autofree char *name = i < sweep->plan.outputs->len
                                ? sweep_cell_name(sweep, cell, plan_output(&sweep->plan, i)->suffix)
                                : sweep_shown_name(sweep, cell);
    g_autofree char *path = sweep_path(sweep, name);
    if (!file_exists(path)) return false;
  }
  return true;
}

// Fails, saying how, if the folder's sweep is another one.
static bool find_done_cells(Sweep *sweep, const Value *identity, const Value *found, Error *error) {
  static const char *const differences[][2] = {
      {"scene", "another scene"}, {"axes", "other axes"},
      {"save", "another --save"}, {"set", "other --set, --size or --view values"},
      {"time", "another --time"}, {"fps", "another --fps"},
      {"seed", "another --seed"}};
  for (size_t i = 0; i < G_N_ELEMENTS(differences); i++) {
    const Value *theirs = value_get(found, differences[i][0]);
    if (!theirs || !value_equal(value_get(identity, differences[i][0]), theirs))
      return fail(error, "it has %s", differences[i][1]);
  }
  for (long cell = 0; cell < sweep->plan.cells; cell++) {
    g_autoptr(Document) record = sweep_read_record(sweep, cell);
    const Value *inputs = record ? value_get(&record->root, "inputs") : NULL;
    const char *changed = inputs ? sweep_changed_input(sweep, inputs) : NULL;
    if (changed) return fail(error, "'%s' has changed since cell %ld was rendered", changed, cell);
    sweep->done[cell] = inputs && has_all_files(sweep, cell);
  }
  return true;
}

// Files of this sweep's names that no sweep here wrote.
static bool check_strangers(const Sweep *sweep, const Value *identity, const Value *found, Error *error) {
  g_auto(GStrv) names = folder_list(sweep->folder);
  for (char **name = names; *name; name++)
    if (writes_name(identity, *name) && !(found && writes_name(found, *name)))
      return fail(error, "'%s' already has a file '%s' that no sweep wrote; move it away, or choose another -o",
                  sweep->folder, *name);
  return true;
}

static bool fail_busy(const Sweep *sweep, Error *error) {
  if (errno != EWOULDBLOCK) return fail(error, "cannot lock '%s': %s", sweep->folder, g_strerror(errno));
  return fail(error, "another sweep or shard is writing to '%s'; wait for it to end, or choose another -o",
              sweep->folder);
}

static bool take_over(Sweep *sweep, const Value *identity, const Value *found, Error *error) {
  if (!check_strangers(sweep, identity, found, error)) return false;
  if (flock(sweep->lock, LOCK_EX | LOCK_NB) != 0) return fail_busy(sweep, error);
  if (found) remove_files(sweep, found);
  memset(sweep->done, 0, (size_t)sweep->plan.cells * sizeof *sweep->done);
  g_autofree char *path = sweep_path(sweep, IDENTITY_FILE);
  g_autofree char *text = value_to_text(identity, NOTATION_JSON);
  return file_write(path, text, strlen(text), error);
}

static bool claim_alone(Sweep *sweep, Error *error) {
  g_auto(Arena) arena = {0};
  Value written = sweep_identity(sweep, &arena), identity;
  g_autofree char *text = value_to_text(&written, NOTATION_JSON);  // compared as it reads back, as the folder's is
  g_autofree char *path = sweep_path(sweep, IDENTITY_FILE);
  g_autoptr(Document) found = file_exists(path) ? json5_read_file(path, LIMIT_TEXT_BYTES, error) : NULL;
  if ((!found && file_exists(path)) || !json5_parse(text, strlen(text), &arena, &identity, error)) return false;
  const Value *format = found ? value_get(&found->root, "format") : NULL;
  if (found && !(format && format->kind == VALUE_NUMBER && format->number <= SWEEP_FORMAT))
    return fail(error, "'%s' holds a sweep of a later moonlit; use that one, or choose another -o", sweep->folder);
  bool resumes = found && find_done_cells(sweep, &identity, &found->root, error);
  if (found && !resumes && !sweep->options->overwrite)
    return error_prepend(error, "'%s' holds a different sweep: ", sweep->folder) ||
           error_append(error, "; choose another -o, or add --overwrite to replace it");
  if (!resumes && !take_over(sweep, &identity, found ? &found->root : NULL, error)) return false;
  if (flock(sweep->lock, (sweep->options->shards ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0)
    return fail_busy(sweep, error);
  if (!sweep->options->shards) remove_files(sweep, NULL);
  return true;
}

static int open_lock(const Sweep *sweep, const char *name, Error *error) {
  g_autofree char *path = sweep_path(sweep, name);
  if (!folder_make_for(path, error)) return -1;
  int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (descriptor < 0) fail(error, "cannot write '%s': %s", path, g_strerror(errno));
  return descriptor;
}

// Shards pass the gate one at a time, and then share the lock; any other run holds it alone. Both end with the
// process.
bool sweep_claim(Sweep *sweep, Error *error) {
  sweep->done = g_new0(bool, sweep->plan.cells);
  sweep->lock = open_lock(sweep, SWEEP_STATE_FOLDER "/lock", error);
  int gate = sweep->lock < 0 ? -1 : open_lock(sweep, SWEEP_STATE_FOLDER "/gate", error);
  if (gate < 0) return false;
  bool claimed = flock(gate, LOCK_EX) == 0 ? claim_alone(sweep, error) : fail_busy(sweep, error);
  close(gate);
  return claimed;
}
