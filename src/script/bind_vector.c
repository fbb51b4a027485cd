// ml.vec3, and the copies that reading a vector field gives.
#include <string.h>

#include "base/value_text.h"
#include "script/binding.h"

#define VECTOR_CLASS "ml.Vec3"

typedef struct Vector {
  Vec3 value;
  int count;           // 2 for a field that is a pair
  const Field *field;  // of the thing in its user value, while it is tied
  bool is_member;      // of the proxy in its first user value, under the name in its second
} Vector;

static Vector *push_vector(lua_State *L, Vec3 value, int user_values) {
  Vector *vector = lua_newuserdatauv(L, sizeof *vector, user_values);
  *vector = (Vector){.value = value, .count = 3};
  luaL_setmetatable(L, VECTOR_CLASS);
  return vector;
}

void push_vec3(lua_State *L, Vec3 vector) { push_vector(L, vector, 0); }

void push_tied_vector(lua_State *L, const Value *numbers, int owner_index, const Field *field) {
  Vector *vector = push_vector(L, v3_all(0), 1);
  value_to_numbers(numbers, vector->value.at, numbers->count);
  vector->count = (int)numbers->count;
  vector->field = field;
  lua_pushvalue(L, owner_index);
  lua_setiuservalue(L, -2, 1);
}

bool push_if_vector(lua_State *L, const Value *value) {
  Vec3 numbers = v3_all(0);
  if (value->kind != VALUE_LIST || value->count < 2 || value->count > 3 ||
      !value_to_numbers(value, numbers.at, value->count))
    return false;
  push_vector(L, numbers, 2)->count = (int)value->count;
  return true;
}

void tie_vector_to_member(lua_State *L) {
  Vector *vector = luaL_testudata(L, -1, VECTOR_CLASS);
  for (int i = 1; vector && i <= 2; i++) {
    lua_pushvalue(L, i);
    vector->is_member = lua_setiuservalue(L, -2, i);
  }
}

int to_vector(lua_State *L, int index, Vec3 *vector) {
  const Vector *own = luaL_testudata(L, index, VECTOR_CLASS);
  if (own) *vector = own->value;
  return own ? own->count : 0;
}

Vec3 check_vec3(lua_State *L, int index, const char *name) {
  Vec3 vector;
  if (to_vector(L, index, &vector)) return vector;
  Value value = value_from_lua(L, index, &script_of(L)->scratch);
  Error error;
  if (!value_to_numbers(&value, vector.at, 3) && !fail_expected(&error, name, "a vector of three numbers", &value))
    raise_error(L, &error);
  return vector;
}

static Vec3 operand(lua_State *L, int index) {
  scratch_begin(L);
  return lua_type(L, index) == LUA_TNUMBER ? v3_all(lua_tonumber(L, index))
                                           : check_vec3(L, index, "the other operand");
}

// A pair stays a pair.
static int result(lua_State *L, Vec3 value) {
  Vec3 unused;
  bool pair = to_vector(L, 1, &unused) == 2 || to_vector(L, 2, &unused) == 2;
  push_vector(L, pair ? v3(value.x, value.y, 0) : value, 0)->count = pair ? 2 : 3;
  return 1;
}

// Lua asks the left operand first, but a colour times an image is the image's to work out.
static bool pass_to_image(lua_State *L, const char *event) {
  if (!to_image(L, 2) || luaL_getmetafield(L, 2, event) == LUA_TNIL) return false;
  lua_insert(L, 1);
  lua_call(L, 2, 1);
  return true;
}

static int add(lua_State *L) {
  return pass_to_image(L, "__add") || result(L, v3_add(operand(L, 1), operand(L, 2)));
}
static int subtract(lua_State *L) {
  return pass_to_image(L, "__sub") || result(L, v3_sub(operand(L, 1), operand(L, 2)));
}
static int multiply(lua_State *L) {
  return pass_to_image(L, "__mul") || result(L, v3_mul(operand(L, 1), operand(L, 2)));
}
static int negate(lua_State *L) { return result(L, v3_sub(v3_all(0), operand(L, 1))); }
static int copy(lua_State *L) { return result(L, operand(L, 1)); }
static int cross(lua_State *L) { return result(L, v3_cross(operand(L, 1), operand(L, 2))); }
static int normalize(lua_State *L) { return result(L, v3_normalize(operand(L, 1))); }
static int interpolate(lua_State *L) {
  return result(L, v3_lerp(operand(L, 1), operand(L, 2), luaL_checknumber(L, 3)));
}

static int divide(lua_State *L) {
  if (pass_to_image(L, "__div")) return 1;
  Vec3 a = operand(L, 1), b = operand(L, 2);
  return result(L, v3(a.x / b.x, a.y / b.y, a.z / b.z));
}

static int dot(lua_State *L) {
  lua_pushnumber(L, v3_dot(operand(L, 1), operand(L, 2)));
  return 1;
}

static int length(lua_State *L) {
  lua_pushnumber(L, v3_length(operand(L, 1)));
  return 1;
}

