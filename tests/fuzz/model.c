// The copies of OBJ and PLY files that Assimp is given.
#include "fuzz.h"
#include "import/tidy.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GBytes) file = g_bytes_new(data, size);
  g_autoptr(GPtrArray) libraries = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(Model) model = model_new("fuzzed");
  Vec3 origin;
  Error error;
  g_bytes_unref(tidy_obj(file, libraries, &origin, &error));
  g_bytes_unref(tidy_ply(file, model, &origin, &error));
  return 0;
}
