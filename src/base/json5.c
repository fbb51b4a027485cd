#include "base/json5.h"

#include <string.h>

#include "base/file.h"
#include "base/limits.h"

enum { BYTE_ORDER_MARK = 0xfeff, LINE_SEPARATOR = 0x2028, PARAGRAPH_SEPARATOR = 0x2029, REPLACEMENT = 0xfffd };

typedef struct Parser {
  const char *text, *at, *end;
  int line, depth;
  Arena *arena;
  GString *buffer;
  Error *error;
} Parser;

// 0 at the end. A byte that is not UTF-8 reads as U+FFFD, so a comment in another encoding does no harm.
static gunichar peek(const Parser *p) {
  if (p->at == p->end || (guchar)*p->at < 0x80) return (guchar)*p->at;
  gunichar c = g_utf8_get_char_validated(p->at, p->end - p->at);
  return c > 0x10ffff ? REPLACEMENT : c;
}

static gunichar advance(Parser *p) {
  gunichar c = peek(p);
  if (p->at == p->end) return 0;
  if (c == '\n' || (c == '\r' && p->at[1] != '\n')) p->line++;
  p->at = c == REPLACEMENT && strncmp(p->at, "\xef\xbf\xbd", 3) != 0 ? p->at + 1 : g_utf8_next_char(p->at);
  return c;
}

static bool accept(Parser *p, const char *word) {
  size_t length = strlen(word);
  if (strncmp(p->at, word, length) != 0) return false;
  p->at += length;
  return true;
}

static bool unexpected(Parser *p, const char *expected) {
  gunichar c = peek(p);
  if (p->at == p->end) return fail(p->error, "the text ends here, expected %s", expected);
  if (!g_unichar_isgraph(c)) return fail(p->error, "unexpected character U+%04X, expected %s", c, expected);
  char shown[8] = {0};
  g_unichar_to_utf8(c, shown);
  fail(p->error, "unexpected '%s', expected %s", shown, expected);
  if (c >= 0x2018 && c <= 0x201e) error_append(p->error, "; use straight quotes");
  if (c >= 0xff01 && c <= 0xff5e) error_append(p->error, "; use '%c', not its full-width form", (char)(c - 0xfee0));
  return false;
}

static bool ends_line(gunichar c) {
  return c == '\n' || c == '\r' || c == LINE_SEPARATOR || c == PARAGRAPH_SEPARATOR;
}

static bool skip_block_comment(Parser *p) {
  int opened = p->line;
  while (!accept(p, "*/")) {
    if (p->at == p->end) {
      p->line = opened;
      return fail(p->error, "this comment is never closed, expected */");
    }
    advance(p);
  }
  return true;
}

static bool skip_blanks(Parser *p) {
  for (;;) {
    gunichar c = peek(p);
    if (g_unichar_isspace(c) || c == '\v' || c == BYTE_ORDER_MARK) {
      advance(p);
    } else if (c == '/' && accept(p, "//")) {
      while (p->at < p->end && !ends_line(peek(p))) advance(p);
    } else if (c == '/' && accept(p, "/*")) {
      if (!skip_block_comment(p)) return false;
    } else {
      return true;
    }
  }
}

size_t json5_skip_blanks(const char *text, size_t length, size_t at) {
  Error unreachable;
  Parser p = {.text = text, .at = text + at, .end = text + length, .error = &unreachable};
  skip_blanks(&p);
  return (size_t)(p.at - text);
}

static bool parse_hex(Parser *p, int digits, gunichar *code) {
  for (*code = 0; digits > 0; digits--) {
    if (!g_ascii_isxdigit(*p->at)) return unexpected(p, "a hexadecimal digit (write / or \\\\ in a path)");
    *code = *code * 16 + (gunichar)g_ascii_xdigit_value(*p->at++);
  }
  return true;
}

