// A Lua script as tokens, with its brackets and blocks matched: enough to find a call and the literals in it. The
// text is one that Lua has compiled. Tokens are referred to by their index, and -1 is none.
#pragma once

#include "base/error.h"

typedef enum TokenKind { TOKEN_NONE, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_SYMBOL } TokenKind;

typedef struct Token {
  TokenKind kind;
  size_t start, end;  // its bytes
  int line;
  int depth;    // how many brackets and blocks are around it
  int partner;  // the token that closes it; itself if it opens nothing
  int origin;   // its index before any change; -1 for a token that a change has added
} Token;

typedef struct LuaSource {
  GString *text;
  GArray *tokens;  // of Token
} LuaSource;

LuaSource lua_source_read(const char *text);
void lua_source_clear(LuaSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(LuaSource, lua_source_clear)

// Replaces the bytes from `start` up to `end`. The indices of later tokens change.
void lua_splice(LuaSource *source, size_t start, size_t end, const char *replacement);
// Where the token with this `origin` is now.
int lua_follow(const LuaSource *source, int origin);

// Outside the text, a token of TOKEN_NONE.
const Token *lua_token(const LuaSource *source, int index);
bool lua_is(const LuaSource *source, int index, const char *text);
// If the tokens from `index` on are those of `phrase`, the index after them; else -1. Either kind of quote fits.
int lua_match(const LuaSource *source, int index, const char *phrase);
// The caller frees it. A string is without its quotes, and its escapes stay as they are.
char *lua_token_text(const LuaSource *source, int index);
// From the start of one token to the end of another. The caller frees it.
char *lua_text_between(const LuaSource *source, int first, int last);
// Whether a function, a loop or an `if` reaches over this line.
bool lua_line_is_in_block(const LuaSource *source, int line);
// The last token of the literal that starts here: a number, a string, true, false, nil, or a table or ml.vec3 of
// literals. Else -1.
int lua_literal_end(const LuaSource *source, int index);
// The last token of the list item that starts here, in a table or among a call's arguments.
int lua_item_end(const LuaSource *source, int index);
// The last token of the call of ml.NAME whose `ml` is here; -1 if there is none.
int lua_call_end(const LuaSource *source, int index);
