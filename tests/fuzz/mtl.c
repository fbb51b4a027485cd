#include "fuzz.h"
#include "import/wavefront.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = g_strndup(size ? (const char *)data : "", size);
  g_autoptr(Model) model = model_new("no such folder/fuzzed");
  wavefront_parse_library(model, model->path, text);
  return 0;
}
