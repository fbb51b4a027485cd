#include <float.h>
#include <string.h>

#include "base/field.h"
#include "import/tidy.h"

enum { NO_TYPE = -1, UCHAR = 1, UINT = 5, FLOAT = 6, DOUBLE = 7, TYPE_COUNT = 8, MOST_PROPERTIES = 256 };
static const char *const type_names[] = {"char",  "uchar",  "short",   "ushort",  "int",   "uint",
                                         "float", "double", "int8",    "uint8",   "int16", "uint16",
                                         "int32", "uint32", "float32", "float64", NULL};
static const size_t type_sizes[TYPE_COUNT] = {1, 1, 2, 2, 4, 4, 4, 8};

typedef struct Property {
  const char *name;
  int type, count_type;  // the second is NO_TYPE unless it is a list
  int axis;              // of a position; else -1
} Property;

typedef struct Element {
  const char *name;
  uint64_t count;
  Property properties[MOST_PROPERTIES];
  int property_count;
} Element;

typedef struct Ply {
  const char *at, *end;  // a NUL follows the end
  bool is_text, is_big_endian;
  GArray *elements;  // of Element
  GString *header;   // of the copy
  uint64_t vertices;
  Vec3 origin;
  Arena arena;
} Ply;

static int type_named(const char *name) { return choice_index(type_names, name) % TYPE_COUNT; }

static bool add_property(Ply *ply, char *const *words, guint count) {
  bool is_list = count == 5 && g_str_equal(words[1], "list");
  Element *element = ply->elements->len ? &g_array_index(ply->elements, Element, ply->elements->len - 1) : NULL;
  if (!element || element->property_count == MOST_PROPERTIES || (count != 3 && !is_list)) return false;
  Property *property = &element->properties[element->property_count++];
  *property = (Property){arena_string(&ply->arena, words[count - 1]), type_named(words[count - 2]),
                         is_list ? type_named(words[2]) : NO_TYPE,
                         is_list ? -1 : choice_index((const char *[]){"x", "y", "z", NULL}, words[2])};
  return property->type != NO_TYPE && (!is_list || property->count_type != NO_TYPE);
}

static bool read_header_line(Ply *ply, const char *line) {
  g_auto(GStrv) words = g_regex_split_simple("\\s+", line, G_REGEX_RAW, 0);
  guint count = g_strv_length(words);
  if (count < 3) return true;
  if (g_str_equal(words[0], "format")) {
    ply->is_text = g_str_equal(words[1], "ascii");
    ply->is_big_endian = g_str_equal(words[1], "binary_big_endian");
  } else if (g_str_equal(words[0], "element")) {
    Element element = {arena_string(&ply->arena, words[1]), g_ascii_strtoull(words[2], NULL, 10)};
    if (g_str_equal(element.name, "vertex")) ply->vertices = element.count;
    return g_array_append_val(ply->elements, element)->len < MOST_PROPERTIES;
  } else if (g_str_equal(words[1], "TextureFile")) {
    g_string_append_printf(ply->header, "%s\n", line);
  }
  return !g_str_equal(words[0], "property") || add_property(ply, words, count);
}

static bool read_header(Ply *ply, Error *error) {
  const char *end = strstr(ply->at, "end_header");
  if (!end || !strstr(ply->at, "ply")) return fail(error, "expected a header from 'ply' to 'end_header'");
  g_autofree char *header = g_strndup(ply->at, (size_t)(end - ply->at));
  g_auto(GStrv) lines = g_strsplit_set(header, "\r\n", -1);
  for (char **line = lines; *line; line++)
    if (!read_header_line(ply, g_strstrip(*line)))
      return fail(error, "the header's line '%s' makes no sense", *line);
  ply->at = end + strlen("end_header");
  ply->at += strspn(ply->at, " \t");
  ply->at += g_str_has_prefix(ply->at, "\r\n") ? 2 : ply->at < ply->end;
  return true;
}

// Signed types have even numbers.
static bool read_number(Ply *ply, int type, double *number) {
  if (ply->is_text) {
    const char *start = ply->at;
    *number = g_ascii_strtod(start, (char **)&ply->at);
    return ply->at != start;
  }
  size_t size = type_sizes[type];
  if ((size_t)(ply->end - ply->at) < size) return false;
  union {
    uint64_t bits;
    double wide;
    float narrow;
  } raw = {0};
  for (size_t i = 0; i < size; i++)
    raw.bits |= (uint64_t)(uint8_t)ply->at[ply->is_big_endian ? size - 1 - i : i] << 8 * i;
  ply->at += size;
  double range = exp2(8.0 * (double)size), whole = (double)raw.bits;
  *number = type == DOUBLE                        ? raw.wide
            : type == FLOAT                       ? raw.narrow
            : type % 2 == 0 && whole >= range / 2 ? whole - range
                                                  : whole;
  return true;
}

