#include "viewer/edits/save.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/value_text.h"
#include "viewer/edits/rehearsal.h"
#include "viewer/edits/save_files.h"

typedef struct Save {
  Edits *edits;
  Session *session;
  EditList *list;  // what is being saved
  GArray *files, *entries;
  Pins *kept;  // those of the command line that no edit replaces
  char *old_text;
  const char *path;   // what the script is run as
  const char *namer;  // what its new paths are relative to; NULL for a copy, which is run from elsewhere
  Rehearsal unedited;
} Save;

static SavedFile *script_file(const Save *save) { return &g_array_index(save->files, SavedFile, 0); }

bool edits_script_is_stale(const Edits *edits, const Session *session) {
  if (session->subject.kind != SUBJECT_SCRIPT) return false;
  Error unreadable;
  g_autoptr(GString) text = file_read(session->subject.path, LIMIT_TEXT_BYTES, &unreadable);
  return !text || g_strcmp0(text->str, identities_script_text(edits->identities, session->subject.path)) != 0;
}

static bool replaces(const Edit *edit, const Pin *pin, const Scene *scene) {
  if (edit->kind == EDIT_PARAM) return g_str_equal(edit->member, pin->name);
  Thing *thing = NULL;
  const char *detail = NULL, *edit_detail = NULL;
  const Field *field = pin_find_field(scene, pin->name, &thing, &detail), *edited = edit_field(edit, &edit_detail);
  if (!field || !edited || thing != identity_find(edit->thing, scene)) return false;
  return field == edited ? !edit_detail[0] || g_str_equal(detail, edit_detail)
                         : g_strv_contains(field_rivals(edited->name), field->name);
}

static Pins *pins_not_replaced(const Save *save) {
  Pins *kept = pins_copy(save->edits->given);
  for (guint i = 0; i < save->list->len; i++)
    for (guint k = kept->len; k-- > 0;)
      if (replaces(edit_list_at(save->list, i), kept->pdata[k], save->session->scene))
        g_ptr_array_remove_index(kept, k);
  return kept;
}

static Pins *pins_with(const Save *save, EditKind kind) {
  g_autoptr(GPtrArray) chosen = edit_list_new();
  for (guint i = 0; i < save->list->len; i++)
    if (edit_list_at(save->list, i)->kind == kind) edit_list_set(chosen, edit_list_at(save->list, i));
  Pins *pins = pins_copy(save->kept);
  edit_list_pin(chosen, pins);
  return pins;
}

// What the files give for the edit's value as they are now, for the caller to free; or NULL.
static char *value_in_files(const Save *save, const Edit *edit) {
  const Scene *unedited = save->unedited.scene;
  if (edit->kind == EDIT_PARAM) {
    const Param *param = param_find(unedited, edit->member, NULL);
    return param ? value_to_text(&param->initial->root, NOTATION_OPTION) : NULL;
  }
  const Thing *shown = identity_find(edit->thing, save->session->scene);
  const Thing *thing =
      shown ? thing_counterpart(shown, unedited) : (const Thing *)material_edited_by(edit, unedited);
  const char *detail = NULL;
  const Field *field = edit_field(edit, &detail);
  return thing && field ? member_to_text(thing, field, detail) : NULL;
}

// A literal that was changed both here and in an editor is replaced only when the user saves a second time.
static bool check_conflicts(const Save *save, Error *error) {
  bool agree = true;
  for (guint i = 0; i < save->entries->len; i++) {
    const Entry *entry = &g_array_index(save->entries, Entry, i);
    Edit *edit = entry->edit;
    const char *file = edit->file ? edit->file : save->session->scene->script;
    if (entry->place > PLACE_CALL || !file || !edit->stamp || edit->stamp == file_stamp(file)) continue;
    if (edit->thing && edit_list_has(save->list, EDIT_ADD, edit->thing)) continue;
    g_autofree char *now = value_in_files(save, edit);
    if (!now || !edit->before || g_str_equal(now, edit->before) || g_str_equal(now, edit->text)) continue;
    fail(error, "%s was changed in the file too, so nothing was saved; save again to replace that", edit->member);
    agree = error_at(error, file, 0);
    g_free((char *)edit->before);
    edit->before = g_steal_pointer(&now);
  }
  return agree;
}

// Writes the script for these entries, runs it, and returns how many fields are wrong without an edit to blame.
static int rehearse(Save *save, GArray *entries, bool *misses, Error *error) {
  g_autofree char *text = script_with_edits(save->old_text, save->namer, save->session->scene, entries);
  g_autoptr(GPtrArray) pins = pins_with(save, EDIT_FILE);
  g_auto(Rehearsal) written = {0};
  g_string_assign(script_file(save)->text, text);
  memset(misses, 0, entries->len * sizeof *misses);
  if (!rehearsal_run(&written, save->session, save->path, text, pins, NULL, error)) {
    error_prepend(error, "nothing was saved, since the changed script would fail: ");
    return G_MAXINT;
  }
  fail(error, "nothing was saved, since the changed script would not give this scene; Copy as Lua has the edits");
  Scenes scenes = {.shown = save->session->scene, .unedited = save->unedited.scene, .written = written.scene};
  return scenes_compare(scenes, entries, misses);
}

