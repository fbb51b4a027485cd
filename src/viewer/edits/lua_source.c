// The rules are those of the Lua 5.4 manual's "Lexical Conventions".
#include "viewer/edits/lua_source.h"

#include <string.h>

// The length of the long bracket that opens at `at`, with all that it holds; 0 if none opens there.
static size_t long_bracket_length(const char *at) {
  size_t level = at[0] == '[' ? strspn(at + 1, "=") : 0;
  if (at[0] != '[' || at[level + 1] != '[') return 0;
  for (const char *close = strchr(at, ']'); close; close = strchr(close + 1, ']'))
    if (strspn(close + 1, "=") == level && close[level + 1] == ']') return (size_t)(close - at) + level + 2;
  return strlen(at);
}

// Of the blank or the comment at `at`.
static size_t filler_length(const char *at) {
  if (g_ascii_isspace(*at) || *at == '\v') return 1;
  if (at[0] != '-' || at[1] != '-') return 0;
  return long_bracket_length(at + 2) ? 2 + long_bracket_length(at + 2) : strcspn(at, "\r\n");
}

static size_t quoted_length(const char *at) {
  size_t length = 1;
  while (at[length] && at[length] != at[0]) length += at[length] == '\\' && at[length + 1] ? 2 : 1;
  return length + (at[length] != '\0');
}

static size_t number_length(const char *at) {
  const char *exponents = g_ascii_strncasecmp(at, "0x", 2) == 0 ? "pP" : "eE";
  size_t length = 1;
  while (g_ascii_isalnum(at[length]) || at[length] == '.' ||
         ((at[length] == '+' || at[length] == '-') && strchr(exponents, at[length - 1])))
    length++;
  return length;
}

static size_t token_length(const char *at, TokenKind *kind) {
  static const char *const long_symbols[] = {"...", "..", "==", "~=", "<=", ">=", "<<", ">>", "//", "::"};
  *kind = TOKEN_STRING;
  if (*at == '"' || *at == '\'') return quoted_length(at);
  if (long_bracket_length(at)) return long_bracket_length(at);
  *kind = TOKEN_NUMBER;
  if (g_ascii_isdigit(at[*at == '.'])) return number_length(at);
  *kind = TOKEN_WORD;
  if (g_ascii_isalpha(*at) || *at == '_') return strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_");
  *kind = TOKEN_SYMBOL;
  for (size_t i = 0; i < G_N_ELEMENTS(long_symbols); i++)
    if (strncmp(at, long_symbols[i], strlen(long_symbols[i])) == 0) return strlen(long_symbols[i]);
  return 1;
}

static bool is_any(const LuaSource *source, int index, const char *const *texts) {
  while (*texts && !lua_is(source, index, *texts)) texts++;
  return *texts != NULL;
}

static void match_brackets(LuaSource *source) {
  static const char *const openers[] = {"(", "{", "[", "function", "do", "if", "repeat", NULL};
  static const char *const closers[] = {")", "}", "]", "end", "until", NULL};
  g_autoptr(GArray) open = g_array_new(false, false, sizeof(int));
  Token *tokens = (Token *)source->tokens->data;
  for (int i = 0; i < (int)source->tokens->len; i++) {
    if (open->len && is_any(source, i, closers)) {
      tokens[g_array_index(open, int, open->len - 1)].partner = i;
      g_array_set_size(open, open->len - 1);
    }
    tokens[i].depth = (int)open->len;
    if (is_any(source, i, openers)) g_array_append_val(open, i);
  }
}

// A line ends in \n, \r, or the two in either order.
static int count_line_ends(const char *text, size_t from, size_t to) {
  int count = 0;
  for (size_t at = from; at < to; at++) {
    if (text[at] != '\n' && text[at] != '\r') continue;
    count++;
    at += text[at + 1] == (text[at] == '\n' ? '\r' : '\n');
  }
  return count;
}

static void scan(LuaSource *source) {
  const char *text = source->text->str;
  size_t at = g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0, counted = 0;
  if (text[at] == '#') at += strcspn(text + at, "\r\n");
  source->tokens = g_array_new(false, false, sizeof(Token));
  for (int line = 1; text[at];) {
    size_t filler = filler_length(text + at);
    at += filler;
    if (filler) continue;
    line += count_line_ends(text, counted, at);
    int index = (int)source->tokens->len;
    Token token = {.start = at, .line = line, .partner = index, .origin = index};
    token.end = at + token_length(text + at, &token.kind);
    g_array_append_val(source->tokens, token);
    counted = at;
    at = token.end;
  }
  match_brackets(source);
}

LuaSource lua_source_read(const char *text) {
  LuaSource source = {.text = g_string_new(text)};
  scan(&source);
  return source;
}

