#include "import/fbx/outline.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "base/limits.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { VERSION_AT = 23, RECORDS_AT = 27, FIRST_WIDE_VERSION = 7500, MOST_TEXT_BYTES = 1023 };

typedef struct Parser {
  const char *start, *at, *end;
  Arena *arena;
  size_t number_bytes;  // of the offsets and counts in a binary record's header
} Parser;

static FbxRecord *record_new(Parser *parser, const char *name, size_t length) {
  FbxRecord *record = arena_alloc(parser->arena, sizeof *record);
  record->name = arena_text(parser->arena, name, length);
  for (int i = 0; i < FBX_MOST_ARGUMENTS; i++) record->arguments[i] = "";
  return record;
}

static void set_argument(Parser *parser, FbxRecord *record, size_t place, const char *text, size_t length) {
  if (place < FBX_MOST_ARGUMENTS)
    record->arguments[place] = arena_text(parser->arena, text, MIN(length, MOST_TEXT_BYTES));
}

// `into` may be NULL.
static bool take(Parser *parser, void *into, uint64_t size) {
  if (size > (uint64_t)(parser->end - parser->at)) return false;
  if (into) memcpy(into, parser->at, size);
  parser->at += size;
  return true;
}

static bool take_number(Parser *parser, char type, char text[G_ASCII_DTOSTR_BUF_SIZE]) {
  union {
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
  } raw = {.i64 = 0};
  if (!take(parser, &raw, type == 'L' || type == 'D' ? 8 : type == 'I' || type == 'F' ? 4 : type == 'Y' ? 2 : 1))
    return false;
  if (type == 'F' || type == 'D')
    return g_ascii_dtostr(text, G_ASCII_DTOSTR_BUF_SIZE, type == 'F' ? raw.f32 : raw.f64);
  g_snprintf(text, G_ASCII_DTOSTR_BUF_SIZE, "%" G_GINT64_FORMAT,
             type == 'L'   ? raw.i64
             : type == 'I' ? raw.i32
             : type == 'Y' ? raw.i16
                           : raw.i8);
  return true;
}

// A lower-case type is a list: its count, its encoding, its size and its bytes. Assimp would allocate for any
// count.
static bool take_argument(Parser *parser, FbxRecord *record, size_t place) {
  enum { BEST_DEFLATE_RATIO = 1032 };
  char type = 0, text[G_ASCII_DTOSTR_BUF_SIZE];
  uint32_t numbers[3] = {0};
  if (!take(parser, &type, 1)) return false;
  if (g_ascii_islower(type))
    return take(parser, numbers, sizeof numbers) && numbers[0] / BEST_DEFLATE_RATIO <= numbers[2] &&
           take(parser, NULL, numbers[2]);
  if (type == 'S' || type == 'R') {
    if (!take(parser, numbers, sizeof numbers[0]) || !take(parser, NULL, numbers[0])) return false;
    if (type == 'S') set_argument(parser, record, place, parser->at - numbers[0], numbers[0]);
    return true;
  }
  if (!take_number(parser, type, text)) return false;
  set_argument(parser, record, place, text, strlen(text));
  return true;
}

// Up to `end`, or to a record of zeros.
static bool take_binary_records(Parser *parser, FbxRecord *parent, const char *end, int depth) {
  for (FbxRecord **link = &parent->first_child; parser->at < end; link = &(*link)->next) {
    uint64_t end_offset = 0, count = 0;
    uint8_t length = 0;
    if (!take(parser, &end_offset, parser->number_bytes) || !take(parser, &count, parser->number_bytes) ||
        !take(parser, NULL, parser->number_bytes) || !take(parser, &length, 1) || !take(parser, NULL, length))
      return false;
    if (!end_offset) return true;
    if (end_offset > (uint64_t)(end - parser->start) || depth > LIMIT_NESTING) return false;
    *link = record_new(parser, parser->at - length, length);
    for (uint64_t i = 0; i < count; i++)
      if (!take_argument(parser, *link, i)) return false;
    if (!take_binary_records(parser, *link, parser->start + end_offset, depth + 1)) return false;
  }
  return true;
}

// "Name: argument, "argument" { records }", with comments after a semicolon.
static bool take_text_records(Parser *parser, FbxRecord *parent, int depth) {
  FbxRecord **link = &parent->first_child, *record = NULL;
  for (size_t count = 0; *(parser->at += strspn(parser->at, " \t\r\n,"));) {
    const char *word = parser->at++;
    if (*word == '}') return depth > 0;
    if (*word == '{') {
      if (!record || depth > LIMIT_NESTING || !take_text_records(parser, record, depth + 1)) return false;
      continue;
    }
    parser->at += strcspn(parser->at, *word == ';' ? "\r\n" : *word == '"' ? "\"" : " \t\r\n,{}:;");
    size_t length = (size_t)(parser->at - word);
    if (*word == ';') continue;
    if (*word != '"' && *parser->at == ':') {
      record = *link = record_new(parser, word, length);
      link = &record->next;
      count = 0;
    } else if (record) {
      set_argument(parser, record, count++, word + (*word == '"'), length - (*word == '"'));
    }
    parser->at += *parser->at == ':' || *parser->at == '"';
  }
  return depth == 0;
}

