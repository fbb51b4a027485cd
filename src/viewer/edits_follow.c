// A thing without a name of its own is addressed by its number, which another run may give to something else. So
// edits and the selection follow it by what it is, and by the line that made it.
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "viewer/engine_state.h"

typedef struct Mark {
  char *address;
  const ThingType *type;
  char *name, *path, *source;
  int of_kind, kind_count,
      of_source;  // its place among things like it, their number, and its place among its line's
} Mark;

static void mark_clear(void *item) {
  Mark *mark = item;
  char *texts[] = {mark->address, mark->name, mark->path, mark->source};
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) g_free(texts[i]);
}

static const char *source_of(const Engine *engine, const Thing *thing) {
  const GPtrArray *lines = thing->file ? g_hash_table_lookup(engine->script_lines, thing->file) : NULL;
  return lines && thing->line > 0 && thing->line <= (int)lines->len ? lines->pdata[thing->line - 1] : "";
}

static bool is_like(const Thing *thing, const Mark *mark) {
  return thing->type == mark->type && !g_strcmp0(thing_name(thing), mark->name) &&
         !g_strcmp0(material_path_of(thing), mark->path);
}

static void add_mark(const Engine *engine, GArray *marks, const char *pin_name) {
  g_autofree char *address = pin_name && strchr(pin_name, '#') ? g_strndup(pin_name, strcspn(pin_name, ".")) : NULL;
  for (guint i = 0; address && i < marks->len; i++)
    if (g_str_equal(g_array_index(marks, Mark, i).address, address)) return;
  const Thing *thing = address ? scene_find_thing(engine_scene(engine), address) : NULL;
  if (!thing) return;
  Mark mark = {g_steal_pointer(&address), thing->type, g_strdup(thing_name(thing)),
               g_strdup(material_path_of(thing)), g_strdup(source_of(engine, thing))};
  g_autoptr(GPtrArray) things = scene_things(engine_scene(engine));
  for (guint i = 0; i < things->len; i++) {
    const Thing *other = things->pdata[i];
    if (!is_like(other, &mark)) continue;
    mark.kind_count++;
    mark.of_kind += other->number < thing->number;
    mark.of_source += other->number < thing->number && g_str_equal(source_of(engine, other), mark.source);
  }
  g_array_append_val(marks, mark);
}

static GPtrArray *every_list(const Engine *engine) {
  GPtrArray *lists = g_ptr_array_new();
  g_ptr_array_add(lists, engine->edits);
  g_ptr_array_extend(lists, engine->undo, NULL, NULL);
  g_ptr_array_extend(lists, engine->redo, NULL, NULL);
  return lists;
}

GArray *edits_mark(const Engine *engine) {
  GArray *marks = g_array_new(false, false, sizeof(Mark));
  g_array_set_clear_func(marks, mark_clear);
  if (!engine_scene(engine)) return marks;
  g_autoptr(GPtrArray) lists = every_list(engine);
  add_mark(engine, marks, engine->selection);
  for (guint i = 0; i < lists->len; i++) {
    const Pins *pins = lists->pdata[i];
    for (guint k = 0; k < pins->len; k++) add_mark(engine, marks, ((Pin *)pins->pdata[k])->name);
  }
  return marks;
}

static void read_script_lines(Engine *engine) {
  const GPtrArray *sources = engine->session->sources->list;
  g_hash_table_remove_all(engine->script_lines);
  for (guint i = 0; i < sources->len; i++) {
    const char *path = ((const Source *)sources->pdata[i])->path;
    Error missing;
    g_autoptr(GString) text =
        path_has_extension(path, ".lua") ? file_read_text(path, LIMIT_TEXT_BYTES, &missing) : NULL;
    if (!text) continue;
    g_autofree char **split = g_strsplit(text->str, "\n", -1);
    GPtrArray *lines = g_ptr_array_new_with_free_func(g_free);
    for (char **line = split; *line; line++) g_ptr_array_add(lines, g_strstrip(*line));
    g_hash_table_insert(engine->script_lines, g_strdup(path), lines);
  }
}

// If its own line was changed, its place among its kind still tells, as long as there are as many. NULL if it is
// gone.
static char *address_now(const Engine *engine, const Mark *mark) {
  g_autoptr(GPtrArray) things = scene_things(engine_scene(engine));
  const Thing *in_its_place = NULL;
  int of_kind = 0, of_source = 0;
  for (guint i = 0; i < things->len; i++) {
    const Thing *thing = things->pdata[i];
    if (!is_like(thing, mark)) continue;
    if (g_str_equal(source_of(engine, thing), mark->source) && of_source++ == mark->of_source)
      return thing_address(thing);
    if (of_kind++ == mark->of_kind) in_its_place = thing;
  }
  return in_its_place && of_kind == mark->kind_count ? thing_address(in_its_place) : NULL;
}

// `moves` leads from old addresses to new ones, or to NULL. Says whether a pin changed.
static bool readdress(Engine *engine, Pins *pins, GHashTable *moves) {
  bool changed = false;
  for (guint i = pins->len; i-- > 0;) {
    Pin *pin = pins->pdata[i];
    g_autofree char *address = g_strndup(pin->name, strcspn(pin->name, "."));
    void *moved_to = NULL;
    if (!g_hash_table_lookup_extended(moves, address, NULL, &moved_to)) continue;
    changed = true;
    if (moved_to) {
      g_autofree char *old = pin->name;
      pin->name = g_strconcat(moved_to, old + strlen(address), NULL);
      continue;
    }
    if (pins == engine->edits)
      engine_notice(engine, "The edit %s=%s was dropped, since its thing is gone.", pin->name, pin->text);
    g_ptr_array_remove_index(pins, i);
  }
  return changed;
}

bool edits_follow(Engine *engine, const GArray *marks) {
  g_autoptr(GHashTable) moves = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  read_script_lines(engine);
  for (guint i = 0; i < marks->len; i++) {
    const char *before = g_array_index(marks, Mark, i).address;
    g_autofree char *now = address_now(engine, &g_array_index(marks, Mark, i));
    if (pinned_material_owner(before) || g_strcmp0(now, before) == 0) continue;
    g_hash_table_insert(moves, g_strdup(before), g_strdup(now));
    if (g_str_has_prefix(before, "object#"))
      g_hash_table_insert(moves, pinned_material_address(before), now ? pinned_material_address(now) : NULL);
  }
  if (engine->selection && g_hash_table_contains(moves, engine->selection)) {
    g_autofree char *old = engine->selection;
    engine->selection = g_strdup(g_hash_table_lookup(moves, old));
  }
  g_autoptr(GPtrArray) lists = every_list(engine);
  for (guint i = 1; i < lists->len; i++) readdress(engine, lists->pdata[i], moves);
  return readdress(engine, engine->edits, moves);
}
