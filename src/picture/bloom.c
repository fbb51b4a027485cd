#include "picture/bloom.h"

#include <math.h>

#include "base/parallel.h"

// The glow is the mean of blurs whose widths double, which falls off about as the inverse square of the distance.
// Each is a level of a pyramid: of this many texels along the picture's longer side, or more.
enum { COARSEST_SIDE = 8, LEVELS = 7, ROWS_PER_RANGE = 32 };

// Light is moved by the weights 1, 3, 3, 1 along each axis, down to half the size and up again.
typedef struct Resampling {
  const Image *from;
  Image *to;
  float keeps, adds;  // the shares of what `to` held, and of what arrives
} Resampling;

static float finite_or_zero(float value) { return isfinite(value) ? value : 0; }

// What would spill over an edge is mirrored back in.
static void shrink_rows(void *user, int first, int end) {
  const Resampling *job = user;
  static const float weights[] = {0.125F, 0.375F, 0.375F, 0.125F};
  int channels = job->to->channels;
  for (int y = first; y < end; y++) {
    for (int x = 0; x < job->to->width; x++) {
      float *sum = image_at(job->to, x, y);
      for (int tap = 0; tap < 16; tap++) {
        const float *texel = image_at(job->from, CLAMP(2 * x - 1 + tap % 4, 0, job->from->width - 1),
                                      CLAMP(2 * y - 1 + tap / 4, 0, job->from->height - 1));
        for (int c = 0; c < channels; c++) sum[c] += weights[tap % 4] * weights[tap / 4] * finite_or_zero(texel[c]);
      }
    }
  }
}

static void grow_rows(void *user, int first, int end) {
  const Resampling *job = user;
  int channels = job->to->channels, last_column = job->from->width - 1;
  for (int y = first; y < end; y++) {
    const float *near = image_at(job->from, 0, y / 2),
                *far = image_at(job->from, 0, CLAMP(y / 2 + (y % 2 ? 1 : -1), 0, job->from->height - 1));
    float *out = image_at(job->to, 0, y);
    for (int x = 0; x < job->to->width; x++, out += channels) {
      int own = x / 2 * channels, beside = CLAMP(x / 2 + (x % 2 ? 1 : -1), 0, last_column) * channels;
      for (int c = 0; c < channels; c++)
        out[c] = job->keeps * out[c] +
                 job->adds * (9 * near[own + c] + 3 * (near[beside + c] + far[own + c]) + far[beside + c]) / 16;
    }
  }
}

static int count_levels(const Image *image) {
  int levels = 1;
  while (MAX(image->width, image->height) >> (levels + 1) >= COARSEST_SIDE) levels++;
  return levels;
}

// Mixes `share` of the glow into `image`. `blurs` counts the levels below it.
static bool add_glow(Image *image, int blurs, float share, Error *error) {
  g_autoptr(Image) half =
      image_new((image->width + 1) / 2, (image->height + 1) / 2, image->channels, PIXELS_F32, error);
  if (!half) return false;
  parallel_ranges(half->height, ROWS_PER_RANGE, shrink_rows, &(Resampling){.from = image, .to = half});
  // A large picture's finest levels only pass the light on, so that its glow looks like a small one's.
  if (blurs > 1 && !add_glow(half, blurs - 1, blurs > LEVELS ? 1 : (float)(blurs - 1) / (float)blurs, error))
    return false;
  parallel_ranges(image->height, ROWS_PER_RANGE, grow_rows,
                  &(Resampling){.from = half, .to = image, .keeps = 1 - share, .adds = share});
  return true;
}

Image *bloom_spread(const Image *linear, double share, Error *error) {
  g_autoptr(Image) image = image_new(linear->width, linear->height, linear->channels, PIXELS_F32, error);
  if (!image) return NULL;
  memcpy(image->pixels, linear->pixels, image_bytes(linear));
  return add_glow(image, count_levels(image), (float)share, error) ? g_steal_pointer(&image) : NULL;
}