static void write_number(GString *out, int type, double number) {
  union {
    int64_t whole;
    float narrow;
  } raw = {(int64_t)clamp(number, -1e10, 1e10)};
  if (type >= FLOAT) raw.narrow = fabs(number) < FLT_MAX ? (float)number : NAN;
  g_string_append_len(out, (const char *)&raw, (gssize)type_sizes[MIN(type, FLOAT)]);
}

static bool fail_short(const Element *element, Error *error) {
  return fail(error, "it is cut short or damaged within its %" G_GUINT64_FORMAT " '%s' items", element->count,
              element->name);
}

// `corners` is left alone by any property but a face's indices.
static bool copy_property(Ply *ply, const Element *element, const Property *property, GString *out, double *corners,
                          Error *error) {
  double count = 1, number = 0;
  bool is_list = property->count_type != NO_TYPE,
       are_indices = is_list && g_str_has_prefix(property->name, "vertex_ind");
  if (is_list && !(read_number(ply, property->count_type, &count) && count >= 0 && count <= G_MAXINT16))
    return fail_short(element, error);
  if (is_list) write_number(out, UINT, count);
  if (are_indices) *corners = count;
  for (int i = 0; i < (int)count; i++) {
    if (!read_number(ply, property->type, &number)) return fail_short(element, error);
    if (are_indices && g_str_equal(element->name, "face") && !(number >= 0 && number < (double)ply->vertices))
      return fail(error, "a face names vertex %g, but there are only %" G_GUINT64_FORMAT, number, ply->vertices);
    if (property->axis < 0) write_number(out, property->type, number);
    if (property->axis < 0) continue;
    if (isnan(ply->origin.at[property->axis])) ply->origin.at[property->axis] = tidy_origin(v3(number, 0, 0)).x;
    write_number(out, FLOAT, number - ply->origin.at[property->axis]);
  }
  return true;
}

// Each item starts with a zero, since Assimp takes a first byte of 10 for the end of the header's line.
static bool copy_element(Ply *ply, const Element *element, GString *out, uint64_t *kept, Error *error) {
  bool is_vertex = g_str_equal(element->name, "vertex"), is_face = g_str_equal(element->name, "face");
  *kept = 0;
  for (uint64_t item = 0; element->property_count && item < element->count; item++) {
    size_t start = out->len;
    double corners = 0;
    write_number(out, UCHAR, 0);
    for (int i = 0; i < element->property_count; i++)
      if (!copy_property(ply, element, &element->properties[i], out, &corners, error)) return false;
    if (is_vertex || (is_face && corners >= 3)) {
      ++*kept;
    } else {
      g_string_truncate(out, start);
    }
  }
  return true;
}

static void describe(GString *header, const Element *element, uint64_t count, Model *model) {
  g_string_append_printf(header, "element %s %" G_GUINT64_FORMAT "\nproperty uchar unused\n", element->name, count);
  for (const Property *property = element->properties; property < element->properties + element->property_count;
       property++) {
    g_string_append_printf(header, "property %s%s %s\n", property->count_type == NO_TYPE ? "" : "list uint ",
                           type_names[property->axis < 0 ? MIN(property->type, FLOAT) : FLOAT], property->name);
    if (g_str_equal(element->name, "face") && g_str_equal(property->name, "red"))
      model_warn(model, "the faces' colours are left out; only those of vertices are supported");
  }
}

static bool copy_body(Ply *ply, Model *model, GString *body, Error *error) {
  int parts = 0;
  for (guint i = 0; i < ply->elements->len; i++) {
    const Element *element = &g_array_index(ply->elements, Element, i);
    uint64_t kept = 0;
    if (!copy_element(ply, element, body, &kept, error)) return false;
    if (!kept) continue;
    if (!g_str_equal(element->name, parts++ ? "face" : "vertex") || parts > 2)
      return fail(error, "expected one list of vertices, and then one of faces");
    describe(ply->header, element, kept, model);
  }
  return parts == 2 || fail(error, "it has no faces; point clouds and triangle strips are not supported");
}

GBytes *tidy_ply(GBytes *file, Model *model, Vec3 *origin, Error *error) {
  g_autoptr(GString) whole = g_string_new_len(g_bytes_get_data(file, NULL), (gssize)g_bytes_get_size(file));
  g_autoptr(GString) header = g_string_new("ply\nformat binary_little_endian 1.0\n");
  g_autoptr(GString) body = g_string_new("");
  g_autoptr(GArray) elements = g_array_new(false, false, sizeof(Element));
  Ply ply = {whole->str, whole->str + whole->len, .elements = elements, .header = header, .origin = v3_all(NAN)};
  bool copied = read_header(&ply, error) && copy_body(&ply, model, body, error);
  arena_clear(&ply.arena);
  if (!copied) return NULL;
  for (int i = 0; i < 3; i++) origin->at[i] = isfinite(ply.origin.at[i]) ? ply.origin.at[i] : 0;
  g_string_append_len(g_string_append(header, "end_header\n"), body->str, (gssize)body->len);
  return g_string_free_to_bytes(g_steal_pointer(&header));
}
