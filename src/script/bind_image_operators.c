// + - * / on images, with each other, numbers and colours.
#include "image/arithmetic.h"
#include "script/binding.h"

static Operand check_operand(lua_State *L, int index) {
  if (to_image(L, index)) return (Operand){.image = check_linear_image(L, index)};
  scratch_begin(L);
  return (Operand){.color = lua_type(L, index) == LUA_TNUMBER
                                ? v3_all(lua_tonumber(L, index))
                                : check_vec3(L, index, "what is not an image or a number")};
}

static int combine(lua_State *L, Operation operation) {
  Operand a = check_operand(L, 1), b = check_operand(L, 2);
  Watchdog *watchdog = &script_of(L)->watchdog;
  Error error;
  double since = watchdog_shield(watchdog);
  Image *result = image_combine(a, operation, b, &error);
  watchdog_unshield(watchdog, since, false);
  return push_new_image(L, result, &error);
}

static int add(lua_State *L) { return combine(L, OPERATION_ADD); }
static int subtract(lua_State *L) { return combine(L, OPERATION_SUBTRACT); }
static int multiply(lua_State *L) { return combine(L, OPERATION_MULTIPLY); }
static int divide(lua_State *L) { return combine(L, OPERATION_DIVIDE); }

static int negate(lua_State *L) {
  lua_settop(L, 1);
  lua_pushnumber(L, -1);
  return multiply(L);
}

const luaL_Reg image_operators[] = {{"__add", add},    {"__sub", subtract}, {"__mul", multiply},
                                    {"__div", divide}, {"__unm", negate},   {0}};
