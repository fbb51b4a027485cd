// What scripts/lib/mesh_lists.lua builds a mesh's lists on. Each function takes the mesh and the field's name.
#include "scene/mesh_lists.h"
#include "script/binding.h"

static const char reader_key;  // its address keys the registry

// Kept where no script can reach, since a function of its own could pull the memory from under a conversion.
#define COPIERS_KEY "moonlit.copiers"

bool push_if_mesh_list(lua_State *L, int index) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, COPIERS_KEY);
  lua_pushvalue(L, index);
  bool is_list = lua_rawget(L, -2) == LUA_TFUNCTION;
  if (is_list) lua_call(L, 0, 1);
  lua_remove(L, -2);
  if (!is_list) lua_pop(L, 1);
  return is_list;
}

static Thing *check_list(lua_State *L, const Field **field) {
  Thing *mesh = check_thing(L, 1, "object");
  *field = type_find_field(mesh->type, luaL_checkstring(L, 2));
  if (!*field || !mesh_list_length(mesh, *field))
    raise_message(L, "the mesh no longer has the list that this was read from");
  return mesh;
}

static void push_serial(lua_State *L, const Thing *mesh, const Field *field) {
  const Resource *list = *(Resource *const *)((const char *)mesh + field->offset);
  lua_pushinteger(L, (lua_Integer)list->serial);
}

// From 0, or -1 if the list has no such item.
static long place_in(lua_State *L, const Thing *mesh, const Field *field) {
  lua_Integer index = lua_tointeger(L, 3);
  return index >= 1 && (size_t)index <= mesh_list_length(mesh, field) ? (long)index - 1 : -1;
}

static int whole(lua_State *L) {
  const Field *field = NULL;
  const Thing *mesh = check_list(L, &field);
  Value list = thing_get(mesh, field, scratch_begin(L));
  value_to_lua(L, &list);
  return 1;
}

static int item(lua_State *L) {
  const Field *field = NULL;
  const Thing *mesh = check_list(L, &field);
  long place = place_in(L, mesh, field);
  Value value = place < 0 ? value_nil() : mesh_list_item(mesh, field, (size_t)place, scratch_begin(L));
  value_to_lua(L, &value);
  return 1;
}

static int set_item(lua_State *L) {
  const Field *field = NULL;
  Thing *mesh = check_list(L, &field);
  long place = place_in(L, mesh, field);
  if (place < 0) return raise_message(L, "%s no longer has this item", field->name);
  Value value = value_from_lua(L, 4, scratch_begin(L));
  Error error;
  if (!mesh_list_set_item(mesh, field, (size_t)place, &value, &error)) return raise_error(L, &error);
  push_serial(L, mesh, field);
  return 1;
}

// Few scripts read a list, so the file is only loaded for those.
void push_mesh_list(lua_State *L, const Thing *mesh, const Field *field) {
  if (lua_rawgetp(L, LUA_REGISTRYINDEX, &reader_key) == LUA_TNIL) {
    load_shipped_file(L, "mesh_lists");
    lua_newtable(L);
    luaL_setfuncs(L, (const luaL_Reg[]){{"whole", whole}, {"item", item}, {"set_item", set_item}, {0}}, 0);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, COPIERS_KEY);
    lua_setfield(L, -2, "copiers");
    load_shipped_file(L, "tied");
    lua_call(L, 0, 2);
    lua_remove(L, -2);
    lua_call(L, 2, 1);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &reader_key);
  }
  push_thing(L, mesh);
  lua_pushstring(L, field->name);
  push_serial(L, mesh, field);
  lua_call(L, 3, 1);
}