const FbxRecord *fbx_child(const FbxRecord *record, const char *name) {
  const FbxRecord *child = record ? record->first_child : NULL;
  while (child && !g_str_equal(child->name, name)) child = child->next;
  return child;
}

// An object's arguments are its id and its name: "Kind::name" in text, and "name", a zero and the kind in binary.
// A connection's are its type, the ids that it leads from and to, and perhaps the property that it leads to.
static void index_objects(FbxOutline *outline) {
  const FbxRecord *objects = fbx_child(&outline->root, "Objects"),
                  *connections = fbx_child(&outline->root, "Connections");
  for (FbxRecord *object = objects ? objects->first_child : NULL; object; object = object->next) {
    const char *name = object->arguments[1], *colons = outline->is_binary ? NULL : strstr(name, "::");
    object->label = colons ? colons + 2 : name;
    g_hash_table_insert(outline->objects, g_strdup(object->arguments[0]), object);
    g_hash_table_insert(outline->objects, g_strconcat(object->name, " ", object->label, NULL), object);
  }
  for (FbxRecord *link = connections ? connections->first_child : NULL; link; link = link->next) {
    GPtrArray *inputs = g_hash_table_lookup(outline->inputs, link->arguments[2]);
    if (!inputs) g_hash_table_insert(outline->inputs, (char *)link->arguments[2], inputs = g_ptr_array_new());
    g_ptr_array_add(inputs, link);
  }
}

bool fbx_outline_read(FbxOutline *outline, const GString *file, Error *error) {
  *outline = (FbxOutline){
      .is_binary = file->len >= RECORDS_AT && g_str_has_prefix(file->str, "Kaydara FBX Binary"),
      .objects = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
      .inputs = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref)};
  Parser parser = {.start = file->str, .at = file->str, .end = file->str + file->len, .arena = &outline->arena};
  uint32_t version = 0;
  if (outline->is_binary) {
    memcpy(&version, file->str + VERSION_AT, sizeof version);
    parser.number_bytes = version >= FIRST_WIDE_VERSION ? 8 : 4;
    parser.at += RECORDS_AT;
  }
  if (outline->is_binary ? !take_binary_records(&parser, &outline->root, parser.end, 0)
                         : !take_text_records(&parser, &outline->root, 0))
    return fail(error, "it is cut short or damaged, at byte %td", parser.at - parser.start);
  index_objects(outline);
  return fbx_child(&outline->root, "Objects") || fail(error, "it is no FBX file, or has no objects");
}

void fbx_outline_clear(FbxOutline *outline) {
  g_hash_table_unref(outline->objects);
  g_hash_table_unref(outline->inputs);
  arena_clear(&outline->arena);
}

const FbxRecord *fbx_object(const FbxOutline *outline, const char *kind, const char *name) {
  g_autofree char *key = g_strconcat(kind, " ", name, NULL);
  return g_hash_table_lookup(outline->objects, key);
}

GPtrArray *fbx_inputs(const FbxOutline *outline, const FbxRecord *object, const char *kind, const char *property) {
  GPtrArray *found = g_ptr_array_new();
  const GPtrArray *links = object ? g_hash_table_lookup(outline->inputs, object->arguments[0]) : NULL;
  for (guint i = 0; links && i < links->len; i++) {
    const FbxRecord *link = links->pdata[i];
    FbxRecord *input = g_hash_table_lookup(outline->objects, link->arguments[1]);
    if (input && g_str_equal(input->name, kind) && (!property || g_str_equal(link->arguments[3], property)))
      g_ptr_array_add(found, input);
  }
  return found;
}

// A property's arguments are its name, two types, flags and its numbers.
double fbx_property(const FbxRecord *object, const char *name, int component, double fallback) {
  const FbxRecord *properties = fbx_child(object, "Properties70"),
                  *property = properties ? properties->first_child : NULL;
  while (property && !g_str_equal(property->arguments[0], name)) property = property->next;
  double number = property && property->arguments[4 + component][0]
                      ? g_ascii_strtod(property->arguments[4 + component], NULL)
                      : NAN;
  return fabs(number) < 1e12 ? number : fallback;
}
