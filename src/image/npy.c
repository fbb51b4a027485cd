#include "image/npy.h"

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

enum { HEADER_BYTES = 118 };  // with the ten before it, a multiple of 64, as the format asks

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
