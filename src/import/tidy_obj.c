#include <assimp/material.h>
#include <string.h>

#include "import/tidy.h"

enum { POSITIONS, UVS, NORMALS, MOST_NUMBERS = 7 };

typedef struct Obj {
  GString *out;  // NULL in the first pass, which only learns what the vertices are like
  GPtrArray *libraries;
  long counts[3], totals[3];
  Vec3 origin;
  bool has_colors;
  double brightest;  // above 1, colours run to 255
} Obj;

// Up to a comment. Exporters that ran in some locales wrote decimal commas.
static int read_numbers(char *text, double numbers[MOST_NUMBERS]) {
  int count = 0;
  for (char *end = g_strdelimit(text, ",", '.'); count < MOST_NUMBERS; count++, text = end) {
    numbers[count] = g_ascii_strtod(text, &end);
    if (end == text) break;
  }
  return count;
}

static void write_numbers(GString *out, const char *keyword, const double *numbers, int count) {
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  g_string_append(out, keyword);
  for (int i = 0; i < count; i++)
    g_string_append(g_string_append_c(out, ' '), g_ascii_formatd(digits, sizeof digits, "%.9g", numbers[i]));
  g_string_append_c(out, '\n');
}

// Assimp keeps colours in a list of their own, so every vertex must have one if any has.
static bool take_position(Obj *obj, char *text, Error *error) {
  double numbers[MOST_NUMBERS];
  int count = read_numbers(text, numbers);
  if (count < 3 || !isfinite(numbers[0] + numbers[1] + numbers[2]))
    return fail(error, "v needs three finite numbers");
  if (obj->counts[POSITIONS]++ == 0) obj->origin = tidy_origin(v3(numbers[0], numbers[1], numbers[2]));
  obj->has_colors |= count >= 6;
  for (int i = 0; i < 3; i++) {
    numbers[i] -= obj->origin.at[i];
    if (count >= 6) obj->brightest = greater(obj->brightest, numbers[3 + i]);
    numbers[3 + i] = count < 6 ? 1 : numbers[3 + i] / (obj->brightest > 2 ? 255 : 1);
  }
  if (obj->out) write_numbers(obj->out, "v", numbers, obj->has_colors ? 6 : 3);
  return true;
}

// One that is not a number becomes 0, which for a normal means that it is worked out.
static void take_attribute(Obj *obj, int kind, char *text) {
  double numbers[MOST_NUMBERS] = {0};
  obj->counts[kind]++;
  if (!obj->out) return;
  read_numbers(text, numbers);
  for (int i = 0; i < 3; i++) numbers[i] = isfinite(numbers[i]) ? numbers[i] : 0;
  write_numbers(obj->out, kind == UVS ? "vt" : "vn", numbers, kind == UVS ? 2 : 3);
}

static bool take_face(const Obj *obj, char *text, Error *error) {
  int corners = 0;
  text[strcspn(text, "#")] = '\0';
  for (char *at = g_strstrip(text), *end = NULL; *at; at += strspn(at, " \t"), corners++) {
    long index = strtol(at, &end, 10);
    if (index == 0 || index > obj->totals[POSITIONS] || index < -obj->counts[POSITIONS])
      return fail(error, "a corner is '%.*s', expected a vertex from 1 to %ld", (int)strcspn(at, " \t"), at,
                  obj->totals[POSITIONS]);
    at = end + strcspn(end, " \t");
  }
  if (corners >= 3) g_string_append_c(g_string_append(g_string_append(obj->out, "f "), text), '\n');
  return true;
}

// Lines, points and curves are left out.
static bool take_statement(Obj *obj, char *keyword, Error *error) {
  char *rest = keyword + strcspn(keyword, " \t");
  if (*rest) *rest++ = '\0';
  if (g_str_equal(keyword, "v")) return take_position(obj, rest, error);
  if (g_str_equal(keyword, "vt")) take_attribute(obj, UVS, rest);
  if (g_str_equal(keyword, "vn")) take_attribute(obj, NORMALS, rest);
  if (!obj->out) return true;
  if (g_str_equal(keyword, "f")) return take_face(obj, rest, error);
  if (g_str_equal(keyword, "mtllib")) g_ptr_array_add(obj->libraries, g_strdup(g_strchug(rest)));
  if (g_strv_contains((const char *[]){"o", "g", "usemtl", NULL}, keyword))
    g_string_append_printf(obj->out, "%s %s\n", keyword, g_strchug(rest));
  return true;
}

// A backslash at a line's end joins the next one to it.
static bool take_lines(Obj *obj, const char *text, Error *error) {
  g_autoptr(GString) statement = g_string_new("");
  for (int line = 1; *text; line++) {
    size_t length = strcspn(text, "\r\n");
    g_string_append_len(statement, text, (gssize)length);
    text += length + (text[length] != '\0') + g_str_has_prefix(text + length, "\r\n");
    if (*text && statement->len && statement->str[statement->len - 1] == '\\' && statement->str[0] != '#') {
      statement->str[statement->len - 1] = ' ';
      continue;
    }
    if (!take_statement(obj, g_strstrip(statement->str), error)) return error_prepend(error, "line %d: ", line);
    g_string_truncate(statement, 0);
  }
  return true;
}

GBytes *tidy_obj(GBytes *file, GPtrArray *libraries, Vec3 *origin, Error *error) {
  g_autoptr(GString) whole = g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
  const char *text = whole->str + (g_str_has_prefix(whole->str, "\uFEFF") ? strlen("\uFEFF") : 0);
  // Assimp gives faces before the first usemtl the material that comes next.
  g_autoptr(GString) out = g_string_new("usemtl " AI_DEFAULT_MATERIAL_NAME "\n");
  Obj obj = {.libraries = libraries};
  if (!take_lines(&obj, text, error)) return NULL;
  memcpy(obj.totals, obj.counts, sizeof obj.totals);
  memset(obj.counts, 0, sizeof obj.counts);
  obj.out = out;
  if (!take_lines(&obj, text, error)) return NULL;
  *origin = obj.origin;
  if (strstr(out->str, "\nf ")) return g_string_free_to_bytes(g_steal_pointer(&out));
  fail(error, "it has no faces");
  return NULL;
}