// Some change in place has reached further than its edit, as when the script reads that value back. Each is tried
// at the script's end in turn; if no single one helps, all go there.
static bool move_culprit(Save *save, int wrong, bool *misses) {
  Entry *all = (Entry *)save->entries->data;
  bool any = false;
  for (guint i = 0; i < save->entries->len; i++) {
    if (all[i].place == PLACE_FILE || all[i].place > PLACE_CALL || all[i].edit->kind == EDIT_ADD) continue;
    g_autoptr(GArray) trial = g_array_copy(save->entries);
    Error ignored;
    g_array_index(trial, Entry, i).place++;
    any = true;
    if (rehearse(save, trial, misses, &ignored) >= wrong) continue;
    all[i].place++;
    return true;
  }
  for (guint i = 0; i < save->entries->len; i++)
    if (all[i].place != PLACE_FILE) all[i].place = MAX(all[i].place, PLACE_LINE);
  return any;
}

// Every round moves some edit on to a later place, so this ends.
static bool find_places(Save *save, Error *error) {
  g_autofree bool *misses = g_new0(bool, save->entries->len + 1);
  for (;;) {
    int wrong = rehearse(save, save->entries, misses, error);
    bool moved = false;
    for (guint i = 0; i < save->entries->len; i++) {
      Entry *entry = &g_array_index(save->entries, Entry, i);
      if (misses[i] && ++entry->place == PLACE_NONE)
        return fail(error, "nothing was saved, since the script cannot be made to keep %s; undo that edit",
                    entry->edit->member);
      moved |= misses[i];
    }
    if (!moved && !wrong) return true;
    if (!moved && !move_culprit(save, wrong, misses)) return false;
  }
}

// An earlier state must still mean what it did, now that the files have changed under it: it drops what they have
// gained, and gains what they have lost.
static void rebase_on(const Save *save, EditList *state, const Entry *entry) {
  const Edit *saved = entry->edit, *had = edit_list_find(state, saved);
  Edit change = had ? *had : *saved;
  change.before = saved->text;
  change.stamp = 0;
  if (entry->place == PLACE_CUT) {
    if (had) edit_list_remove_thing(state, saved->thing);
    if (!had)
      edit_list_describe_light(state, saved->thing,
                               (const Light *)thing_counterpart(entry->thing, save->unedited.scene));
  } else if (saved->kind == EDIT_ADD) {
    if (had) edit_list_remove(state, saved);
    if (!had)
      edit_list_set(state,
                    &(Edit){.kind = EDIT_DELETE, .thing = saved->thing, .member = "visible", .text = "false"});
  } else if (had && g_str_equal(had->text, saved->text)) {
    edit_list_remove(state, saved);
  } else if (had || saved->before) {
    for (const char *const *rival = field_rivals(saved->member); *rival && !had && saved->kind != EDIT_PARAM;
         rival++)
      if (edit_list_find(state, &(Edit){.thing = saved->thing, .file = saved->file, .member = *rival})) return;
    change.kind = had || saved->kind != EDIT_DELETE ? change.kind : EDIT_FIELD;
    change.text = had ? had->text : saved->before;
    edit_list_set(state, &change);
  }
}

static bool has_cut(const Save *save, const Identity *thing) {
  for (guint i = 0; i < save->entries->len; i++) {
    const Entry *entry = &g_array_index(save->entries, Entry, i);
    if (entry->place == PLACE_CUT && entry->edit->thing == thing) return true;
  }
  return false;
}

static void rebase(const Save *save, EditList *state) {
  g_autoptr(GPtrArray) original = edit_list_copy(state);
  for (guint i = 0; i < save->entries->len; i++) {
    const Entry *entry = &g_array_index(save->entries, Entry, i);
    const Edit *edit = entry->edit;
    bool is_of_absent_light = edit->kind == EDIT_FIELD && edit_list_has(save->list, EDIT_ADD, edit->thing) &&
                              !edit_list_has(original, EDIT_ADD, edit->thing);
    if (is_of_absent_light || (edit->kind == EDIT_FIELD && has_cut(save, edit->thing))) continue;
    if (!edit_list_find(save->edits->camera_moves, edit)) rebase_on(save, state, entry);
  }
  for (guint i = 0; i < state->len; i++) {
    Edit *edit = edit_list_at(state, i);
    char *file = g_strdup(saved_files_follow(save->files, edit->file));
    g_free((char *)edit->file);
    edit->file = file;
  }
}

