// What the engine does for each order.
#include "base/path.h"
#include "base/value_text.h"
#include "import/presets.h"
#include "render/probe.h"
#include "viewer/engine_state.h"

Thing *engine_selected(const Engine *engine) {
  return engine->selection && engine_scene(engine) ? scene_find_thing(engine_scene(engine), engine->selection)
                                                   : NULL;
}

static Object *selected_object(const Engine *engine) {
  Thing *thing = engine_selected(engine);
  return thing && g_str_equal(thing->type->family, "object") ? (Object *)thing : NULL;
}

// A preview is there for its material, so that shows from the start.
Material *engine_selected_material(const Engine *engine) {
  Thing *thing = engine_selected(engine);
  if (!thing && engine_scene(engine) && engine->session->subject.kind == SUBJECT_MATERIAL)
    thing = scene_find_thing(engine_scene(engine), "material");
  if (selected_object(engine)) return object_material(selected_object(engine));
  return thing && thing->type == &material_type ? (Material *)thing : NULL;
}

static void select_address(Engine *engine, const char *address) {
  g_free(engine->selection);
  engine->selection = g_strdup(address);
  engine->lobe.known = false;
  engine->touched = MAX(engine->touched, engine->settled + 1);  // the lobe is due, though no picture is
}

// The script sees the view's size as its settings' size, so that camera:project and ml.text agree with the window.
static void resize(Engine *engine, const Order *order) {
  engine->view_size[0] = (int)order->x;
  engine->view_size[1] = (int)order->y;
  engine->pixel_scale = order->z;
  g_autofree char *size =
      g_strdup_printf("%.0fx%.0f", greater(order->x / order->z, 1), greater(order->y / order->z, 1));
  pins_set(engine->given, "settings.size", size);
  if (engine_scene(engine)) edits_pin(engine, NULL, "settings.size", size);
}

static void press_key(Engine *engine, const Order *order) {
  bool claimed = false;
  Error error;
  g_hash_table_add(engine->held_keys, g_strdup(order->name));
  if (order->x == 0) return;
  engine_load(engine);  // the key before may have moved a parameter
  if (engine_scene(engine) && !engine->halted &&
      !script_press_key(engine->session->script, order->name, &claimed, &error))
    engine_halt(engine, &error);
  if (!claimed) engine_reply(engine, (Reply){REPLY_KEY, order->name, .modifiers = (int)order->y});
  if (engine_scene(engine) && !engine->halted &&
      scene_fingerprint(engine_scene(engine)) != engine->drawn_fingerprint)
    engine_touch(engine);
}

// It has its own value again, so the script and the prompt get it back.
static void release_setting(Engine *engine, const char *name, const Field *field) {
  pins_remove(engine->edits, name);
  pins_remove(engine_scene(engine)->pins, name);
  engine_scene(engine)->settings->thing.pinned &= ~field_mask(&settings_type, field);
}

static void cycle_setting(Engine *engine, const Order *order) {
  g_auto(Arena) arena = {0};
  const Field *field = type_find_field(&settings_type, order->name);
  Value value = thing_get(&engine_scene(engine)->settings->thing, field, &arena);
  g_autofree char *name = g_strconcat("settings.", order->name, NULL);
  if (!pins_find(engine_scene(engine)->pins, name))
    g_hash_table_insert(engine->unedited, g_strdup(name),
                        value.kind == VALUE_NIL ? g_strdup("none") : value_to_text(&value, NOTATION_OPTION));
  if (field->type == &field_choice) {
    int count = (int)g_strv_length((char **)field->choices),
        at = choice_index(field->choices, value.kind == VALUE_NIL ? "none" : value.string);
    value = value_string(field->choices[(at + count + (int)order->x) % count]);
  } else {
    value = value.kind == VALUE_BOOL ? value_bool(!value.boolean) : value_number(value.number + order->x);
  }
  g_autofree char *text = value_to_text(&value, NOTATION_OPTION);
  edits_set(engine, name, text, order->gesture);
  if (g_strcmp0(g_hash_table_lookup(engine->unedited, name), text) == 0) release_setting(engine, name, field);
  engine_notice(engine, "%s: %s", order->name, text);
}

static void pick(Engine *engine, const Order *order) {
  g_autoptr(Settings) settings = engine_settings(engine, 1);
  const Object *object = NULL;
  double depth = 0;
  Error error;
  engine->has_probe = true;
  engine->probe_place[0] = clamp(order->x, 0, 0.999999);
  engine->probe_place[1] = clamp(order->y, 0, 0.999999);
  int x = (int)(engine->probe_place[0] * settings->size[0]), y = (int)(engine->probe_place[1] * settings->size[1]);
  if (!renderer_pick(engine->session->renderer, engine_scene(engine), settings, x, y, &object, &depth, &error))
    engine_notice_error(engine, &error);
  g_autofree char *address = object ? thing_address(&object->node.thing) : NULL;
  select_address(engine, address);
}

static void set_time(Engine *engine, double time, bool pauses) {
  double step = greater(time - engine->time, 0);
  engine->time = greater(time, 0);
  engine->paused |= pauses;
  engine->needs_load |= !pauses && time == 0;  // a script that adds up dt has to start again
  engine_touch(engine);
  engine_update(engine, step);
}

