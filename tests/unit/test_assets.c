// What is shared, kept and dropped among images and meshes, and transforms taken apart.
#include "base/value_text.h"
#include "check.h"
#include "image/asset.h"
#include "image/png.h"
#include "import/importer.h"
#include "scene/mesh_lists.h"
#include "scene/update.h"

static bool is_cached(const char *key) {
  void *found = cache_find(key);
  resource_unref(found);
  return found;
}

static void add_and_leave(const char *key, size_t bytes) {
  void *resource = cache_add(key, resource_new(sizeof(Resource), NULL));
  if (bytes) cache_keep(resource, bytes);
  resource_unref(resource);
}

static void the_cache_keeps_the_recently_used_within_its_budget(void **state) {
  add_and_leave("passing", 0);
  add_and_leave("first", CACHE_KEPT_BYTES / 2);
  add_and_leave("second", CACHE_KEPT_BYTES / 2);
  assert_true(!is_cached("passing") && is_cached("second") && is_cached("first"));
  add_and_leave("third", CACHE_KEPT_BYTES / 2);
  assert_true(!is_cached("second") && is_cached("first"));
  add_and_leave("first", CACHE_KEPT_BYTES / 2);  // as when its file has changed: the old one takes no room
  assert_true(is_cached("third"));
  cache_release_unused();
  assert_true(!is_cached("first") && !is_cached("third"));
}

static void images_past_the_first_few_keep_only_their_file(void **state) {
  enum { SIDE = 4096, COUNT = 5 };  // 64 MiB each
  Error error;
  g_autoptr(Image) original = image_new(SIDE, SIDE, 4, PIXELS_U8, &error);
  *(uint8_t *)image_at(original, 7, 9) = 42;
  GString *encoded = g_string_new("");
  assert_true(png_encode(original, encoded, &error));
  g_autoptr(GBytes) file = g_string_free_to_bytes(encoded);
  g_autoptr(GPtrArray) held = g_ptr_array_new_with_free_func(resource_unref);
  for (int i = 0; i < COUNT; i++) g_ptr_array_add(held, asset_decode(file, &(AssetRequest){.name = "a"}, &error));
  const Image *first = held->pdata[0], *last = held->pdata[COUNT - 1];
  assert_true(first->pixels && !last->pixels);
  g_autoptr(Image) again = image_resolve(last, IMAGE_AS_COLOR, &error);
  assert_int_equal(*(uint8_t *)image_at(again, 7, 9), 42);
}

static Image *texture_of(float value) {
  Error error;
  Image *image = image_new(2, 2, 1, PIXELS_F32, &error);
  *(float *)image_at(image, 1, 1) = value;
  return image_intern(image);
}

static void equal_textures_are_one(void **state) {
  g_autoptr(Image) first = texture_of(1);
  g_autoptr(Image) same = texture_of(1);
  g_autoptr(Image) other = texture_of(2);
  assert_true(first == same && first != other);
}

static Object *add_mesh(Scene *scene, const char *text) {
  g_auto(Arena) arena = {0};
  Value fields = value_from_option(&arena, text);
  Error error;
  return (Object *)scene_add(scene, &object_types[OBJECT_MESH], &fields, &(Origin){0}, &error);
}

static void an_edited_mesh_is_built_late_and_shared_by_content(void **state) {
  Error error;
  g_autoptr(Scene) scene = scene_new(NULL, NULL, &file_importer, NULL, &error);
  g_autoptr(Scene) rerun = scene_new(NULL, NULL, &file_importer, NULL, &error);
  Object *edited = add_mesh(scene, "{positions: [[0,0,0], [1,0,0], [0,1,0]]}");
  const Object *taller = add_mesh(rerun, "{positions: [[0,0,0], [1,0,0], [0,5,0]]}");
  const Mesh *before = edited->mesh;
  g_auto(Arena) arena = {0};
  Value tip = value_vec3(&arena, v3(0, 5, 0));
  assert_true(mesh_list_set_item(&edited->node.thing, &object_types[0].fields[OBJECT_POSITIONS], 2, &tip, &error));
  assert_true(edited->mesh == before && before != taller->mesh);
  scene_update_meshes(scene);
  assert_ptr_equal(edited->mesh, taller->mesh);
}

// Small whole numbers give mirrors, shears and transforms that flatten space, all often.
static void any_transform_survives_being_taken_apart(void **state) {
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  for (int trial = 0; trial < 5000; trial++) {
    Affine transform = {.origin = v3(1, 2, 3)};
    for (int i = 0; i < 9; i++) transform.axis[i / 3].at[i % 3] = g_rand_int_range(random, -1, 3);
    Placement placement = placement_from_affine(&transform);
    Affine again = placement_to_affine(&placement);
    for (int i = 0; i < 3; i++) assert_near(v3_distance(again.axis[i], transform.axis[i]), 0, 1e-8);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(the_cache_keeps_the_recently_used_within_its_budget),
                                     cmocka_unit_test(images_past_the_first_few_keep_only_their_file),
                                     cmocka_unit_test(equal_textures_are_one),
                                     cmocka_unit_test(an_edited_mesh_is_built_late_and_shared_by_content),
                                     cmocka_unit_test(any_transform_survives_being_taken_apart)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
