#include "image/codec.h"

#include <stb_image.h>
#include <stb_image_write.h>
#include <string.h>

#include "base/file.h"
#include "base/limits.h"
#include "base/path.h"
#include "image/exr.h"
#include "image/npy.h"
#include "image/png.h"

enum { JPEG_QUALITY = 95 };

static void append_bytes(void *out, void *bytes, int size) { g_string_append_len(out, bytes, size); }

static bool jpeg_encode(const Image *image, GString *out, Error *error) {
  return stbi_write_jpg_to_func(append_bytes, out, image->width, image->height, image->channels, image->pixels,
                                JPEG_QUALITY) ||
         fail(error, "JPEG encoding failed");
}

static bool hdr_encode(const Image *image, GString *out, Error *error) {
  const float *values = image->pixels;
  for (size_t i = 0; i < image_bytes(image) / sizeof *values; i++)
    if (values[i] < 0) return fail(error, ".hdr cannot hold this picture's negative values; use .exr or .npy");
  if (image_bytes(image) / sizeof *values > G_MAXINT) return fail(error, "too large for .hdr; use .exr or .npy");
  return stbi_write_hdr_to_func(append_bytes, out, image->width, image->height, image->channels, values) ||
         fail(error, "HDR encoding failed");
}

static bool exr_encode(const Image *image, GString *out, Error *error) {
  ExrPixels pixels = {image->width, image->height, image->channels, image->pixels};
  char cause[256];
  return exr_write(&pixels, append_bytes, out, cause, sizeof cause) || fail(error, "%s", cause);
}

typedef struct Encoder {
  const char *extension;
  ImageFileKind kind;
  bool (*encode)(const Image *image, GString *out, Error *error);
} Encoder;

static const Encoder encoders[] = {
    {".png", IMAGE_FILE_CODES, png_encode},   {".jpg", IMAGE_FILE_CODES, jpeg_encode},
    {".jpeg", IMAGE_FILE_CODES, jpeg_encode}, {".exr", IMAGE_FILE_LINEAR, exr_encode},
    {".hdr", IMAGE_FILE_LINEAR, hdr_encode},  {".npy", IMAGE_FILE_LINEAR, npy_encode},
};

static const Encoder *encoder_for(const char *path, Error *error) {
  for (size_t i = 0; i < G_N_ELEMENTS(encoders); i++)
    if (path_has_extension(path, encoders[i].extension)) return &encoders[i];
  fail(error, "cannot tell the format of '%s', expected .png, .jpg, .exr, .hdr or .npy", path);
  return NULL;
}

ImageFileKind image_file_kind(const char *path, Error *error) {
  const Encoder *encoder = encoder_for(path, error);
  return encoder ? encoder->kind : IMAGE_FILE_UNKNOWN;
}

bool image_save(const Image *image, const char *path, Error *error) {
  const Encoder *encoder = encoder_for(path, error);
  if (!encoder) return false;
  g_autoptr(Image) stored =
      encoder->kind == IMAGE_FILE_CODES ? image_to_codes(image, error) : image_to_linear(image, error);
  g_autoptr(GString) bytes = g_string_new("");
  if (!stored || !encoder->encode(stored, bytes, error)) return error_prepend(error, "cannot write '%s': ", path);
  return file_write(path, bytes->str, bytes->len, error);
}

// stb reads zeros past the end of a file and reports success, so its reads go through this, which notices.
typedef struct Stream {
  const char *bytes;
  size_t size, at;
  bool is_hdr, overran;
  const char *own_buffer;  // stb fills it without needing all of it; any other read wants every byte
} Stream;

static int stream_read(void *user, char *into, int wanted) {
  Stream *stream = user;
  if (!stream->own_buffer) stream->own_buffer = into;
  size_t count = MIN((size_t)wanted, stream->size - stream->at);
  memcpy(into, stream->bytes + stream->at, count);
  stream->at += count;
  if (count == (size_t)wanted || (count && into == stream->own_buffer)) return (int)count;
  stream->overran = true;
  if (!stream->is_hdr) return (int)count;
  memset(into + count, 1, (size_t)wanted - count);  // on zeros, its run-length loop would never end
  return wanted;
}

