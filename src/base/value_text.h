// Values as text, and the text of a command line as values.
#pragma once

#include "base/error.h"
#include "base/value.h"

typedef enum Notation {
  NOTATION_JSON,         // on one line; what JSON cannot hold becomes null
  NOTATION_JSON_INDENT,  // tables and lists of them over several lines
  NOTATION_LUA,
  NOTATION_OPTION,  // as after --set: bare strings, and 0,1,2 for a vector
} Notation;

// Numbers are written with the fewest digits that read back exactly.
void value_write(GString *out, const Value *value, Notation notation);
char *value_to_text(const Value *value, Notation notation);

// A number in the C locale, with nothing but blanks around it.
bool number_from_text(const char *text, double *number);
// Reads NOTATION_OPTION: true, false, a number, numbers with commas between them, JSON5 in brackets, or else a
// string.
Value value_from_option(Arena *arena, const char *text);

// Fails with "NAME must be EXPECTED, got" and a short account of the value.
bool fail_expected(Error *error, const char *name, const char *expected, const Value *got);