// Undo would make a cut light anew, and for that it needs a name.
static void name_cut_lights(const Save *save) {
  for (guint i = 0; i < save->entries->len; i++) {
    const Entry *entry = &g_array_index(save->entries, Entry, i);
    Identity *light = entry->edit->thing;
    if (entry->place != PLACE_CUT || light->name_is_own) continue;
    g_autofree char *stem = g_strdup_printf("%s_%d_", light->type->name, entry->thing->number);
    g_free(light->name);
    light->name = edits_fresh_name(save->edits, save->session->scene, stem);
    light->name_is_own = true;
  }
}

static void forget_saved_edits(Save *save) {
  Edits *edits = save->edits;
  g_autoptr(GArray) cut_lights = entries_cut_lights(save->entries);
  name_cut_lights(save);
  for (guint i = 0; i < edits->undo->len; i++) rebase(save, edits->undo->pdata[i]);
  for (guint i = 0; i < edits->redo->len; i++) rebase(save, edits->redo->pdata[i]);
  for (guint i = 0; i < save->list->len; i++) edit_list_remove(edits->list, edit_list_at(save->list, i));
  g_ptr_array_set_size(edits->camera_moves, 0);
  g_ptr_array_unref(edits->given);
  edits->given = g_ptr_array_ref(save->kept);
  identities_expect(edits->identities, cut_lights);
  edits->gesture = 0;
  edits->need_rerun = true;
}

// A preview is there for its material, so a turn of its camera alone is not worth a script.
static bool changes_script(const Save *save) {
  for (guint i = 0; i < save->list->len; i++) {
    const Edit *edit = edit_list_at(save->list, i);
    bool is_aside =
        save->session->subject.kind == SUBJECT_MATERIAL && edit_list_find(save->edits->camera_moves, edit);
    if (edit->kind != EDIT_FILE && !is_aside) return true;
  }
  return false;
}

static void follow_subject(const Save *save, bool has_script) {
  Subject *subject = &save->session->subject;
  char *path = g_strdup(has_script ? script_file(save)->to : saved_files_follow(save->files, subject->path));
  g_free(subject->path);
  *subject = (Subject){.kind = has_script ? SUBJECT_SCRIPT : subject->kind, .path = path};
}

static bool write_files(Save *save, GString *outcome, Error *error) {
  bool is_edited = changes_script(save), is_preview = save->session->subject.kind != SUBJECT_SCRIPT;
  bool has_script = is_edited || (!is_preview && subject_is_shipped(&save->session->subject));
  script_file(save)->is_edited = has_script;
  if (!saved_files_add_materials(save->files, save->list, save->session->scene, error)) return false;
  g_autoptr(GPtrArray) pins = pins_with(save, EDIT_PARAM);
  if (!rehearsal_run(&save->unedited, save->session, save->path, save->old_text, pins, save->list, error) ||
      (is_edited && !find_places(save, error)) || !check_conflicts(save, error))
    return false;
  if (!has_script) g_array_remove_index(save->files, 0);
  if (!saved_files_write(save->files, error)) return false;
  for (guint i = 0; i < save->files->len; i++)
    if (g_array_index(save->files, SavedFile, i).is_edited)
      g_string_append_printf(outcome, "%s%s", outcome->len ? ", " : "Saved ",
                             g_array_index(save->files, SavedFile, i).to);
  g_autoptr(GPtrArray) moves = edit_list_copy(save->edits->camera_moves);
  forget_saved_edits(save);
  for (guint i = 0; !is_edited && i < moves->len; i++)
    edit_list_set(save->edits->camera_moves, edit_list_at(moves, i));
  follow_subject(save, has_script);
  return true;
}

bool edits_save(Edits *edits, Session *session, GString *outcome, Error *error) {
  g_autoptr(GPtrArray) list = edits_in_force(edits, session->scene);
  Save save = {.edits = edits, .session = session, .list = list};
  if (!changes_script(&save) && !edits_count(edits, session->scene)) {
    g_string_append(outcome, "There is nothing to save.");
    return true;
  }
  g_autoptr(GArray) files = save.files = saved_files_begin(session, error);
  if (!files) return false;
  const SavedFile *script = script_file(&save);
  g_autofree char *old_text = save.old_text = g_strdup(script->text->str);
  if (script->from && g_strcmp0(old_text, identities_script_text(edits->identities, script->from)) != 0)
    return fail(error, "nothing was saved, since '%s' does not run as it is now; mend that first", script->from);
  g_autofree char *path = g_strdup(script->from ? script->from : script->to);
  save.path = path;
  save.namer = g_str_equal(path, script->to) ? path : NULL;
  G_GNUC_UNUSED g_autoptr(GArray) entries = save.entries = entries_new(list, session->scene);
  G_GNUC_UNUSED g_autoptr(GPtrArray) kept = save.kept = pins_not_replaced(&save);
  bool saved = write_files(&save, outcome, error);
  rehearsal_clear(&save.unedited);
  return saved;
}
