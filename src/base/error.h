// Errors are return values: a function that can fail takes an Error last, fills it, and returns false or NULL.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

// Owns no memory, so it is safe on a stack that Lua may unwind.
typedef struct Error {
  char file[1024];  // empty until someone who knows the place adds it
  int line;         // 0 when the whole file is at fault
  char message[3072];
} Error;

void error_format(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_add_after(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_add_before(Error *error, const char *format, ...) G_GNUC_PRINTF(2, 3);
void error_add_place(Error *error, const char *file, int line);

// Callers use these forms, which yield false where the compiler can see it, as in `return fail(error, ...)`.
static inline bool failed(void) { return false; }
#define fail(...) (error_format(__VA_ARGS__), failed())
#define error_append(...) (error_add_after(__VA_ARGS__), failed())
#define error_prepend(...) (error_add_before(__VA_ARGS__), failed())
// The innermost place wins: this does nothing to an error that has one.
#define error_at(error, file, line) (error_add_place(error, file, line), failed())

// "file:line: message". The caller frees it.
char *error_describe(const Error *error);
void error_print(const Error *error);
