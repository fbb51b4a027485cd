// What the engine does for each order.
#include "base/path.h"
#include "import/importer.h"
#include "viewer/edits/save.h"
#include "viewer/engine/camera_control.h"
#include "viewer/engine/new_object.h"
#include "viewer/engine/parts.h"

static Scene *scene_of(const Engine *engine) { return engine->session->scene; }

static Node *selected_node(const Engine *engine, NodeRole role) {
  Thing *thing = identity_find(engine->inspector.selection, scene_of(engine));
  return thing && thing_node(thing) && thing_node(thing)->role == role ? thing_node(thing) : NULL;
}

static void select_address(Engine *engine, const char *address) {
  const Thing *thing = address ? scene_find_thing(scene_of(engine), address) : NULL;
  inspector_select(&engine->inspector, thing ? identity_of(engine->edits->identities, thing) : NULL);
}

static bool hears_callbacks(const Engine *engine) { return scene_of(engine) && !engine->loader.is_halted; }

static void follow_callback(Engine *engine, bool succeeded, const Error *error) {
  if (!succeeded) engine_halt(engine, error);
  if (succeeded && scene_fingerprint(scene_of(engine)) != engine->presenter.fingerprint)
    engine_touch(engine, CHANGE_OF_SCENE);
}

static void press_key(Engine *engine, const Order *order) {
  bool claimed = false;
  Error error;
  g_hash_table_add(engine->held_keys, g_strdup(order->name));
  if (!order->text) return;
  engine_load(engine);
  if (hears_callbacks(engine))
    follow_callback(engine, script_press_key(engine->session->script, order->name, &claimed, &error), &error);
  if (!claimed)
    mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_KEY, .text = order->text, .modifiers = order->number});
}

// The script hears it first, and may change the scene.
static bool click(Engine *engine, const Order *order, Error *error) {
  const int *size = scene_of(engine)->settings->size;
  bool claimed = false, is_inside = order->x >= 0 && order->x < 1 && order->y >= 0 && order->y < 1;
  double pixel[2] = {order->x * size[0], order->y * size[1]};
  if (is_inside && hears_callbacks(engine))
    follow_callback(engine, script_press_mouse(engine->session->script, pixel, order->number, &claimed, error),
                    error);
  if (claimed || order->number != 1) return true;
  g_auto(Sight) sight = sight_of(scene_of(engine), &engine->aids);
  return inspector_pick(&engine->inspector, &sight, engine->derived, engine->edits->identities,
                        (Spot){order->x, order->y}, error);
}

// An aid on the same setting would hide the edit.
static bool edit(Engine *engine, const char *name, const char *text, unsigned gesture, Error *error) {
  if (!edits_set(engine->edits, scene_of(engine), name, text, gesture, error)) return false;
  pins_remove(engine->aids.settings, name);
  engine->inspector.stale |= INQUIRY_LOBE;
  return true;
}

// A key that brings a setting back to its own value leaves no edit.
static bool cycle_setting(Engine *engine, const Order *order, Error *error) {
  g_autofree char *name = g_strconcat("settings.", order->name, NULL);
  g_autofree char *text = setting_cycled(scene_of(engine)->settings, order->name, order->x);
  mailbox_notice(engine->mailbox, "%s: %s", order->name, text);
  if (!edit(engine, name, text, order->gesture, error)) return false;
  edits_drop_if_unchanged(engine->edits, &scene_of(engine)->settings->thing, order->name);
  return true;
}

static bool change_aid(Engine *engine, const Sight *sight, const Order *order, Error *error) {
  scheduler_note(engine, CHANGE_OF_AIDS);
  if (g_strcmp0(order->name, "wipe") != 0) inspector_note(&engine->inspector, false);
  if (order->kind == ORDER_SET_LOOK) {
    Look next = (look_of(sight->settings) + 1) % LOOK_COUNT;
    aids_set_look(&engine->aids, scene_of(engine), order->number >= 0 ? (Look)order->number : next);
    return true;
  }
  g_autofree char *cycled =
      order->kind == ORDER_CYCLE_AID ? setting_cycled(sight->settings, order->name, order->x) : NULL;
  if (cycled) mailbox_notice(engine->mailbox, "%s: %s", order->name, cycled);
  return aids_set(&engine->aids, scene_of(engine), order->name, cycled ? cycled : order->text, error);
}