static void open_subject(Engine *engine, const char *word) {
  Subject subject;
  Error error;
  if (!subject_find(word, &subject, &error)) {
    engine_notice_error(engine, &error);
    return;
  }
  g_autofree char *unsaved = engine->edits->len ? edits_as_command(engine) : NULL;
  if (unsaved) engine_reply(engine, (Reply){REPLY_CONSOLE, unsaved});
  if (unsaved) engine_notice(engine, "The unsaved edits of the last scene are in the console, as a command.");
  g_free(engine->session->subject.path);
  engine->session->subject = subject;
  g_free(engine->scene_word);
  engine->scene_word = g_strdup(word);
  for (guint i = engine->given->len; i-- > 0;)
    if (!g_str_equal(((Pin *)engine->given->pdata[i])->name, "settings.size"))
      g_ptr_array_remove_index(engine->given, i);
  GPtrArray *lists[] = {engine->edits, engine->camera, engine->undo, engine->redo};
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) g_ptr_array_set_size(lists[i], 0);
  select_address(engine, NULL);
  engine->has_probe = false;
  engine->needs_load = true;
}

// An environment lights the scene, and a material goes on the selected object. Anything else is opened.
static void open_file(Engine *engine, const Order *order) {
  SubjectKind kind = order->x != 0 ? SUBJECT_MATERIAL : subject_kind_of(order->name);
  bool previews_material = engine->session->subject.kind == SUBJECT_MATERIAL;
  if (kind == SUBJECT_UNKNOWN) {
    engine_notice(engine, "'%s' is not a script, a material, a model or an environment map.", order->name);
  } else if (kind == SUBJECT_ENVIRONMENT && engine_scene(engine)) {
    edits_set(engine, "environment.map", order->name, order->gesture);
  } else if (kind == SUBJECT_MATERIAL && selected_object(engine) && !previews_material) {
    g_autofree char *object = edits_name_for(engine_scene(engine), engine_selected(engine));
    g_autofree char *name = g_strconcat(object, ".material", NULL);
    edits_set(engine, name, order->name, order->gesture);
  } else if (order->x != 0 && !previews_material) {
    engine_notice(engine, "Click an object first, and then a preset to put on it.");
  } else {
    open_subject(engine, order->name);
  }
}

static void evaluate(Engine *engine, const char *line) {
  Error error;
  if (!script_evaluate(engine->session->script, line, &error))
    engine_reply(engine, (Reply){REPLY_CONSOLE, error.message});
  engine_touch(engine);
}

static void copy(Engine *engine, char *text, const char *what) {
  engine_reply(engine, (Reply){REPLY_CLIPBOARD, text});
  engine_reply(engine, (Reply){REPLY_CONSOLE, text});
  engine_notice(engine, "Copied as %s.", what);
  g_free(text);
}

static void obey_in_scene(Engine *engine, const Order *order) {
  switch (order->kind) {
    case ORDER_EDIT: edits_set(engine, order->name, order->text, order->gesture); break;
    case ORDER_CYCLE: cycle_setting(engine, order); break;
    case ORDER_SELECT: select_address(engine, order->name); break;
    case ORDER_PICK: pick(engine, order); break;
    case ORDER_DRAG_LIGHT: camera_drag_light(engine, order); break;
    case ORDER_SHIFT_TIME: set_time(engine, engine->time + order->x + order->y / engine->options->fps, true); break;
    case ORDER_SET_TIME: set_time(engine, order->x, false); break;
    case ORDER_SCREENSHOT: engine_screenshot(engine); break;
    case ORDER_SAVE: edits_save_material(engine, order->x != 0); break;
    case ORDER_COPY_LUA: copy(engine, edits_as_lua(engine), "Lua"); break;
    case ORDER_COPY_COMMAND: copy(engine, edits_as_command(engine), "a command line"); break;
    case ORDER_EVALUATE: evaluate(engine, order->text); break;
    default: camera_obey(engine, order);
  }
}

void engine_obey(Engine *engine, const Order *order) {
  switch (order->kind) {
    case ORDER_RESIZE: resize(engine, order); break;
    case ORDER_KEY: press_key(engine, order); break;
    case ORDER_KEY_UP: g_hash_table_remove(engine->held_keys, order->name); break;
    case ORDER_REVERT: edits_revert(engine, order->name); break;
    case ORDER_UNDO: edits_step(engine, engine->undo, engine->redo); break;
    case ORDER_REDO: edits_step(engine, engine->redo, engine->undo); break;
    case ORDER_RELOAD: engine->needs_load = true; break;
    case ORDER_OPEN: open_file(engine, order); break;
    case ORDER_THUMBNAILS:
      engine->thumbnail_names = engine->thumbnail_names ? engine->thumbnail_names : preset_names(false);
      break;
    case ORDER_PAUSE:
      engine->paused = !engine->paused;
      engine_touch(engine);
      break;
    case ORDER_TOGGLE_DRAFTS:
      engine->drafts = !engine->drafts;
      engine_touch(engine);
      break;
    default:
      if (engine_scene(engine)) obey_in_scene(engine, order);
  }
}
