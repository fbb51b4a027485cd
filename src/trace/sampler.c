#include "trace/sampler.h"

#include <glib.h>

typedef uint32_t Words __attribute__((vector_size(16)));

// Scrambling works on words whose bits are reversed, so this table takes and gives such words: for each of an
// index's three top bytes, its part of the first four Sobol dimensions.
static Words sobol[3][256];

#define REVERSE_BITS(x)                                      \
  do {                                                       \
    (x) = (x) << 16 | (x) >> 16;                             \
    (x) = ((x)&0x00ff00ffU) << 8 | ((x) >> 8 & 0x00ff00ffU); \
    (x) = ((x)&0x0f0f0f0fU) << 4 | ((x) >> 4 & 0x0f0f0f0fU); \
    (x) = ((x)&0x33333333U) << 2 | ((x) >> 2 & 0x33333333U); \
    (x) = ((x)&0x55555555U) << 1 | ((x) >> 1 & 0x55555555U); \
  } while (0)

// Each bit changes by those below it alone (Laine and Karras 2011, with Vegdahl's constants).
#define SCRAMBLE(x, seed)    \
  do {                       \
    (x) ^= (x)*0x3d20adeaU;  \
    (x) += (seed);           \
    (x) *= (seed) >> 16 | 1; \
    (x) ^= (x)*0x05526c56U;  \
    (x) ^= (x)*0x53a22864U;  \
  } while (0)

// The polynomials and first direction numbers are Joe and Kuo's (2008).
static void *fill_table(void *unused) {
  Words ways[24] = {{1U << 31, 1U << 31, 1U << 31, 1U << 31}, {1U << 30, 3U << 30, 3U << 30, 3U << 30}};
  for (int i = 2; i < 24; i++) {
    ways[i][0] = 1U << (31 - i);
    ways[i][1] = ways[i - 1][1] ^ ways[i - 1][1] >> 1;
    ways[i][2] = ways[i - 1][2] ^ ways[i - 2][2] ^ ways[i - 2][2] >> 2;
    ways[i][3] = i == 2 ? 1U << 29 : ways[i - 2][3] ^ ways[i - 3][3] ^ ways[i - 3][3] >> 3;
  }
  for (int i = 0; i < 24; i++) {
    REVERSE_BITS(ways[i]);
    for (int byte = 0; byte < 256; byte++)
      if (byte & 0x80 >> i % 8) sobol[i / 8][byte] ^= ways[i];
  }
  return NULL;
}

void sampler_prepare(void) {
  static GOnce once = G_ONCE_INIT;
  g_once(&once, fill_table, NULL);
}

vec4 sampler_point(uint32_t seed, uint32_t index) {
  REVERSE_BITS(index);
  SCRAMBLE(index, seed);
  Words point = sobol[0][index >> 24] ^ sobol[1][index >> 16 & 255] ^ sobol[2][index >> 8 & 255];
  Words seeds = (Words){0x9e3779b1U, 0x85ebca6bU, 0xc2b2ae35U, 0x27d4eb2fU} * seed;
  seeds ^= seeds >> 15;
  SCRAMBLE(point, seeds);
  REVERSE_BITS(point);
  return __builtin_convertvector((LaneMask)(point >> 8), Lanes) * 0x1p-24F;
}