static void set_time(Engine *engine, double time, bool pauses) {
  Error error;
  engine->clock.paused |= pauses;
  engine->loader.is_due |= !pauses && time == 0;  // a script that adds up dt has to start again
  if (!hears_callbacks(engine)) engine->clock.time = greater(time, 0);
  engine_touch(engine, CHANGE_OF_SCENE);
  if (hears_callbacks(engine) && !clock_move_to(&engine->clock, engine->session, time, &error))
    engine_halt(engine, &error);
}

// --size, --view and --renderer are for the window; the other pins name things of the first scene.
static Pins *pins_on_settings(const Pins *given) {
  Pins *kept = pins_copy(given);
  for (guint i = kept->len; i-- > 0;)
    if (!g_str_has_prefix(((Pin *)kept->pdata[i])->name, "settings.")) g_ptr_array_remove_index(kept, i);
  return kept;
}

static bool leave_for(Engine *engine, const char *word, Error *error) {
  Subject subject;
  if (!subject_find(word, &subject, error)) return false;
  g_autofree char *unsaved = engine_describe_unsaved(engine);
  g_autoptr(GPtrArray) given = pins_on_settings(engine->options->pins);
  if (unsaved) mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_CONSOLE, .text = unsaved});
  char *scene_word = g_strdup(word);
  g_free(engine->loader.scene_word);
  engine->loader.scene_word = scene_word;
  g_free(engine->session->subject.path);
  engine->session->subject = subject;
  course_follow(&engine->course, &subject);
  inspector_start_over(&engine->inspector);
  if (engine->client == CLIENT_INSPECTOR) render_thread_cancel(engine->render_thread);
  g_ptr_array_set_size(engine->aids.settings, 0);
  engine->aids.through = NULL;
  edits_free(engine->edits);
  engine->edits = edits_new(given);
  mailbox_keep_unsaved(engine->mailbox, NULL);
  g_clear_pointer(&engine->loader.state, g_free);
  engine->session->script_options.state = NULL;
  engine->clock = (Clock){0};
  engine->loader.is_due = engine->loader.is_new = true;
  return true;
}

// Moving a lesson's sliders is how it is read, and no work to lose.
static bool has_work_to_lose(const Engine *engine) {
  const Edits *edits = engine->edits;
  if (!subject_is_shipped(&engine->session->subject)) return edits->list->len;
  for (guint i = 0; i < edits->list->len; i++)
    if (edit_list_at(edits->list, i)->kind != EDIT_PARAM && !edit_list_at(edits->list, i)->is_camera_move)
      return true;
  return false;
}

static bool open_subject(Engine *engine, const char *word, Error *error) {
  if (!has_work_to_lose(engine)) return leave_for(engine, word, error);
  mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_UNSAVED, .text = word});
  return true;
}

static bool add_light(Engine *engine, LightKind kind, const char *file, Error *error) {
  g_auto(Arena) arena = {0};
  Value fields = new_light_fields(scene_of(engine), kind, &arena);
  g_autoptr(Image) lamp = file ? import_lamp_file(file, NULL, error) : NULL;
  if (file && !lamp) return false;
  if (file) value_put(&arena, &fields, "file", value_string(file));
  inspector_select(&engine->inspector,
                   edits_add_node(engine->edits, scene_of(engine), &light_types[kind], &fields));
  return true;
}

static void add_object(Engine *engine, const Sight *sight, ObjectKind kind) {
  g_auto(Arena) arena = {0};
  Value fields = new_object_fields(sight, engine->derived, kind, &arena);
  inspector_select(&engine->inspector,
                   edits_add_node(engine->edits, scene_of(engine), &object_types[kind], &fields));
}

