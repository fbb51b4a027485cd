#include "script/bind_overlay.h"

#include "base/suggest.h"
#include "base/value_text.h"
#include "scene/field_types.h"

#define FARTHEST_PIXEL 1e5
#define LETTERING v3(0.905, 0.905, 0.888)

static bool take_option(Caption *caption, const Value *option, Error *error) {
  static const char *const of_text[] = {"color", "size", NULL}, *const of_lines[] = {"color", "width", "label",
                                                                                     NULL};
  const char *const *names = caption->kind == CAPTION_TEXT ? of_text : of_lines;
  if (!g_strv_contains(names, option->key))
    return fail(error, "unknown option '%s'", option->key) || suggest_among(option->key, names, error);
  if (g_str_equal(option->key, "color")) return color_from_value("color", option, &caption->color, error);
  if (g_str_equal(option->key, "label")) {
    if (option->kind != VALUE_STRING) return fail_expected(error, "label", "a string", option);
    caption->text = (char *)option->string;
    return true;
  }
  Field size = {.name = option->key, .range = {.max = 1000, .above_min = true}};
  return field_number.parse(&size, option, NULL, NULL, &caption->size, error);
}

static int add_caption(lua_State *L, Caption caption, int options_index) {
  Value options = value_from_lua(L, options_index, scratch_begin(L));
  Error error;
  caption.color = LETTERING;
  caption.for_one_frame = script_of(L)->updating;
  if (options.kind != VALUE_NIL && !value_is_table(&options)) {
    fail_expected(&error, "the options", "a table, such as { color = \"red\" }", &options);
    return raise_error(L, &error);
  }
  for (size_t i = 0; i < options.count; i++)
    if (!take_option(&caption, &options.items[i], &error)) return raise_error(L, &error);
  scene_add_caption(script_of(L)->scene, caption);
  return 0;
}

static Anchor at_pixel(double x, double y) {
  return (Anchor){ANCHOR_PIXEL,
                  v3(clamp(x, -FARTHEST_PIXEL, FARTHEST_PIXEL), clamp(y, -FARTHEST_PIXEL, FARTHEST_PIXEL), 0)};
}

static Anchor check_anchor(lua_State *L, int index, const char *name) {
  Value value = value_from_lua(L, index, scratch_begin(L));
  Vec3 at = v3_all(0);
  Error error;
  if (value.kind == VALUE_LIST && value.count == 2) {
    if (!field_parse_numbers(&(Field){.name = name}, &value, 2, false, at.at, &error)) raise_error(L, &error);
    return at_pixel(at.x, at.y);
  }
  if (!field_vector.parse(&(Field){.name = name}, &value, NULL, NULL, &at, &error)) {
    error_append(&error, "; two numbers are a pixel");
    raise_error(L, &error);
  }
  return (Anchor){ANCHOR_WORLD, at};
}

static bool is_point(lua_State *L, int index) {
  Value value = value_from_lua(L, index, scratch_begin(L));
  return value.kind == VALUE_LIST || value_get(&value, "x");
}

int draw_text(lua_State *L) {
  Caption caption = {.kind = CAPTION_TEXT, .text = (char *)luaL_checkstring(L, 1)};
  if (is_point(L, 2)) {
    caption.from = check_anchor(L, 2, "the place");
    return add_caption(L, caption, 3);
  }
  if (lua_istable(L, 2)) return add_caption(L, caption, 2);
  if (!lua_isnoneornil(L, 2))
    caption.from = at_pixel(round(check_finite(L, 2, "x")), round(check_finite(L, 3, "y")));
  return add_caption(L, caption, 4);
}

int draw_line(lua_State *L) {
  Caption line = {.kind = CAPTION_LINE, .from = check_anchor(L, 1, "from"), .to = check_anchor(L, 2, "to")};
  return add_caption(L, line, 3);
}

int draw_arrow(lua_State *L) {
  Caption arrow = {.kind = CAPTION_ARROW, .from = check_anchor(L, 1, "from"), .to = check_anchor(L, 2, "to")};
  return add_caption(L, arrow, 3);
}
