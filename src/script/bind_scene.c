// Constructors, and the methods of objects, lights and the camera.
#include "base/value_text.h"
#include "import/presets.h"
#include "script/bind_overlay.h"

static Thing *only_one(const Scene *scene, const ThingType *type) {
  if (type == &camera_type) return &scene->camera->node.thing;
  return type == &settings_type      ? &scene->settings->thing
         : type == &environment_type ? &scene->environment->thing
                                     : NULL;
}

int api_construct(lua_State *L) {
  const ThingType *type = lua_touserdata(L, lua_upvalueindex(1));
  Script *script = script_of(L);
  if (lua_gettop(L) > 1)
    return raise_message(L, "ml.%s takes one table of fields, as in ml.%s { ... }", type->name, type->name);
  Value fields = lua_isnoneornil(L, 1) ? value_table() : value_from_lua(L, 1, scratch_begin(L));
  Origin origin = script_origin(L);
  Error error;
  Reading reading = reading_begin(script);
  Thing *thing = only_one(script->scene, type);
  if (thing && (fields.count || !thing->line)) thing_set_origin(thing, &origin);
  if (thing && !scene_assign(thing, &fields, &origin, &error)) {
    thing = NULL;
  } else if (!thing) {
    thing = (Thing *)scene_add(script->scene, type, &fields, &origin, &error);
  }
  reading_end(script, reading, thing);
  if (!thing) return raise_error(L, &error);
  push_thing(L, thing);
  return 1;
}

static int push_new_material(lua_State *L) {
  push_thing(L, lua_touserdata(L, 1));
  return 1;
}

static int material(lua_State *L) {
  Script *script = script_of(L);
  Arena *arena = scratch_begin(L);
  Value base = lua_gettop(L) ? value_from_lua(L, 1, arena) : value_table(), overrides = value_from_lua(L, 2, arena);
  Origin origin = script_origin(L);
  Error error;
  Reading reading = reading_begin(script);
  Material *made = script->scene->importer->material(
      script->scene, &base, overrides.kind == VALUE_NIL ? NULL : &overrides, &origin, &error);
  reading_end(script, reading, made);
  if (!made) return raise_error(L, &error);
  return push_and_release(L, push_new_material, made);
}

static int presets(lua_State *L) {
  bool only_classic = luaL_checkoption(L, 1, "all", (const char *const[]){"all", "classic", NULL});
  Arena *arena = scratch_begin(L);
  Value list = value_list();
  GStrv names = preset_names(only_classic);
  for (char **name = names; *name; name++) value_push(arena, &list, value_string(arena_string(arena, *name)));
  g_strfreev(names);
  value_to_lua(L, &list);
  return 1;
}

static int find(lua_State *L) {
  const Thing *found = scene_find_thing(script_of(L)->scene, luaL_checkstring(L, 1));
  if (found) push_thing(L, found);
  return found != NULL;
}

static int hold_param(lua_State *L) {
  Pins *pins = script_of(L)->scene->pins;
  const char *name = lua_tostring(L, 1);
  Value value = value_from_lua(L, 2, scratch_begin(L));
  if (param_find(script_of(L)->scene, name, NULL))
    return raise_message(L, "hold '%s' before ml.param declares it", name);
  if (pins_find(pins, name) && !pins_find(pins, name)->for_this_run) return 0;
  g_autofree char *text = value_to_text(&value, NOTATION_OPTION);
  Pin *pin = pins_set(pins, name, text);
  pin->source = PIN_SCRIPT;
  pin->for_this_run = true;
  return 0;
}

static int hold(lua_State *L) {
  if (lua_type(L, 1) == LUA_TSTRING) return hold_param(L);
  Thing *thing = check_thing(L, 1, NULL);
  const char *member = luaL_checkstring(L, 2);
  Arena *arena = scratch_begin(L);
  Value value = value_from_lua(L, 3, arena);
  Origin origin = script_origin(L);
  Error error;
  Reading reading = reading_begin(script_of(L));
  bool held = pins_hold(thing, member, &value, &origin, &error);
  reading_end(script_of(L), reading, held);
  return held ? 0 : raise_error(L, &error);
}

static int key_down(lua_State *L) {
  const ScriptHost *host = script_of(L)->host;
  lua_pushboolean(L, host->key_down(host->user, check_key_name(L, 1)));
  return 1;
}

