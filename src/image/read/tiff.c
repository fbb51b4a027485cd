// The first picture of a TIFF file. Grey and RGB keep their depth, and the rest are turned into 8-bit RGBA.
#include <tiffio.h>

#include "base/limits.h"
#include "image/profile.h"
#include "image/read/decoding.h"

typedef struct Tiff {
  Decoding *decoding;
  TIFF *file;
  uint64_t at;
  char cause[200];
  uint32_t width, height;
  uint16_t bits, samples, sample_format, photometric, planar, orientation;
  bool has_alpha, is_premultiplied;
} Tiff;

static tmsize_t take_bytes(thandle_t user, void *into, tmsize_t wanted) {
  Tiff *tiff = user;
  if (tiff->at >= tiff->decoding->size) return 0;
  size_t count = MIN((size_t)wanted, tiff->decoding->size - tiff->at);
  memcpy(into, tiff->decoding->bytes + tiff->at, count);
  tiff->at += count;
  return (tmsize_t)count;
}

static tmsize_t refuse_bytes(thandle_t user, void *bytes, tmsize_t size) { return -1; }

static toff_t size_of(thandle_t user) { return ((Tiff *)user)->decoding->size; }

static toff_t seek(thandle_t user, toff_t offset, int whence) {
  Tiff *tiff = user;
  return tiff->at = offset + (whence == SEEK_CUR ? tiff->at : whence == SEEK_END ? size_of(user) : 0);
}

static int close_nothing(thandle_t user) { return 0; }

// Warnings come here too, without a place to be kept.
static int G_GNUC_PRINTF(4, 0)
    keep_cause(TIFF *file, void *user, const char *module, const char *format, va_list arguments) {
  Tiff *tiff = user;
  if (tiff) g_vsnprintf(tiff->cause, sizeof tiff->cause, format, arguments);
  return true;
}

