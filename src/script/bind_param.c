// Parameters, and the series that they sweep over.
#include "base/series.h"
#include "base/value_text.h"
#include "script/binding.h"

static int param(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  Arena *arena = scratch_begin(L);
  Value initial = value_from_lua(L, 2, arena), options = value_from_lua(L, 3, arena);
  double numbers[4];
  if (initial.kind == VALUE_TABLE && value_to_numbers(&initial, numbers, initial.count))
    initial = value_numbers(arena, numbers, initial.count);
  Origin origin = script_origin(L);
  Error error;
  const Param *declared = param_declare(script_of(L)->scene, name, &initial,
                                        options.kind == VALUE_NIL ? NULL : &options, &origin, &error);
  if (!declared) return raise_error(L, &error);
  if (!push_if_vector(L, &declared->value->root)) value_to_lua(L, &declared->value->root);
  return 1;
}

static bool move_slider(Script *script, const char *name, Value value, Error *error) {
  const Param *moved = param_find(script->scene, name, error);
  if (!moved) return false;
  if (value.kind == VALUE_NUMBER && isfinite(value.number) && !moved->choices)
    value.number = param_snap(moved, value.number);
  g_autofree char *text = value_to_text(&value, NOTATION_OPTION);
  if (!param_parse(moved, text, &script->scratch, &value, error)) return false;
  if (!value_equal(&value, &moved->value->root))
    script->moved_param |= script->host->set_param(script->host->user, script->scene, name, text);
  return true;
}

static int set_param(lua_State *L) {
  const char *name = luaL_checkstring(L, 1);
  Error error;
  return move_slider(script_of(L), name, value_from_lua(L, 2, scratch_begin(L)), &error) ? 0
                                                                                         : raise_error(L, &error);
}

static int push_series(lua_State *L, const char *name, bool geometric) {
  Series series = {.from = luaL_checknumber(L, 1),
                   .to = luaL_checknumber(L, 2),
                   .count = luaL_checknumber(L, 3),
                   .geometric = geometric};
  Error error;
  if (!series_check(series, &error) && !error_prepend(&error, "%s: ", name)) return raise_error(L, &error);
  lua_createtable(L, (int)series.count, 0);
  for (long i = 0; i < (long)series.count; i++) {
    Value number = value_number(series_at(series, i));
    value_to_lua(L, &number);
    lua_rawseti(L, -2, i + 1);
  }
  return 1;
}

static int linspace(lua_State *L) { return push_series(L, "ml.linspace", false); }

static int geomspace(lua_State *L) { return push_series(L, "ml.geomspace", true); }

const ApiFunction param_functions[] = {
    {"param", param, "name: string; default: any; options?: ml.ParamFields", "any",
     "Declares a parameter and returns its current value: a number, boolean, string or vector. Whole numbers "
     "arrive as integers."},
    {"set_param", set_param, "name: string; value: any", "",
     "Acts like moving its slider: the script runs afresh with the new value."},
    {"linspace", linspace, "from: number; to: number; count: integer", "number[]",
     "Evenly spaced values, both ends included."},
    {"geomspace", geomspace, "from: number; to: number; count: integer", "number[]",
     "Values with an even ratio, both ends included."},
    {0},
};