static bool use_material(Engine *engine, const Order *order, Error *error) {
  const Node *object = scene_of(engine) ? selected_node(engine, NODE_OBJECT) : NULL;
  bool is_previewed = engine->session->subject.kind == SUBJECT_MATERIAL;
  if (is_previewed && !object && scene_of(engine))
    object = (const Node *)scene_find_thing(scene_of(engine), "ball");
  if (order->name[0] != '{' && (is_previewed || (!object && order->kind == ORDER_OPEN)))
    return open_subject(engine, order->name, error);
  if (!object) return fail(error, "Click an object first, and then a preset to put on it.");
  g_autofree char *address = thing_address(&object->thing);
  g_autofree char *name = g_strconcat(address, ".material", NULL);
  engine_touch(engine, CHANGE_OF_SCENE);
  return edit(engine, name, order->name, order->gesture, error);
}

static bool use_shader(Engine *engine, const Order *order, Error *error) {
  const Node *object = scene_of(engine) ? selected_node(engine, NODE_OBJECT) : NULL;
  if (!object || engine->session->subject.kind != SUBJECT_SCRIPT) return open_subject(engine, order->name, error);
  g_autofree char *address = thing_address(&object->thing);
  g_autofree char *name = g_strconcat(address, ".material.shader", NULL);
  engine_touch(engine, CHANGE_OF_SCENE);
  return edit(engine, name, order->name, order->gesture, error);
}

// An environment lights the scene, a lamp joins it, and a material or a shader goes on the selected object.
// Anything else is opened.
static bool open_file(Engine *engine, const Order *order, Error *error) {
  SubjectKind kind = subject_kind_of(order->name);
  if (scene_of(engine) && kind == SUBJECT_LAMP) return add_light(engine, LIGHT_IES, order->name, error);
  if (kind == SUBJECT_UNKNOWN)
    return fail(error, "'%s' is not a script, a material, a shader, a model, a lamp or an environment map.",
                order->name);
  if (kind == SUBJECT_MATERIAL) return use_material(engine, order, error);
  if (kind == SUBJECT_SHADER) return use_shader(engine, order, error);
  if (kind != SUBJECT_ENVIRONMENT || !scene_of(engine)) return open_subject(engine, order->name, error);
  engine_touch(engine, CHANGE_OF_SCENE);
  return edit(engine, "environment.map", order->name, order->gesture, error);
}

static bool save(Engine *engine, const Order *order, Error *error) {
  Session *session = engine->session;
  g_autoptr(GString) outcome = g_string_new("");
  g_autofree char *old_path = g_strdup(session->subject.path);
  engine->loader.is_due |= edits_script_is_stale(engine->edits, session);
  engine_load(engine);
  if (!edits_save(engine->edits, session, outcome, error)) return false;
  if (!g_str_equal(old_path, session->subject.path)) {
    g_free(engine->loader.scene_word);
    engine->loader.scene_word = g_strdup(session->subject.path);
    course_follow(&engine->course, &session->subject);
  }
  mailbox_keep_unsaved(engine->mailbox, engine_describe_unsaved(engine));
  mailbox_notice(engine->mailbox, "%s", outcome->str);
  if (order->number) printf("%s\n", outcome->str);
  if (order->number) mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_SAVED});
  engine_load(engine);
  return true;
}

static bool copy(Engine *engine, char *text, const char *what) {
  mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_CLIPBOARD, .text = text});
  mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_CONSOLE, .text = text});
  mailbox_notice(engine->mailbox, "Copied as %s.", what);
  g_free(text);
  return true;
}

static void grab(Engine *engine, const Sight *sight, const Order *order) {
  Inspector *inspector = &engine->inspector;
  if (order->name) select_address(engine, order->name);
  const Thing *thing = identity_find(inspector->selection, scene_of(engine));
  if (!thing || !thing_node(thing)) return;
  inspector->grab = handles_grab(sight, thing_node(thing), order->number, (Spot){order->x, order->y});
  inspector->grab.thing = inspector->selection;
}

