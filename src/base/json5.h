// JSON5 (spec.json5.org), parsed into values that remember their line and bytes, for errors and for save-back.
#pragma once

#include "base/error.h"
#include "base/value.h"

// `text` is UTF-8 and ends in a NUL at `length`. An error carries its line; the caller knows the file.
bool json5_parse(const char *text, size_t length, Arena *arena, Value *value, Error *error);
// Past the blanks and comments at `at`, in a text that parses.
size_t json5_skip_blanks(const char *text, size_t length, size_t at);
// NULL on failure.
Document *json5_read_file(const char *path, size_t byte_limit, Error *error);
