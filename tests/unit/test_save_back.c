// Writing edits into a material file.
#include "base/file.h"
#include "base/json5.h"
#include "base/value_text.h"
#include "check.h"
#include "import/material_save.h"
#include "import/presets.h"

static void changes_only_the_edited_values(void **state) {
  static const char *const cases[][3] = {
      {"{\n  // why\n  roughness : .5 /* half */, metallic: 0x1\n}\n", "{roughness: 0.25}",
       "{\n  // why\n  roughness : 0.25 /* half */, metallic: 0x1\n}\n"},
      {"{ diffuse: [\n 1., // r\n .5,\n 0 ] }", "{diffuse: [1, 0.2, 0]}", "{ diffuse: [\n 1., // r\n 0.2,\n 0 ] }"},
      {"{\r\n\t\"metallic\": 1 // last\r\n}\r\n", "{opacity: 0.5}",
       "{\r\n\t\"metallic\": 1, // last\r\n\t\"opacity\": 0.5\r\n}\r\n"},
      {"\xef\xbb\xbf{\n  metallic: 1,\n}", "{alpha: 'blend'}",
       "\xef\xbb\xbf{\n  metallic: 1,\n  alpha: \"blend\",\n}"},
      {"{ base_color_map: 'a.png' }", "{diffuse_map: 'b.png'}", "{ base_color_map: \"b.png\" }"},
      {"{\n  normal_map: 'n.png',\n  metallic: 1,\n}", "{normal_map: null}", "{\n  metallic: 1,\n}"},
      {"{ uniforms: { a: 1, /* b */ b: 2 } }", "{uniforms: {b: 3, c: 4}}",
       "{ uniforms: { a: 1, /* b */ b: 3, c: 4 } }"},
  };
  g_auto(Arena) arena = {0};
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GString) text = g_string_new(cases[i][0]);
    Value changes = value_from_option(&arena, cases[i][1]);
    Error error;
    assert_true(material_text_change(text, &changes, &error));
    assert_string_equal(text->str, cases[i][2]);
  }
}

static void change_one(GString *text, Value change, Arena *arena) {
  Error error;
  Value root;
  assert_true(material_text_change(text, &(Value){.kind = VALUE_TABLE, .count = 1, .items = &change}, &error));
  assert_true(json5_parse(text->str, text->len, arena, &root, &error));
  assert_true(value_equal(value_get(&root, change.key), &change));
}

static void an_edit_and_its_undoing_give_back_every_preset(void **state) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(3);
  g_auto(GStrv) names = preset_names(false);
  g_auto(Arena) arena = {0};
  assert_true(g_strv_length(names) > 25);
  for (char **name = names; *name; name++) {
    g_autofree char *path = preset_path(*name);
    Error error;
    g_autoptr(GString) text = file_read(path, 1 << 20, &error);
    g_autofree char *original = g_strdup(text->str);
    Value root;
    assert_true(json5_parse(original, strlen(original), &arena, &root, &error));
    for (size_t i = 0; i < root.count; i++)
      change_one(text, value_keyed(root.items[i].key, value_vec3(&arena, v3_all(g_rand_double(dice)))), &arena);
    for (size_t i = 0; i < root.count; i++) change_one(text, root.items[i], &arena);
    assert_string_equal(text->str, original);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(changes_only_the_edited_values),
                                     cmocka_unit_test(an_edit_and_its_undoing_give_back_every_preset)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
