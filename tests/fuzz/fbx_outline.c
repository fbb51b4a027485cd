// What we read of an FBX file ourselves, before Assimp sees it.
#include "fuzz.h"
#include "import/fbx/outline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) file = g_string_new_len((const char *)data, (gssize)size);
  g_auto(FbxOutline) outline;
  Error error;
  if (!fbx_outline_read(&outline, file, &error)) return 0;
  const FbxRecord *material = fbx_object(&outline, "Material", "paint");
  g_autoptr(GPtrArray) textures = fbx_inputs(&outline, material, "Texture", "DiffuseColor");
  for (guint i = 0; i < textures->len; i++) fbx_property(textures->pdata[i], "Scaling", 1, 1);
  return 0;
}
