#include "fuzz.h"
#include "image/asset.h"
#include "image/read/decoding.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  Error error;
  Decoding decoding = {.bytes = data, .size = size, .bytes_left = 1 << 20, .error = &error};
  g_autoptr(Image) image = decoding_run(&decoding);
  if (image) resource_unref(image_resolve(image, IMAGE_AS_COLOR, &error));
  return 0;
}