static void stream_skip(void *user, int count) {
  Stream *stream = user;
  stream->at = (size_t)CLAMP((long)stream->at + count, 0, (long)stream->size);
}

static int stream_ended(void *user) { return ((Stream *)user)->at == ((Stream *)user)->size; }

static void *stb_load(Stream *stream, Image *image) {
  static const stbi_io_callbacks io = {stream_read, stream_skip, stream_ended};
  int *width = &image->width, *height = &image->height, *channels = &image->channels;
  if (image->format == PIXELS_F32) return stbi_loadf_from_callbacks(&io, stream, width, height, channels, 0);
  if (image->format == PIXELS_U16) return stbi_load_16_from_callbacks(&io, stream, width, height, channels, 0);
  return stbi_load_from_callbacks(&io, stream, width, height, channels, 0);
}

static Image *stb_decode(const stbi_uc *bytes, int size, Error *error) {
  int width = 0, height = 0, channels = 0;
  if (!png_read_size(bytes, (size_t)size, &width, &height) &&
      !stbi_info_from_memory(bytes, size, &width, &height, &channels)) {
    fail(error, "it is %s, expected PNG, JPEG, TGA, BMP, HDR or EXR", size ? "not an image" : "empty");
    return NULL;
  }
  if (!image_check_size(width, labs(height), error)) return NULL;  // a top-down BMP has a negative height
  Stream stream = {(const char *)bytes, (size_t)size, .is_hdr = stbi_is_hdr_from_memory(bytes, size)};
  PixelFormat format = stream.is_hdr                             ? PIXELS_F32
                       : stbi_is_16_bit_from_memory(bytes, size) ? PIXELS_U16
                                                                 : PIXELS_U8;
  g_autoptr(Image) image = image_new(1, 1, 1, format, error);
  if (!image) return NULL;
  g_free(image->pixels);
  image->pixels = stb_load(&stream, image);
  // While guessing the format, stb looks through the first 128 bytes whether they exist or not.
  bool cut_short = stream.overran && size > 128;
  if (image->pixels && !cut_short) return g_steal_pointer(&image);
  fail(error, "it is cut short or damaged (%s)", cut_short ? "the data ends early" : stbi_failure_reason());
  return NULL;
}

typedef struct ExrTarget {
  Image *image;
  Error *error;
  bool refused;
} ExrTarget;

static float *allocate_exr(void *user, long width, long height, int channels) {
  ExrTarget *target = user;
  if (image_check_size(width, height, target->error))
    target->image = image_new((int)width, (int)height, channels, PIXELS_F32, target->error);
  target->refused = !target->image;
  return target->image ? target->image->pixels : NULL;
}

static Image *exr_decode(const void *bytes, size_t size, Error *error) {
  ExrTarget target = {.error = error};
  char cause[512];
  if (exr_read(bytes, size, LIMIT_IMAGE_SIDE, allocate_exr, &target, cause, sizeof cause)) return target.image;
  if (!target.refused) fail(error, "%s", cause);
  resource_unref(target.image);
  return NULL;
}

static bool starts_with(const void *bytes, size_t size, const char *magic) {
  return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

Image *image_decode(const void *bytes, size_t size, const char *name, Error *error) {
  Image *image = starts_with(bytes, size, "\x76\x2f\x31\x01") ? exr_decode(bytes, size, error)
                 : starts_with(bytes, size, NPY_MAGIC)        ? npy_decode(bytes, size, error)
                                                              : stb_decode(bytes, (int)size, error);
  if (!image) error_prepend(error, "cannot read '%s': ", name);
  return image;
}

Image *image_load(const char *path, Error *error) {
  g_autoptr(GString) bytes = file_read(path, LIMIT_ASSET_BYTES, error);
  return bytes ? image_decode(bytes->str, bytes->len, path, error) : NULL;
}