// To the right of the original, and clear of it, so that each can be grabbed.
static bool duplicate(Engine *engine, const Sight *sight, Node *node, Error *error) {
  if (!node_can_be_copied(node, error)) return false;
  Vec3 centre = sight->camera->target, right = sight->view.frame.axis[0];
  Bounds bounds = node->role == NODE_OBJECT ? node_bounds(node) : bounds_empty();
  double step = bounds_is_empty(bounds)
                    ? v3_distance(sight_unproject(sight, (Spot){0.58, 0.5}, sight_project(sight, centre).z), centre)
                    : 1.2 * v3_dot(bounds_size(bounds), v3_abs(right));
  inspector_select(&engine->inspector, edits_duplicate_node(engine->edits, node, v3_scale(right, step)));
  return true;
}

static bool obey_for_node(Engine *engine, const Sight *sight, const Order *order, Error *error) {
  Node *node = selected_node(engine, NODE_LIGHT);
  if (!node && !(node = selected_node(engine, NODE_OBJECT)))
    return fail(error, "Select a light or an object first.");
  if (order->kind == ORDER_DUPLICATE) return duplicate(engine, sight, node, error);
  if (identity_is_within(engine->aids.through, node)) engine->aids.through = NULL;
  edits_delete_node(engine->edits, node);
  inspector_select(&engine->inspector, NULL);
  return true;
}

static bool obey_for_light(Engine *engine, const Sight *sight, const Order *order, Error *error) {
  Light *light = (Light *)selected_node(engine, NODE_LIGHT);
  Hand hand = {.edits = engine->edits, .gesture = order->gesture};
  if (order->kind == ORDER_LOOK_THROUGH && sight->through) {
    engine->aids.through = NULL;
    return true;
  }
  if (!light) return fail(error, "Select a light first.");
  if (order->kind == ORDER_PLACE_HIGHLIGHT)
    return place_highlight(sight, engine->derived, hand, light, (Spot){order->x, order->y}, error);
  engine->aids.through = engine->inspector.selection;
  return true;
}

// Each of these needs a new picture.
static bool obey_change(Engine *engine, const Sight *sight, const Order *order, Error *error) {
  Scene *scene = scene_of(engine);
  Hand hand = {.edits = engine->edits, .gesture = order->gesture};
  switch (order->kind) {
    case ORDER_EDIT: return edit(engine, order->name, order->text, order->gesture, error);
    case ORDER_REVERT: edits_revert(engine->edits, scene, order->name); return true;
    case ORDER_CYCLE: return cycle_setting(engine, order, error);
    case ORDER_DRAG:
      return handles_drag(&engine->inspector.grab, sight, engine->derived, hand, (Spot){order->x, order->y}, error);
    case ORDER_ADD_LIGHT: return add_light(engine, (LightKind)order->number, NULL, error);
    case ORDER_ADD_OBJECT: add_object(engine, sight, (ObjectKind)order->number); return true;
    case ORDER_PLACE_HIGHLIGHT:
    case ORDER_LOOK_THROUGH: return obey_for_light(engine, sight, order, error);
    case ORDER_DUPLICATE:
    case ORDER_DELETE: return obey_for_node(engine, sight, order, error);
    case ORDER_FRAME:
      engine->aids.through = NULL;
      return camera_frame_node(scene, engine->edits, selected_node(engine, NODE_OBJECT), error);
    case ORDER_RESET_CAMERA:
      engine->aids.through = NULL;
      edits_reset_camera(engine->edits, scene);
      return true;
    case ORDER_EVALUATE:
      if (!script_evaluate(engine->session->script, order->text, error))
        mailbox_reply(engine->mailbox, (Reply){.kind = REPLY_CONSOLE, .text = error->message});
      return true;
    default: return camera_steer(sight, engine->edits, order, error);
  }
}