const ApiFunction scene_functions[] = {
    {"material", material, "base?: string|ml.MaterialFields|ml.Material; overrides?: ml.MaterialFields",
     "ml.Material",
     "A new material from a name, a path, a table of fields or another material. Pass it to several objects to "
     "share it."},
    {"presets", presets, "which?: \"all\"|\"classic\"", "string[]", "The presets' names, sorted."},
    {"find", find, "name: string", "any",
     "The first object, light or material of this name, or at an address such as \"object#2\"; else nil."},
    {"hold", hold, "thing: any; field: any; value?: any", "",
     "Sets a field for good, whatever is assigned later; only --set and the window overrule it. Given a name and a "
     "value, it replaces the default of a parameter that is declared later."},
    {"text", draw_text, "text: string; x?: number|ml.Vector|table; y?: number|table; options?: table", "",
     "Captions the picture: for good, or for one frame inside ml.update. x and y are its top left pixel; or x is a "
     "point in the world. A last table may give `color`, and `size` in pixels."},
    {"line", draw_line, "from: ml.Vector; to: ml.Vector; options?: table", "",
     "Draws a line over the picture, as ml.text does. An end is a point in the world, or two numbers for a pixel. "
     "It takes `color`, `width` in pixels, and a `label` for its far end."},
    {"arrow", draw_arrow, "from: ml.Vector; to: ml.Vector; options?: table", "", "Like ml.line, with a head."},
    {"key_down", key_down, "key: string", "boolean", "Whether a key is held in the window."},
    {0},
};

static int remove_node(lua_State *L) {
  Thing *thing = to_thing(L, 1);
  Node *node = thing && thing->type != &camera_type ? thing_node(thing) : NULL;
  node_remove(node ? node : check_thing(L, 1, "object"));  // removing twice does no harm
  return 0;
}

static int look_at(lua_State *L) {
  Object *object = check_thing(L, 1, "object");
  Vec3 rotation = object_rotation_towards(object, check_vec3(L, 2, "the point"));
  Value value = value_vec3(scratch_begin(L), rotation);
  set_field(L, &object->node.thing, &object_types[0].fields[OBJECT_ROTATION], &value);
  lua_settop(L, 1);
  return 1;
}

static Bounds bounds_or_place(Node *node, Bounds measure(Node *node)) {
  Bounds bounds = measure(node);
  return bounds_is_empty(bounds) ? bounds_add(bounds, node_world(node).origin) : bounds;
}

static int bounds(lua_State *L) {
  Bounds box = bounds_or_place(check_thing(L, 1, "object"), node_bounds);
  push_vec3(L, box.min);
  push_vec3(L, box.max);
  return 2;
}

const ApiFunction object_methods[] = {
    {"remove", remove_node, "", "", "Takes it and its children out of the scene."},
    {"look_at", look_at, "point: ml.Vector", "self", "Turns its +Z towards a point in the world."},
    {"bounds", bounds, "", "ml.Vec3; ml.Vec3",
     "The least and greatest corner of it and its children, in the world."},
    {0},
};

const ApiFunction light_methods[] = {{"remove", remove_node, "", "", "Takes it and its children out of the scene."},
                                     {0}};

static int find_node(lua_State *L) {
  Error error;
  const Node *node = model_find(check_thing(L, 1, "object"), luaL_checkstring(L, 2), &error);
  if (!node) return raise_error(L, &error);
  push_thing(L, &node->thing);
  return 1;
}

const ApiFunction model_methods[] = {
    {"find", find_node, "name: string", "ml.Object", "The file's node of this name. A miss lists the names."}, {0}};

static int frame(lua_State *L) {
  Camera *camera = check_thing(L, 1, "camera");
  const Scene *scene = script_of(L)->scene;
  Bounds box = lua_isnoneornil(L, 2) ? scene_bounds(scene)
                                     : bounds_or_place(check_thing(L, 2, "object"), node_bounds_to_frame);
  if (bounds_is_empty(box)) return raise_message(L, "there is nothing to frame yet");
  Value fields = camera_fields_framing(camera, scene->settings->size, box, scratch_begin(L));
  Error error;
  if (!scene_assign(&camera->node.thing, &fields, &(Origin){.setter = SET_BY_SCRIPT}, &error))
    return raise_error(L, &error);
  lua_settop(L, 1);
  return 1;
}

static int project(lua_State *L) {
  Viewpoint viewpoint = camera_viewpoint(check_thing(L, 1, "camera"), script_of(L)->scene->settings->size);
  Vec3 pixel = viewpoint_project(&viewpoint, check_vec3(L, 2, "the point"));
  for (int i = 0; i < 3; i++) lua_pushnumber(L, pixel.at[i]);
  return 3;
}

const ApiFunction camera_methods[] = {
    {"frame", frame, "thing?: ml.Object", "self",
     "Moves, without turning, so that the object or the whole scene fills the picture."},
    {"project", project, "point: ml.Vector", "number; number; number",
     "A point's x and y in pixels from the top left corner, and its depth."},
    {0},
};
