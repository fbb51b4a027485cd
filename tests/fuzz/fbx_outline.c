// What we read of an FBX file ourselves, before Assimp sees it.
#include "fuzz.h"
#include "import/fbx/outline.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autoptr(GString) file = g_string_new_len((const char *)data, (gssize)size);
  g_auto(FbxOutline) outline;
  Error error;
  if (!fbx_outline_read(&outline, file, &error)) return 0;
  const FbxRecord *material = fbx_object(&outline, "#2");
  g_autoptr(GPtrArray) textures = fbx_inputs(&outline, material, "Texture", "DiffuseColor");
  for (guint i = 0; i < textures->len; i++) fbx_property(textures->pdata[i], "Scaling", 1, 1);
  double matrix[16];
  for (guint i = 0; i < outline.numbered->len; i++)
    fbx_matrix(&outline, outline.numbered->pdata[i], "Transform", matrix);
  return 0;
}
