// material.uniforms and model.materials: what reads like a table, but checks names and writes through.
#include "scene/field_types.h"
#include "script/binding.h"

#define UNIFORMS_CLASS "ml.Uniforms"
#define MATERIALS_CLASS "ml.ModelMaterials"

static void push_proxy(lua_State *L, const char *class, int owner_index) {
  lua_newuserdatauv(L, 0, 1);
  lua_pushvalue(L, owner_index);
  lua_setiuservalue(L, -2, 1);
  luaL_setmetatable(L, class);
}

void push_uniforms_proxy(lua_State *L, int material_index) { push_proxy(L, UNIFORMS_CLASS, material_index); }

void push_materials_proxy(lua_State *L, int model_index) { push_proxy(L, MATERIALS_CLASS, model_index); }

static void *owner_of(lua_State *L, const char *class, const char *family) {
  luaL_checkudata(L, 1, class);
  lua_getiuservalue(L, 1, 1);
  return check_thing(L, lua_gettop(L), family);
}

// Hands the table on top to the ordinary pairs.
static int pairs_of_top(lua_State *L) {
  lua_getglobal(L, "pairs");
  lua_insert(L, -2);
  lua_call(L, 1, 3);
  return 3;
}

static void push_uniform(lua_State *L, const Material *material, const Uniform *uniform) {
  Value value = uniform_value(uniform, material->uniforms, scratch_begin(L));
  if (!push_if_vector(L, &value)) value_to_lua(L, &value);
}

static int read_uniform(lua_State *L) {
  const char *name = luaL_checkstring(L, 2);
  const Material *material = owner_of(L, UNIFORMS_CLASS, "material");
  Error error;
  const Uniform *uniform = shader_find_uniform(material->shader, name, &error);
  if (!uniform) return raise_error(L, &error);
  push_uniform(L, material, uniform);
  tie_vector_to_member(L);
  return 1;
}

static int write_uniform(lua_State *L) {
  Arena *arena = scratch_begin(L);
  Value table = value_table();
  value_put(arena, &table, luaL_checkstring(L, 2), value_from_lua(L, 3, arena));
  set_field(L, owner_of(L, UNIFORMS_CLASS, "material"), &material_type.fields[MATERIAL_UNIFORMS], &table);
  return 0;
}

static int list_uniforms(lua_State *L) {
  const Material *material = owner_of(L, UNIFORMS_CLASS, "material");
  lua_newtable(L);
  for (guint i = 0; material->shader && i < material->shader->uniforms->len; i++) {
    const Uniform *uniform = &g_array_index(material->shader->uniforms, Uniform, i);
    push_uniform(L, material, uniform);
    lua_setfield(L, -2, uniform->name);
  }
  return pairs_of_top(L);
}

static void **material_slot(lua_State *L, Object **model) {
  const char *name = luaL_checkstring(L, 2);
  *model = owner_of(L, MATERIALS_CLASS, "object");
  Error error;
  int slot = model_material_slot((*model)->file, name, &error);
  if (slot < 0) raise_error(L, &error);
  return &(*model)->file->materials->pdata[slot];
}

static int read_material(lua_State *L) {
  Object *model = NULL;
  push_thing(L, *material_slot(L, &model));
  return 1;
}

static int write_material(lua_State *L) {
  Object *model = NULL;
  Value value = value_from_lua(L, 3, scratch_begin(L));
  void **slot = material_slot(L, &model), *material = NULL;
  Origin origin = script_origin(L);
  Error error;
  if (!field_material.parse(NULL, &value, &model->node.thing, &origin, &material, &error))
    return raise_error(L, &error);
  resource_unref(*slot);
  *slot = material;
  model->node.thing.revision++;
  return 0;
}

static int list_materials(lua_State *L) {
  const ModelUse *use = ((Object *)owner_of(L, MATERIALS_CLASS, "object"))->file;
  lua_newtable(L);
  for (int slot = 0; slot < (int)use->materials->len; slot++) {
    push_thing(L, use->materials->pdata[slot]);
    lua_setfield(L, -2, model_material_name(use, slot));
  }
  return pairs_of_top(L);
}

void proxies_open(lua_State *L) {
  new_class(L, UNIFORMS_CLASS,
            (const luaL_Reg[]){
                {"__index", read_uniform}, {"__newindex", write_uniform}, {"__pairs", list_uniforms}, {0}});
  new_class(L, MATERIALS_CLASS,
            (const luaL_Reg[]){
                {"__index", read_material}, {"__newindex", write_material}, {"__pairs", list_materials}, {0}});
  lua_pop(L, 2);
}