static void read_tags(Tiff *tiff) {
  uint16_t extra_count = 0, *extras = NULL;
  uint32_t profile_size = 0;
  void *profile = NULL;
  TIFFGetField(tiff->file, TIFFTAG_IMAGEWIDTH, &tiff->width);
  TIFFGetField(tiff->file, TIFFTAG_IMAGELENGTH, &tiff->height);
  TIFFGetField(tiff->file, TIFFTAG_PHOTOMETRIC, &tiff->photometric);
  TIFFGetFieldDefaulted(tiff->file, TIFFTAG_BITSPERSAMPLE, &tiff->bits);
  TIFFGetFieldDefaulted(tiff->file, TIFFTAG_SAMPLESPERPIXEL, &tiff->samples);
  TIFFGetFieldDefaulted(tiff->file, TIFFTAG_SAMPLEFORMAT, &tiff->sample_format);
  TIFFGetFieldDefaulted(tiff->file, TIFFTAG_PLANARCONFIG, &tiff->planar);
  TIFFGetFieldDefaulted(tiff->file, TIFFTAG_ORIENTATION, &tiff->orientation);
  TIFFGetFieldDefaulted(tiff->file, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
  tiff->has_alpha = extra_count && extras[0] != EXTRASAMPLE_UNSPECIFIED;
  tiff->is_premultiplied = extra_count && extras[0] == EXTRASAMPLE_ASSOCALPHA;
  tiff->decoding->orientation = tiff->orientation;
  if (TIFFGetField(tiff->file, TIFFTAG_ICCPROFILE, &profile_size, &profile))
    tiff->decoding->profile = g_bytes_new(profile, profile_size);
}

// A strip or a tile, which holds all of its pixels' samples or only those of one plane.
typedef struct Block {
  uint32_t left, top, width, height;
  uint16_t plane, samples;
  uint8_t *bytes;
} Block;

static void copy_sample(const Tiff *tiff, const uint8_t *from, uint8_t *to) {
  if (tiff->sample_format != SAMPLEFORMAT_IEEEFP || tiff->bits == 32) {
    memcpy(to, from, tiff->bits / 8);
  } else {
    *(float *)to = tiff->bits == 16 ? float_from_half(*(const uint16_t *)from) : (float)*(const double *)from;
  }
}

static void copy_block(const Tiff *tiff, const Block *block) {
  const Image *image = tiff->decoding->image;
  size_t size = tiff->bits / 8;
  for (size_t y = 0; y < block->height && block->top + y < tiff->height; y++) {
    for (size_t x = 0; x < block->width && block->left + x < tiff->width; x++) {
      const uint8_t *from = block->bytes + (y * block->width + x) * block->samples * size;
      uint8_t *to = image_at(image, (int)(block->left + x), (int)(block->top + y));
      for (int s = 0; s < block->samples && block->plane + s < image->channels; s++)
        copy_sample(tiff, from + s * size, to + ((block->plane + s) << image->format));
    }
  }
}

static bool read_block(const Tiff *tiff, const Block *block, tmsize_t size) {
  TIFF *file = tiff->file;
  tmsize_t got =
      TIFFIsTiled(file)
          ? TIFFReadEncodedTile(file, TIFFComputeTile(file, block->left, block->top, 0, block->plane), block->bytes,
                                size)
          : TIFFReadEncodedStrip(file, TIFFComputeStrip(file, block->top, block->plane), block->bytes, size);
  if (got > 0) copy_block(tiff, block);
  return got > 0;
}

static bool read_blocks(Tiff *tiff) {
  bool is_planar = tiff->planar == PLANARCONFIG_SEPARATE;
  Block block = {.width = tiff->width, .samples = is_planar ? 1 : tiff->samples};
  if (TIFFIsTiled(tiff->file)) {
    TIFFGetField(tiff->file, TIFFTAG_TILEWIDTH, &block.width);
    TIFFGetField(tiff->file, TIFFTAG_TILELENGTH, &block.height);
  } else {
    TIFFGetFieldDefaulted(tiff->file, TIFFTAG_ROWSPERSTRIP, &block.height);
    block.height = MIN(block.height, tiff->height);
  }
  if (!image_check_size(block.width, block.height, tiff->decoding->error)) return false;
  size_t size = (size_t)block.width * block.height * block.samples * tiff->bits / 8;
  g_autofree uint8_t *bytes = block.bytes = size <= LIMIT_IMAGE_BYTES ? g_try_malloc0(size) : NULL;
  if (!bytes) return fail(tiff->decoding->error, "not enough memory for its strips");
  for (block.plane = 0; block.plane < (is_planar ? tiff->decoding->image->channels : 1); block.plane++)
    for (block.top = 0; block.top < tiff->height; block.top += block.height)
      for (block.left = 0; block.left < tiff->width; block.left += block.width)
        if (!read_block(tiff, &block, (tmsize_t)size)) return decoding_fail_damaged(tiff->decoding, tiff->cause);
  return true;
}

static bool read_as_rgba(Tiff *tiff) {
  Decoding *decoding = tiff->decoding;
  char reason[1024];
  if (!TIFFRGBAImageOK(tiff->file, reason))
    return fail(decoding->error, "this kind of TIFF is not supported: %s", reason);
  if (!decoding_allocate(decoding, tiff->width, tiff->height, 4, PIXELS_U8)) return false;
  // Asking for the file's own orientation leaves the rows as they are stored.
  if (!TIFFReadRGBAImageOriented(tiff->file, tiff->width, tiff->height, decoding->image->pixels, tiff->orientation,
                                 true))
    return decoding_fail_damaged(decoding, tiff->cause);
  tiff->is_premultiplied = tiff->has_alpha;
  if (!tiff->has_alpha) image_drop_alpha(decoding->image);
  return true;
}

static void divide_by_alpha(Image *image) {
  for (int y = 0; y < image->height; y++) {
    for (int x = 0; x < image->width; x++) {
      float rgba[4];
      image_get(image, x, y, rgba);
      for (int c = 0; c < 3 && rgba[3] > 0; c++) rgba[c] /= rgba[3];
      image_set(image, x, y, rgba);
    }
  }
}

// libtiff would leave out the profile, without which inks look garish.
static bool read_inks(Tiff *tiff) {
  Decoding *decoding = tiff->decoding;
  PixelFormat format = tiff->bits == 16 ? PIXELS_U16 : PIXELS_U8;
  if (!decoding_allocate(decoding, tiff->width, tiff->height, 4, format) || !read_blocks(tiff)) return false;
  uint8_t *codes = decoding->image->pixels;
  const uint16_t *wide_codes = decoding->image->pixels;
  decoding->image->format = PIXELS_U8;
  for (size_t i = 0; i < image_bytes(decoding->image); i++)
    codes[i] = UINT8_MAX - (format == PIXELS_U16 ? wide_codes[i] >> 8 : codes[i]);
  g_autoptr(GBytes) profile = g_steal_pointer(&decoding->profile);
  profile_inks_to_rgb(profile, decoding->image);
  return true;
}

static bool read_pixels(Tiff *tiff) {
  uint32_t role = 0;
  if (TIFFGetField(tiff->file, TIFFTAG_SUBFILETYPE, &role) && role & FILETYPE_REDUCEDIMAGE)
    return fail(tiff->decoding->error,
                "it starts with a thumbnail, as a camera's raw file does; export it as a plain image");
  bool has_floats = tiff->sample_format == SAMPLEFORMAT_IEEEFP;
  bool has_codes = !has_floats && tiff->sample_format != SAMPLEFORMAT_INT && (tiff->bits == 8 || tiff->bits == 16);
  if (tiff->photometric == PHOTOMETRIC_SEPARATED && tiff->samples == 4 && has_codes) return read_inks(tiff);
  int channels = (tiff->photometric == PHOTOMETRIC_RGB ? 3 : 1) + tiff->has_alpha;
  bool is_plain = (tiff->photometric == PHOTOMETRIC_RGB || tiff->photometric == PHOTOMETRIC_MINISBLACK) &&
                  tiff->samples >= channels &&
                  (has_codes || (has_floats && (tiff->bits == 16 || tiff->bits == 32 || tiff->bits == 64)));
  PixelFormat format = has_floats ? PIXELS_F32 : tiff->bits == 16 ? PIXELS_U16 : PIXELS_U8;
  if (is_plain
          ? !decoding_allocate(tiff->decoding, tiff->width, tiff->height, channels, format) || !read_blocks(tiff)
          : !read_as_rgba(tiff))
    return false;
  Image *image = tiff->decoding->image;
  if (image->format == PIXELS_F32) image->is_straight = tiff->has_alpha && !tiff->is_premultiplied;
  if (image->format != PIXELS_F32 && tiff->is_premultiplied) divide_by_alpha(image);
  return true;
}

bool read_tiff(Decoding *decoding) {
  Tiff tiff = {.decoding = decoding, .cause = "it has no picture", .photometric = PHOTOMETRIC_MINISBLACK};
  TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, LIMIT_ASSET_BYTES);
  TIFFOpenOptionsSetErrorHandlerExtR(options, keep_cause, &tiff);
  TIFFOpenOptionsSetWarningHandlerExtR(options, keep_cause, NULL);
  tiff.file = TIFFClientOpenExt("TIFF", "rm", &tiff, take_bytes, refuse_bytes, seek, close_nothing, size_of, NULL,
                                NULL, options);
  TIFFOpenOptionsFree(options);
  if (!tiff.file) return decoding_fail_damaged(decoding, tiff.cause);
  read_tags(&tiff);
  bool read = read_pixels(&tiff);
  TIFFClose(tiff.file);
  return read;
}