static bool parse_unicode_escape(Parser *p, gunichar *code) {
  if (!parse_hex(p, 4, code)) return false;
  Parser ahead = *p;
  gunichar low = 0;
  if ((*code & 0xfc00) == 0xd800 && accept(&ahead, "\\u") && parse_hex(&ahead, 4, &low) &&
      (low & 0xfc00) == 0xdc00) {
    *code = 0x10000 + ((*code & 0x3ff) << 10) + (low & 0x3ff);
    *p = ahead;
  }
  if (!g_unichar_validate(*code)) *code = REPLACEMENT;
  return true;
}

static bool parse_escape(Parser *p) {
  static const char letters[] = "bfnrtv0", meanings[] = "\b\f\n\r\t\v\0";
  if (g_ascii_isdigit(*p->at) && (*p->at != '0' || g_ascii_isdigit(p->at[1])))
    return unexpected(p, "a letter after the backslash");
  gunichar c = advance(p);
  if (c == '\r' && peek(p) == '\n') advance(p);
  if (ends_line(c)) return true;
  const char *letter = c > 0 && c < 0x80 ? strchr(letters, (int)c) : NULL;
  if (letter) {
    c = (gunichar)meanings[letter - letters];
  } else if (c == 'x' ? !parse_hex(p, 2, &c) : c == 'u' && !parse_unicode_escape(p, &c)) {
    return false;
  }
  g_string_append_unichar(p->buffer, c);
  return true;
}

static Value buffered_string(Parser *p) {
  const char *string = arena_text(p->arena, p->buffer->str, p->buffer->len);
  return (Value){.kind = VALUE_STRING, .string = string, .count = p->buffer->len};
}

static bool parse_string(Parser *p, Value *value) {
  gunichar quote = advance(p);
  g_string_truncate(p->buffer, 0);
  while (peek(p) != quote) {
    if (p->at == p->end || *p->at == '\n' || *p->at == '\r')
      return fail(p->error, "this string is never closed, expected %c", (char)quote);
    const char *from = p->at;
    if (advance(p) != '\\') {
      g_string_append_len(p->buffer, from, p->at - from);
    } else if (!parse_escape(p)) {
      return false;
    }
  }
  advance(p);
  *value = buffered_string(p);
  return true;
}

static bool is_name_character(gunichar c, bool first) {
  GUnicodeType type = g_unichar_type(c);
  if (c == '$' || c == '_' || g_unichar_isalpha(c) || type == G_UNICODE_LETTER_NUMBER) return true;
  bool joiner = c == 0x200c || c == 0x200d || type == G_UNICODE_CONNECT_PUNCTUATION;
  return !first && (g_unichar_isdigit(c) || g_unichar_ismark(c) || joiner);
}

static bool parse_key(Parser *p, Value *key) {
  if (*p->at == '"' || *p->at == '\'') return parse_string(p, key);
  g_string_truncate(p->buffer, 0);
  for (;;) {
    gunichar c = peek(p);
    bool escaped = accept(p, "\\u");
    if (escaped && !parse_unicode_escape(p, &c)) return false;
    if (!is_name_character(c, p->buffer->len == 0)) {
      if (escaped || !p->buffer->len) break;
      *key = buffered_string(p);
      return true;
    }
    if (!escaped) advance(p);
    g_string_append_unichar(p->buffer, c);
  }
  unexpected(p, "a field's name or '}'");
  bool decimal_comma = g_ascii_isdigit(*p->at) && p->at[-1] == ',' && g_ascii_isdigit(p->at[-2]);
  return decimal_comma && error_append(p->error, "; write decimals with a point, as in 0.5");
}

static size_t skip_digits(Parser *p, const char *digits) {
  size_t count = strspn(p->at, digits);
  p->at += count;
  return count;
}

static bool skip_decimal(Parser *p) {
  static const char digits[] = "0123456789";
  if (p->at[0] == '0' && g_ascii_isdigit(p->at[1])) return fail(p->error, "a number must not start with a zero");
  size_t count = skip_digits(p, digits);
  if (accept(p, ".")) count += skip_digits(p, digits);
  if (!count) return unexpected(p, "a value: a number, a string in quotes, true, false, [...] or {...}");
  if (!accept(p, "e") && !accept(p, "E")) return true;
  if (!accept(p, "+")) accept(p, "-");
  return skip_digits(p, digits) || unexpected(p, "the digits of an exponent");
}

