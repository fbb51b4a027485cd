// An edit is a pin, so it survives reloads, and --set can say it. Undo puts the earlier pins back and runs the
// script again.
#include "base/file.h"
#include "base/json5.h"
#include "base/limits.h"
#include "base/path.h"
#include "base/value_text.h"
#include "viewer/engine_state.h"

enum { MOST_UNDO = 500 };

Pins *edits_all_pins(const Engine *engine) {
  Pins *pins = pins_copy(engine->given);
  const Pins *later[] = {engine->edits, engine->camera};
  for (size_t list = 0; list < G_N_ELEMENTS(later); list++)
    for (guint i = 0; i < later[list]->len; i++)
      pins_set(pins, ((Pin *)later[list]->pdata[i])->name, ((Pin *)later[list]->pdata[i])->text)->lenient = true;
  return pins;
}

char *edits_name_for(const Scene *scene, const Thing *thing) {
  g_autoptr(GPtrArray) things = scene_things(scene);
  const char *name = thing_name(thing);
  int namesakes = 0;
  for (guint i = 0; name && i < things->len; i++) namesakes += g_strcmp0(thing_name(things->pdata[i]), name) == 0;
  return namesakes == 1 && name[0] && !strpbrk(name, "=#") ? g_strdup(name) : thing_address(thing);
}

bool edits_touch_thing(const Engine *engine, const Thing *thing) {
  const char *detail = NULL;
  for (guint i = 0; i < engine->edits->len; i++)
    if (pin_field(((Pin *)engine->edits->pdata[i])->name, thing, &detail)) return true;
  return false;
}

static void note_baseline(Engine *engine, const Thing *thing) {
  const char *path = material_path_of(thing);
  Error unreadable;  // saving will say so
  if (!path) return;
  EACH (Material, sharer, engine_scene(engine)->materials) {
    if (g_strcmp0(sharer->path, path) == 0 && edits_touch_thing(engine, &sharer->thing)) return;
  }
  g_hash_table_insert(engine->baselines, g_strdup(path), json5_read_file(path, LIMIT_MATERIAL_BYTES, &unreadable));
}

// Of two twins or aims, the one edited last holds.
static void drop_rivals(Pins *pins, const char *name, const Field *field) {
  static const char *const rivals[][2] = {
      {"diffuse", "base_color"}, {"shininess", "roughness"}, {"direction", "to_light"}, {"direction", "target"}};
  for (size_t i = 0; pins && i < 2 * G_N_ELEMENTS(rivals); i++) {
    if (!g_str_equal(field->name, rivals[i / 2][i % 2]) || !g_str_has_suffix(name, field->name)) continue;
    g_autofree char *rival =
        g_strdup_printf("%.*s%s", (int)(strlen(name) - strlen(field->name)), name, rivals[i / 2][1 - i % 2]);
    pins_remove(pins, rival);
  }
}

static bool pin_things(Engine *engine, Pins *kept, const char *name, const char *text, Error *error) {
  Scene *scene = engine_scene(engine);
  g_autoptr(GPtrArray) things = scene_things(scene);
  g_autoptr(GPtrArray) trial = pins_new();
  pins_set(trial, name, text);
  for (guint i = 0; i < things->len; i++) {
    Thing *thing = things->pdata[i];
    const char *detail = NULL;
    const Field *field = pin_field(name, thing, &detail);
    if (!field) continue;
    note_baseline(engine, thing);
    drop_rivals(kept, name, field);
    drop_rivals(scene->pins, name, field);
    return pins_apply(trial, thing, ~(FieldMask)0, error);
  }
  return pins_check_name(scene, name, error);
}

bool edits_pin(Engine *engine, Pins *kept, const char *name, const char *text) {
  g_auto(Arena) arena = {0};
  const Param *param = param_find(engine_scene(engine), name, NULL);
  Value value;
  Error error;
  if (param ? !param_parse(param, text, &arena, &value, &error) : !pin_things(engine, kept, name, text, &error)) {
    const char *cause = strstr(error.message, ": ");
    engine_notice(engine, "%s", g_str_has_prefix(error.message, "--set") && cause ? cause + 2 : error.message);
    return false;
  }
  pins_set(engine_scene(engine)->pins, name, text)->lenient = true;
  if (kept) pins_set(kept, name, text)->lenient = true;
  engine->needs_load |= param != NULL;
  engine_touch(engine);
  return true;
}

bool edits_pin_value(Engine *engine, Pins *kept, const char *thing, const char *field, const Value *value) {
  g_autofree char *name = g_strconcat(thing, ".", field, NULL);
  g_autofree char *text = value_to_text(value, NOTATION_OPTION);
  return edits_pin(engine, kept, name, text);
}

void edits_begin_gesture(Engine *engine, unsigned gesture) {
  if (gesture && gesture == engine->gesture) return;
  engine->gesture = gesture;
  if (engine->undo->len == MOST_UNDO) g_ptr_array_remove_index(engine->undo, 0);
  g_ptr_array_add(engine->undo, pins_copy(engine->edits));
  g_ptr_array_set_size(engine->redo, 0);
}

void edits_set(Engine *engine, const char *name, const char *text, unsigned gesture) {
  guint depth = engine->undo->len;
  // Pins name files from the working folder, but people think from the script's.
  g_autofree char *beside = path_beside(engine_scene(engine)->script, text);
  if (path_extension(text)[0] && !param_find(engine_scene(engine), name, NULL) && !file_exists(text) &&
      file_exists(beside))
    text = beside;
  edits_begin_gesture(engine, gesture);
  if (edits_pin(engine, engine->edits, name, text)) {
    pins_remove(engine->camera, name);
    engine->lobe_is_stale = true;
  } else if (engine->undo->len > depth) {
    g_ptr_array_set_size(engine->undo, (int)depth);
    engine->gesture = 0;
  }
}

void edits_revert(Engine *engine, const char *name) {
  edits_begin_gesture(engine, 0);
  pins_remove(engine->edits, name);
  engine->needs_load = true;
}

void edits_step(Engine *engine, GPtrArray *from, GPtrArray *to) {
  if (!from->len) return;
  g_ptr_array_add(to, engine->edits);
  engine->edits = g_ptr_array_steal_index(from, from->len - 1);
  engine->gesture = 0;
  engine->needs_load = true;
}