static int equal(lua_State *L) {
  Vec3 a, b;
  lua_pushboolean(L, to_vector(L, 1, &a) && to_vector(L, 2, &b) && a.x == b.x && a.y == b.y && a.z == b.z);
  return 1;
}

static Vector *self(lua_State *L) { return luaL_checkudata(L, 1, VECTOR_CLASS); }

static int count(lua_State *L) {
  lua_pushinteger(L, self(L)->count);
  return 1;
}

static int describe(lua_State *L) {
  char text[96];
  Vec3 v = self(L)->value;
  g_snprintf(text, sizeof text, self(L)->count == 2 ? "(%.10g, %.10g)" : "(%.10g, %.10g, %.10g)", v.x, v.y, v.z);
  lua_pushstring(L, text);
  return 1;
}

// -1 if the key names no component.
static int component(lua_State *L, const Vector *vector) {
  lua_Integer index = lua_isinteger(L, 2) ? lua_tointeger(L, 2) : 0;
  if (lua_type(L, 2) == LUA_TSTRING) index = component_named(vector->field, lua_tostring(L, 2)) + 1;
  return index >= 1 && index <= vector->count ? (int)index - 1 : -1;
}

static int raise_unknown(lua_State *L) {
  return raise_unknown_member(L, "a vector", luaL_tolstring(L, 2, NULL), vector_methods,
                              (const char *[]){"x", "y", self(L)->count == 3 ? "z" : NULL, NULL});
}

static int read_member(lua_State *L) {
  const Vector *vector = self(L);
  int index = component(L, vector);
  if (index < 0)
    return lua_type(L, 2) != LUA_TSTRING                        ? 0
           : push_method(L, vector_methods, lua_tostring(L, 2)) ? 1
                                                                : raise_unknown(L);
  if (vector->field && vector->field->type == &field_pixels) {
    lua_pushinteger(L, (lua_Integer)vector->value.at[index]);
  } else {
    lua_pushnumber(L, vector->value.at[index]);
  }
  return 1;
}

// Only that component is written through; the field keeps its present other ones.
static int write_member(lua_State *L) {
  Vector *vector = self(L);
  int index = component(L, vector);
  if (index < 0) return raise_unknown(L);
  if (lua_type(L, 3) != LUA_TNUMBER) check_finite(L, 3, vector->field ? vector->field->name : "a component");
  if (vector->field) {
    lua_getiuservalue(L, 1, 1);
    Thing *owner = check_thing(L, lua_gettop(L), NULL);
    Value whole = thing_get(owner, vector->field, scratch_begin(L));
    if (whole.kind != VALUE_LIST)
      whole = value_numbers(&script_of(L)->scratch, vector->value.at, (size_t)vector->count);
    whole.items[index] = value_number(lua_tonumber(L, 3));
    set_field(L, owner, vector->field, &whole);
  }
  vector->value.at[index] = lua_tonumber(L, 3);
  if (!vector->is_member) return 0;
  lua_getiuservalue(L, 1, 1);
  lua_getiuservalue(L, 1, 2);
  lua_pushvalue(L, 1);
  lua_settable(L, -3);
  return 0;
}

static int vec3(lua_State *L) {
  int given = lua_gettop(L);
  if (given == 2 || given > 3) return raise_message(L, "ml.vec3 takes three numbers, one number, or a vector");
  push_vec3(L, given == 3 ? v3(luaL_checknumber(L, 1), luaL_checknumber(L, 2), luaL_checknumber(L, 3))
               : given    ? operand(L, 1)
                          : v3_all(0));
  return 1;
}

const ApiFunction vector_functions[] = {
    {"vec3", vec3, "x?: number|ml.Vector; y?: number; z?: number", "ml.Vec3",
     "A vector with + - * / and ==, read as .x .y .z, .r .g .b or [1] to [3]."},
    {0},
};

const ApiFunction vector_methods[] = {
    {"dot", dot, "other: ml.Vector", "number", "The dot product."},
    {"cross", cross, "other: ml.Vector", "ml.Vec3", "The cross product."},
    {"length", length, "", "number", "Its length."},
    {"normalize", normalize, "", "ml.Vec3", "A vector of length 1 in its direction; zero stays zero."},
    {"lerp", interpolate, "other: ml.Vector; t: number", "ml.Vec3", "The point t of the way to the other."},
    {"copy", copy, "", "ml.Vec3", "A copy that is tied to no field."},
    {0},
};

void vectors_open(lua_State *L) {
  static const luaL_Reg metamethods[] = {{"__add", add},
                                         {"__sub", subtract},
                                         {"__mul", multiply},
                                         {"__div", divide},
                                         {"__unm", negate},
                                         {"__eq", equal},
                                         {"__len", count},
                                         {"__tostring", describe},
                                         {"__index", read_member},
                                         {"__newindex", write_member},
                                         {0}};
  new_class(L, VECTOR_CLASS, metamethods);
  lua_pop(L, 1);
}
