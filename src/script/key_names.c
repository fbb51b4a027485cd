// The names of keys, which are LÖVE's. A name that no key has would never be down, and nothing would say why.
#include <string.h>

#include "base/advice.h"
#include "base/suggest.h"
#include "script/binding.h"

static const char *const names[] = {
    "left",       "right",   "up",          "down",   "space",       "return",  "escape", "tab",
    "backspace",  "insert",  "delete",      "pageup", "pagedown",    "home",    "end",    "lshift",
    "rshift",     "lctrl",   "rctrl",       "lalt",   "ralt",        "lgui",    "rgui",   "capslock",
    "scrolllock", "numlock", "printscreen", "pause",  "application", "kpenter", NULL};

// A character that a key types without Shift, a function key, or one of the keypad.
static bool is_key_name(const char *name) {
  if (g_utf8_validate(name, -1, NULL) && g_utf8_strlen(name, -1) == 1)
    return !g_unichar_isupper(g_utf8_get_char(name)) && name[0] != ' ';
  if (name[0] == 'f' && g_ascii_string_to_unsigned(name + 1, 10, 1, 25, NULL, NULL)) return true;
  if (g_str_has_prefix(name, "kp") && strlen(name) == 3 && strchr("0123456789./*-+=", name[2])) return true;
  return g_strv_contains(names, name);
}

// A browser calls the keys KeyW and Digit1.
static bool fail_on_key(const char *name, Error *error) {
  g_autofree char *small = g_utf8_validate(name, -1, NULL) ? g_utf8_strdown(name, -1) : g_strdup(name);
  const char *advice = advice_for("key", name);
  const char *meant = g_str_equal(name, " ")             ? "space"
                      : g_str_has_prefix(small, "key")   ? small + strlen("key")
                      : g_str_has_prefix(small, "digit") ? small + strlen("digit")
                                                         : small;
  fail(error, "no key is called '%s'", name);
  if (advice) return error_append(error, "; %s", advice);
  return is_key_name(meant) ? error_append(error, "; did you mean '%s'?", meant)
                            : suggest_among(name, names, error);
}

const char *check_key_name(lua_State *L, int index) {
  const char *name = luaL_checkstring(L, index);
  Error error;
  if (!is_key_name(name) && !fail_on_key(name, &error)) raise_error(L, &error);
  return name;
}
