// Copy as Lua, and copy as command line.
#include "base/file.h"
#include "base/value_text.h"
#include "viewer/engine_state.h"

char *edits_as_command(const Engine *engine) {
  g_autoptr(GPtrArray) pins = edits_all_pins(engine);
  Error stale;
  for (guint i = pins->len; engine_scene(engine) && i-- > 0;)
    if (!pins_check_name(engine_scene(engine), ((Pin *)pins->pdata[i])->name, &stale))
      g_ptr_array_remove_index(pins, i);
  GString *command = g_string_new("moonlit render");
  command_append(command, engine->scene_word);
  command_append_options(command, engine->options, pins);
  if (engine->time > 0) g_string_append_printf(command, " --time %.6g", engine->time);
  g_string_append(command, " -o picture.png");
  return g_string_free(command, false);
}

static void append_lua(GString *out, const char *before, Value value, const char *after) {
  value_write(g_string_append(out, before), &value, NOTATION_LUA);
  g_string_append(out, after);
}

static void append_assignment(GString *out, const Pin *pin, const Thing *thing, const Field *field,
                              const char *detail, Arena *arena) {
  size_t owner_length = strlen(pin->name) - strlen(field->name) - (detail[0] ? strlen(detail) + 2 : 1);
  g_autofree char *address = thing_address(thing);
  if (pinned_material_owner(address)) {
    g_string_append_printf(out, "ml.find(\"object#%d\").material", pinned_material_owner(address));
  } else if (thing->number) {
    append_lua(out, "ml.find(", value_string(arena_text(arena, pin->name, owner_length)), ")");
  } else {
    g_string_append_printf(out, "ml.%s()", thing->type->name);
  }
  g_string_append_printf(out, ".%s%s%s", field->name, detail[0] ? "." : "", detail);
  // A script would look for the file from its own folder.
  g_autofree char *text = field->type->names_files && file_exists(pin->text)
                              ? g_canonicalize_filename(pin->text, NULL)
                              : g_strdup(pin->text);
  append_lua(out, " = ", detail[0] ? value_from_option(arena, text) : field_value_from_option(field, text, arena),
             "\n");
}

static void append_edit(GString *out, const Scene *scene, const GPtrArray *things, const Pin *pin, Arena *arena) {
  const Param *param = param_find(scene, pin->name, NULL);
  if (param) {
    append_lua(out, "-- as a default: ml.param(", value_string(pin->name), ", ");
    append_lua(out, "", param->value->root, ")\n");
  }
  for (guint i = 0; !param && i < things->len; i++) {
    const char *detail = NULL;
    const Field *field = pin_field(pin->name, things->pdata[i], &detail);
    if (!field) continue;
    append_assignment(out, pin, things->pdata[i], field, detail, arena);
    return;
  }
}

char *edits_as_lua(const Engine *engine) {
  const Scene *scene = engine_scene(engine);
  const Camera *camera = scene->camera;
  g_auto(Arena) arena = {0};
  g_autoptr(GPtrArray) things = scene_things(scene);
  GString *out = g_string_new("");
  for (guint i = 0; i < engine->edits->len; i++) append_edit(out, scene, things, engine->edits->pdata[i], &arena);
  append_lua(out, "ml.camera { position = ", value_vec3(&arena, camera->node.position), ", ");
  append_lua(out, "target = ", value_vec3(&arena, camera->target), "");
  if (camera->ortho_height != 0) append_lua(out, ", ortho_height = ", value_number(camera->ortho_height), "");
  g_string_append(out, " }\n");
  return g_string_free(out, false);
}
