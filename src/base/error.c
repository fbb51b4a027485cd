#include "base/error.h"

#include <stdio.h>
#include <string.h>

void error_format(Error *error, const char *format, ...) {
  error->file[0] = '\0';
  error->line = 0;
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

void error_add_after(Error *error, const char *format, ...) {
  size_t used = strlen(error->message);
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(error->message + used, sizeof error->message - used, format, arguments);
  va_end(arguments);
}

void error_add_before(Error *error, const char *format, ...) {
  g_autofree char *rest = g_strdup(error->message);
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
  error_add_after(error, "%s", rest);
}

void error_add_place(Error *error, const char *file, int line) {
  if (error->file[0] || !file) return;
  g_strlcpy(error->file, file, sizeof error->file);
  error->line = line;
}

char *error_describe(const Error *error) {
  if (!error->file[0]) return g_strdup(error->message);
  if (error->line <= 0) return g_strdup_printf("%s: %s", error->file, error->message);
  return g_strdup_printf("%s:%d: %s", error->file, error->line, error->message);
}

void error_print(const Error *error) {
  g_autofree char *text = error_describe(error);
  fflush(stdout);
  fprintf(stderr, "%s%s\n", error->file[0] ? "" : "moonlit: ", text);
}
