#include "image/npy.h"

#include <stdlib.h>
#include <string.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { PREFIX_BYTES = 10, HEADER_BYTES = 118 };  // together a multiple of 64, as the format asks

bool npy_encode(const Image *image, GString *out, Error *error) {
  g_autofree char *depth = image->channels > 1 ? g_strdup_printf(", %d", image->channels) : g_strdup("");
  g_autofree char *header = g_strdup_printf("{'descr': '<f4', 'fortran_order': False, 'shape': (%d, %d%s), }",
                                            image->height, image->width, depth);
  g_string_append(out, NPY_MAGIC);
  static const char version_and_length[] = {1, 0, HEADER_BYTES, 0};
  g_string_append_len(out, version_and_length, sizeof version_and_length);
  g_string_append_printf(out, "%-*s\n", HEADER_BYTES - 1, header);
  g_string_append_len(out, image->pixels, (gssize)image_bytes(image));
  return true;
}

static bool parse_shape(const char *header, long shape[3]) {
  static const char pattern[] =
      "'descr': '<f4', 'fortran_order': False, 'shape': \\((\\d{1,9}), (\\d{1,9})(?:, ([134]))?\\)";
  g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  if (!g_regex_match(regex, header, 0, &match)) return false;
  g_auto(GStrv) groups = g_match_info_fetch_all(match);
  for (int i = 0; i < 3 && groups[i + 1]; i++) shape[i] = strtol(groups[i + 1], NULL, 10);
  return true;
}

Image *npy_decode(const uint8_t *bytes, size_t size, Error *error) {
  size_t start = size >= PREFIX_BYTES ? PREFIX_BYTES + bytes[8] + ((size_t)bytes[9] << 8) : SIZE_MAX;
  g_autofree char *header =
      start <= size ? g_strndup((const char *)bytes + PREFIX_BYTES, start - PREFIX_BYTES) : NULL;
  long shape[3] = {0, 0, 1};
  if (!header || !parse_shape(header, shape)) {
    fail(error, "expected a C-ordered float32 array shaped (H, W), (H, W, 3) or (H, W, 4)");
    return NULL;
  }
  if (!image_check_size(shape[1], shape[0], error)) return NULL;
  if (size - start < (size_t)(shape[0] * shape[1] * shape[2]) * sizeof(float)) {
    fail(error, "it is cut short");
    return NULL;
  }
  Image *image = image_new((int)shape[1], (int)shape[0], (int)shape[2], PIXELS_F32, error);
  if (image) memcpy(image->pixels, bytes + start, image_bytes(image));
  return image;
}