static bool obey_in_scene(Engine *engine, const Order *order, Error *error) {
  g_auto(Sight) sight = sight_of(scene_of(engine), &engine->aids);
  switch (order->kind) {
    case ORDER_SET_AID:
    case ORDER_CYCLE_AID:
    case ORDER_SET_LOOK: return change_aid(engine, &sight, order, error);
    case ORDER_SELECT: select_address(engine, order->name); return true;
    case ORDER_GRAB: grab(engine, &sight, order); return true;
    case ORDER_SHIFT_TIME:
      set_time(engine, engine->clock.time + order->x + order->y / engine->options->fps, true);
      return true;
    case ORDER_SET_TIME: set_time(engine, order->x, false); return true;
    case ORDER_SCREENSHOT: engine->screenshot_is_due = true; return true;
    case ORDER_COPY_LUA: return copy(engine, edits_as_lua(engine->edits, scene_of(engine)), "Lua");
    case ORDER_COPY_COMMAND:
      return copy(engine,
                  edits_as_command(engine->edits, engine->session, engine->options, engine->loader.scene_word,
                                   engine->clock.time),
                  "a command line");
    default:
      if (!obey_change(engine, &sight, order, error)) return false;
      engine_touch(engine,
                   order_steers(order) || order->kind == ORDER_LOOK_THROUGH ? CHANGE_OF_VIEW : CHANGE_OF_SCENE);
      return true;
  }
}

static bool turn_lesson(Engine *engine, int step, Error *error) {
  int place = engine->course.place + step;
  if (!engine->course.place || place < 1 || place > engine->course.count) return true;
  g_autofree char *path = g_strdup(engine->course.paths[place - 1]);
  return open_subject(engine, path, error);
}

static bool obey(Engine *engine, const Order *order, Error *error) {
  switch (order->kind) {
    case ORDER_RESIZE:
      engine->aids.room[0] = MAX((int)order->x, 1);
      engine->aids.room[1] = MAX((int)order->y, 1);
      engine_touch(engine, CHANGE_OF_SCENE);
      return true;
    case ORDER_KEY: press_key(engine, order); return true;
    case ORDER_KEY_UP: g_hash_table_remove(engine->held_keys, order->name); return true;
    case ORDER_UNDO: edits_undo(engine->edits); return true;
    case ORDER_REDO: edits_redo(engine->edits); return true;
    case ORDER_SET_TOOL: engine->inspector.tool = (Tool)order->number; return true;
    case ORDER_RELOAD: engine->loader.is_due = true; return true;
    case ORDER_TURN_LESSON: return turn_lesson(engine, order->number, error);
    case ORDER_LEAVE: return leave_for(engine, order->name, error);
    case ORDER_THUMBNAILS: thumbnails_ask(&engine->thumbnails); return true;
    case ORDER_PAUSE: engine->clock.paused = !engine->clock.paused; return true;
    case ORDER_TOGGLE_DRAFTS: engine->presenter.allows_drafts = !engine->presenter.allows_drafts; return true;
    case ORDER_TIME_PASSES: engine->presenter.times_passes = order->number; return true;
    default: break;
  }
  // The rest act on the scene, which must have the edits before them. A slider's many moves need only one run.
  bool moves_slider =
      order->kind == ORDER_EDIT && scene_of(engine) && param_find(scene_of(engine), order->name, NULL);
  if (!moves_slider) engine_load(engine);
  if (order->kind == ORDER_OPEN) return open_file(engine, order, error);
  if (order->kind == ORDER_USE_MATERIAL) return use_material(engine, order, error);
  if (!scene_of(engine)) return true;
  if (order->kind == ORDER_CLICK) return click(engine, order, error);
  return order->kind == ORDER_SAVE ? save(engine, order, error) : obey_in_scene(engine, order, error);
}

void engine_obey(Engine *engine, const Order *order) {
  Error error;
  if (!obey(engine, order, &error)) mailbox_notice_error(engine->mailbox, &error);
}
