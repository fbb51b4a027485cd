// What parses must write as JSON that parses again, and must survive a save-back with the new value in it.
#include "base/json5.h"

#include "base/value_text.h"
#include "fuzz.h"
#include "import/material_save.h"

static void check_save_back(GString *text, Value change, Arena *arena) {
  Error error;
  Value root, changes = {.kind = VALUE_TABLE, .count = 1, .items = &change};
  g_assert(material_text_change(text, &changes, &error) && json5_parse(text->str, text->len, arena, &root, &error));
  g_assert(change.kind == VALUE_NIL || value_equal(value_get(&root, change.key), &change));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) text = g_string_new_len((const char *)data, (gssize)size);
  g_auto(Arena) arena = {0};
  Value root, again;
  Error error;
  if (!json5_parse(text->str, text->len, &arena, &root, &error)) return 0;
  g_autofree char *json = value_to_text(&root, NOTATION_JSON);
  g_assert(json5_parse(json, strlen(json), &arena, &again, &error));
  if (root.kind != VALUE_TABLE || strlen(text->str) < size) return 0;
  check_save_back(text, value_keyed("a", value_vec3(&arena, v3(1, 0.5, 0))), &arena);
  check_save_back(text, value_keyed("b", value_nil()), &arena);
  return 0;
}
