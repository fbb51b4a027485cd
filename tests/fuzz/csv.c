#include "base/csv.h"

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
  g_auto(Arena) arena = {0};
  Csv csv;
  Error error;
  if (!csv_parse(text->str, &arena, &csv, &error)) return 0;
  for (size_t r = 0; r < csv.rows.count; r++) {
    Value *row = &csv.rows.items[r];
    g_assert(row->count && row->count <= csv.header.count);
    for (size_t i = 0; i < row->count; i++) csv_convert(&csv, &row->items[i], &error);
  }
  return 0;
}