static bool parse_number(Parser *p, Value *value) {
  const char *from = p->at;
  if (!accept(p, "+")) accept(p, "-");
  if (accept(p, "0x") || accept(p, "0X")) {
    if (!skip_digits(p, "0123456789abcdefABCDEF")) return unexpected(p, "a hexadecimal digit");
  } else if (!accept(p, "Infinity") && !accept(p, "NaN") && !skip_decimal(p)) {
    return false;
  }
  g_string_append_len(g_string_truncate(p->buffer, 0), from, p->at - from);
  *value = value_number(g_ascii_strtod(p->buffer->str, NULL));
  return true;
}

static bool parse_value(Parser *p, Value *value);

static bool parse_member(Parser *p, Value *member) {
  Value key = value_nil();
  int line = p->line;
  if (!parse_key(p, &key) || !skip_blanks(p)) return false;
  if (!accept(p, ":")) return unexpected(p, "':' after the name");
  if (!skip_blanks(p) || !parse_value(p, member)) return false;
  member->key = key.string;
  member->line = line;
  return true;
}

static bool parse_items(Parser *p, Value *value) {
  bool table = advance(p) == '{';
  const char *close = table ? "}" : "]";
  if (++p->depth > LIMIT_NESTING) return fail(p->error, "nested deeper than the limit of %d", LIMIT_NESTING);
  *value = table ? value_table() : value_list();
  if (!skip_blanks(p)) return false;
  while (!accept(p, close)) {
    Value item = value_nil();
    if (!(table ? parse_member(p, &item) : parse_value(p, &item)) || !skip_blanks(p)) return false;
    if (p->arena->total > LIMIT_LUA_BYTES)
      return fail(p->error, "the values need more than the limit of 2 GiB of memory");
    value_push(p->arena, value, item);
    if (*p->at != *close && !accept(p, ",")) return unexpected(p, table ? "',' or '}'" : "',' or ']'");
    if (!skip_blanks(p)) return false;
  }
  p->depth--;
  return true;
}

static bool parse_bare_value(Parser *p, Value *value) {
  if (*p->at == '{' || *p->at == '[') return parse_items(p, value);
  if (*p->at == '"' || *p->at == '\'') return parse_string(p, value);
  if (accept(p, "null")) {
    *value = value_nil();
  } else if (accept(p, "true")) {
    *value = value_bool(true);
  } else if (accept(p, "false")) {
    *value = value_bool(false);
  } else {
    return parse_number(p, value);
  }
  return true;
}

static bool parse_value(Parser *p, Value *value) {
  int line = p->line;
  const char *from = p->at;
  if (!parse_bare_value(p, value)) return false;
  value->line = line;
  value->start = (uint32_t)(from - p->text);
  value->end = (uint32_t)(p->at - p->text);
  return true;
}

bool json5_parse(const char *text, size_t length, Arena *arena, Value *value, Error *error) {
  g_autoptr(GString) buffer = g_string_new("");
  Parser p = {
      .text = text, .at = text, .end = text + length, .line = 1, .arena = arena, .buffer = buffer, .error = error};
  if (skip_blanks(&p) && parse_value(&p, value) && skip_blanks(&p) &&
      (p.at == p.end || unexpected(&p, "nothing more")))
    return true;
  error->line = p.line;
  return false;
}

Document *json5_read_file(const char *path, size_t byte_limit, Error *error) {
  g_autoptr(GString) text = file_read_text(path, byte_limit, error);
  if (!text) return NULL;
  Value nothing = value_nil();
  g_autoptr(Document) document = document_new(&nothing);
  if (json5_parse(text->str, text->len, &document->arena, &document->root, error))
    return g_steal_pointer(&document);
  error_at(error, path, error->line);
  return NULL;
}
