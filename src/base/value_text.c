#include "base/value_text.h"

#include <string.h>

#include "base/json5.h"

static void write_number(GString *out, double number) {
  static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
  char text[G_ASCII_DTOSTR_BUF_SIZE];
  for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
    g_ascii_formatd(text, sizeof text, formats[i], number + 0.0);
    if (g_ascii_strtod(text, NULL) == number) break;
  }
  g_string_append(out, isnan(number) ? "NaN" : text);
}

static void write_quoted(GString *out, const char *string, Notation notation) {
  g_autofree char *valid = notation == NOTATION_LUA ? g_strdup(string) : g_utf8_make_valid(string, -1);
  g_string_append_c(out, '"');
  for (const char *c = valid; *c; c++) {
    if (*c == '"' || *c == '\\') g_string_append_c(out, '\\');
    if ((guchar)*c >= 0x20) {
      g_string_append_c(out, *c);
    } else {
      g_string_append_printf(out, notation == NOTATION_LUA ? "\\%03d" : "\\u%04x", *c);
    }
  }
  g_string_append_c(out, '"');
}

static bool is_lua_name(const char *key) {
  static const char *const keywords[] = {"and",      "break",  "do",   "else", "elseif", "end",   "false", "for",
                                         "function", "goto",   "if",   "in",   "local",  "nil",   "not",   "or",
                                         "repeat",   "return", "then", "true", "until",  "while", NULL};
  return key[0] && !g_ascii_isdigit(key[0]) && !key[strspn(key, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_")] &&
         !g_strv_contains(keywords, key);
}

static void write_key(GString *out, const char *key, Notation notation) {
  if (notation != NOTATION_LUA) {
    write_quoted(out, key, notation);
    g_string_append(out, ": ");
  } else if (is_lua_name(key)) {
    g_string_append_printf(out, "%s = ", key);
  } else {
    g_string_append_c(out, '[');
    write_quoted(out, key, notation);
    g_string_append(out, "] = ");
  }
}

static bool is_vector(const Value *value) {
  for (size_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
    if (value->items[i].kind != VALUE_NUMBER) return false;
  return value->kind == VALUE_LIST && value->count > 1;
}

static void write_nested(GString *out, const Value *value, Notation notation, int depth);

static void write_items(GString *out, const Value *value, Notation notation, int depth) {
  bool braces = value->kind == VALUE_TABLE || notation == NOTATION_LUA;
  bool lines = notation == NOTATION_JSON_INDENT && value->count && !is_vector(value);
  const char *padding = notation == NOTATION_LUA && value->count ? " " : "";
  g_string_append_c(out, braces ? '{' : '[');
  for (size_t i = 0; i < value->count; i++) {
    if (i) g_string_append_c(out, ',');
    g_string_append_printf(out, "%s%*s", lines ? "\n" : i ? " " : padding, lines ? 2 * depth + 2 : 0, "");
    if (value->kind == VALUE_TABLE) write_key(out, value->items[i].key, notation);
    write_nested(out, &value->items[i], notation, depth + 1);
  }
  g_string_append_printf(out, "%s%*s%c", lines ? "\n" : padding, lines ? 2 * depth : 0, "", braces ? '}' : ']');
}

static void write_nested(GString *out, const Value *value, Notation notation, int depth) {
  bool lua = notation == NOTATION_LUA;
  if (value->kind == VALUE_BOOL) {
    g_string_append(out, value->boolean ? "true" : "false");
  } else if (value->kind == VALUE_NUMBER && (lua || isfinite(value->number))) {
    write_number(out, value->number);
  } else if (value->kind == VALUE_STRING) {
    write_quoted(out, value->string, notation);
  } else if (value->kind == VALUE_LIST || value->kind == VALUE_TABLE) {
    write_items(out, value, notation, depth);
  } else {
    g_string_append(out, lua ? "nil" : "null");
  }
}

void value_write(GString *out, const Value *value, Notation notation) {
  if (notation != NOTATION_OPTION) {
    write_nested(out, value, notation, 0);
  } else if (value->kind == VALUE_STRING || value->kind == VALUE_NIL) {
    g_string_append(out, value->kind == VALUE_NIL ? "none" : value->string);
  } else if (value->kind == VALUE_NUMBER) {
    write_number(out, value->number);
  } else if (is_vector(value)) {
    for (size_t i = 0; i < value->count; i++) {
      if (i) g_string_append_c(out, ',');
      write_number(out, value->items[i].number);
    }
  } else {
    write_nested(out, value, NOTATION_JSON, 0);
  }
}

char *value_to_text(const Value *value, Notation notation) {
  GString *out = g_string_new("");
  value_write(out, value, notation);
  return g_string_free(out, false);
}

bool number_from_text(const char *text, double *number) {
  char *end = NULL;
  *number = g_ascii_strtod(text, &end);
  return end != text && end[strspn(end, " \t")] == '\0';
}

Value value_from_option(Arena *arena, const char *text) {
  if (g_ascii_strcasecmp(text, "true") == 0) return value_bool(true);
  if (g_ascii_strcasecmp(text, "false") == 0) return value_bool(false);
  Value value = value_list();
  Error ignored;  // what is not JSON5 is a string, and the field then says what it expected
  if (text[0] == '{' || text[0] == '[')
    return json5_parse(text, strlen(text), arena, &value, &ignored) ? value
                                                                    : value_string(arena_string(arena, text));
  g_auto(GStrv) parts = g_strsplit(text, ",", -1);
  double number = 0;
  for (int i = 0; parts[i] && number_from_text(parts[i], &number); i++)
    value_push(arena, &value, value_number(number));
  if (!value.count || value.count != g_strv_length(parts)) return value_string(arena_string(arena, text));
  return value.count == 1 ? value.items[0] : value;
}

bool fail_expected(Error *error, const char *name, const char *expected, const Value *got) {
  fail(error, "%s must be %s, got ", name, expected);
  if (got->kind == VALUE_FOREIGN) return error_append(error, "a %s", got->string);
  if (got->kind == VALUE_THING) return error_append(error, "another kind of thing");
  if (got->kind == VALUE_TEXTURE) return error_append(error, "an image");
  if (got->kind == VALUE_LIST && got->count > 8) return error_append(error, "a list of %zu", got->count);
  g_autofree char *text = value_to_text(got, NOTATION_LUA);
  return error_append(error, "%.120s%s", text, strlen(text) > 120 ? "..." : "");
}