void lua_source_clear(LuaSource *source) {
  if (source->text) g_string_free(source->text, true);
  if (source->tokens) g_array_unref(source->tokens);
  *source = (LuaSource){0};
}

// The tokens on either side of the change are the same ones as before.
void lua_splice(LuaSource *source, size_t start, size_t end, const char *replacement) {
  g_autoptr(GArray) old = source->tokens;
  g_string_insert(g_string_erase(source->text, (gssize)start, (gssize)(end - start)), (gssize)start, replacement);
  scan(source);
  size_t new_end = start + strlen(replacement);
  for (guint i = 0; i < source->tokens->len; i++) {
    Token *token = &g_array_index(source->tokens, Token, i);
    guint was = token->start < start      ? i
                : token->start >= new_end ? old->len - (source->tokens->len - i)
                                          : old->len;
    token->origin = was < old->len ? g_array_index(old, Token, was).origin : -1;
  }
}

int lua_follow(const LuaSource *source, int origin) {
  for (int i = 0; origin >= 0 && i < (int)source->tokens->len; i++)
    if (lua_token(source, i)->origin == origin) return i;
  return -1;
}

const Token *lua_token(const LuaSource *source, int index) {
  static const Token none = {.depth = -1, .partner = -1, .origin = -1};
  return index >= 0 && index < (int)source->tokens->len ? &g_array_index(source->tokens, Token, index) : &none;
}

bool lua_is(const LuaSource *source, int index, const char *text) {
  const Token *token = lua_token(source, index);
  return token->kind && token->end - token->start == strlen(text) &&
         memcmp(source->text->str + token->start, text, token->end - token->start) == 0;
}

char *lua_token_text(const LuaSource *source, int index) {
  const Token *token = lua_token(source, index);
  const char *text = source->text->str + token->start;
  size_t length = token->end - token->start;
  bool is_quoted = token->kind == TOKEN_STRING && text[0] != '[' && length >= 2;
  return is_quoted ? g_strndup(text + 1, length - 2) : g_strndup(text, length);
}

char *lua_text_between(const LuaSource *source, int first, int last) {
  size_t start = lua_token(source, first)->start;
  return g_strndup(source->text->str + start, lua_token(source, last)->end - start);
}

bool lua_line_is_in_block(const LuaSource *source, int line) {
  for (int i = 0; i < (int)source->tokens->len && lua_token(source, i)->line <= line; i++) {
    const Token *token = lua_token(source, i);
    if (token->kind == TOKEN_WORD && token->partner != i && lua_token(source, token->partner)->line >= line)
      return true;
  }
  return false;
}

int lua_match(const LuaSource *source, int index, const char *phrase) {
  for (const char *at = phrase; *at;) {
    size_t filler = filler_length(at);
    at += filler;
    if (filler) continue;
    TokenKind kind = TOKEN_NONE;
    size_t length = token_length(at, &kind), quote = kind == TOKEN_STRING;
    const Token *token = lua_token(source, index++);
    if (token->kind != kind || token->end - token->start != length ||
        memcmp(source->text->str + token->start + quote, at + quote, length - 2 * quote) != 0)
      return -1;
    at += length;
  }
  return index;
}

int lua_item_end(const LuaSource *source, int index) {
  int depth = lua_token(source, index)->depth;
  while (lua_token(source, index)->depth == depth && depth >= 0 && !lua_is(source, index, ",") &&
         !lua_is(source, index, ";"))
    index = lua_token(source, index)->partner + 1;
  return index - 1;
}

static bool holds_literals(const LuaSource *source, int open) {
  for (int item = open + 1; item < lua_token(source, open)->partner; item = lua_item_end(source, item) + 2)
    if (lua_literal_end(source, lua_is(source, item + 1, "=") ? item + 2 : item) != lua_item_end(source, item))
      return false;
  return true;
}

int lua_literal_end(const LuaSource *source, int index) {
  static const char *const words[] = {"true", "false", "nil", NULL};
  TokenKind kind = lua_token(source, index)->kind;
  if (kind == TOKEN_NUMBER || kind == TOKEN_STRING || is_any(source, index, words)) return index;
  if (lua_is(source, index, "-") && lua_token(source, index + 1)->kind == TOKEN_NUMBER) return index + 1;
  int open = lua_is(source, index, "{") ? index : lua_match(source, index, "ml.vec3(") - 1;
  return open >= 0 && holds_literals(source, open) ? lua_token(source, open)->partner : -1;
}

int lua_call_end(const LuaSource *source, int index) {
  if (lua_match(source, index, "ml.") < 0 || lua_is(source, index - 1, ".")) return -1;
  int arguments = index + 3;
  bool calls = lua_is(source, arguments, "(") || lua_is(source, arguments, "{") ||
               lua_token(source, arguments)->kind == TOKEN_STRING;
  return calls ? lua_token(source, arguments)->partner : -1;
}
