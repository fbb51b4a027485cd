#include "import/ply_check.h"

#include <string.h>

typedef struct Promise {
  bool ascii;
  double items;  // lines, in a text file
  double bytes;  // at the least, in a binary one
  double count;  // of the element being described
} Promise;

static int type_bytes(const char *type) {
  if (strstr(type, "char") || strstr(type, "int8")) return 1;
  if (strstr(type, "short") || strstr(type, "int16")) return 2;
  return strstr(type, "double") || strstr(type, "64") ? 8 : 4;
}

static void read_header_line(Promise *promise, const char *line) {
  g_auto(GStrv) words = g_regex_split_simple("\\s+", line, G_REGEX_RAW, 0);
  guint count = g_strv_length(words);
  if (count < 3) return;
  if (g_str_equal(words[0], "format")) promise->ascii = g_str_equal(words[1], "ascii");
  if (g_str_equal(words[0], "element")) {
    promise->count = (double)g_ascii_strtoull(words[2], NULL, 10);
    promise->items += promise->count;
  }
  if (!g_str_equal(words[0], "property")) return;
  bool is_list = count >= 5 && g_str_equal(words[1], "list");
  int corners = is_list && g_str_has_prefix(words[4], "vertex_ind") ? 3 : 0;
  promise->bytes +=
      promise->count * (is_list ? type_bytes(words[2]) + corners * type_bytes(words[3]) : type_bytes(words[1]));
}

bool ply_check(GBytes *file, Error *error) {
  size_t size = 0;
  const char *bytes = g_bytes_get_data(file, &size),
             *end = size ? g_strstr_len(bytes, (gssize)size, "end_header") : NULL;
  if (!end || !g_str_has_prefix(bytes, "ply")) return fail(error, "expected a header from 'ply' to 'end_header'");
  g_autofree char *header = g_strndup(bytes, (size_t)(end - bytes));
  g_auto(GStrv) lines = g_strsplit_set(header, "\r\n", -1);
  Promise promise = {0};
  for (char **line = lines; *line; line++) read_header_line(&promise, g_strstrip(*line));
  const char *body = end + strlen("end_header");
  double body_lines = 0;
  for (const char *c = body; promise.ascii && c + 1 < bytes + size; c++)
    body_lines += (*c == '\n' || *c == '\r') && c[1] != '\n' && c[1] != '\r';
  if (promise.ascii ? body_lines >= promise.items : (double)(bytes + size - body) - 1 >= promise.bytes) return true;
  return fail(error, "it is cut short: its header promises %.0f vertices and faces, more than it holds",
              promise.items);
}
