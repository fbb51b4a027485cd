#include "picture/encoding.h"

#include <string.h>

#include "image/color.h"

// A float's exponent and the first bits of its fraction are the index, so the steps are finest where the curves are
// steepest. No entry is more than 0.03 of a code from the exact value.
enum { FRACTION_BITS = 11, OCTAVES = 24, ENTRIES = (OCTAVES << FRACTION_BITS) + 1, SUBCODES = 256 };
enum { DROPPED_BITS = 23 - FRACTION_BITS, FIRST_INDEX = (127 - OCTAVES) << FRACTION_BITS };

struct CodeTable {
  double encoding;
  int times;
  uint16_t subcodes[ENTRIES];
  uint8_t codes[ENTRIES];  // rounded, for pictures without dither
};

static int times_encoded(const Settings *settings) {
  const char *fault = settings_fault(settings);
  if (settings->encoding == ENCODING_NONE || g_strcmp0(fault, "no_encode") == 0) return 0;
  return g_strcmp0(fault, "double_encode") == 0 ? 2 : 1;
}

double encode_value(const Settings *settings, double linear) {
  for (int i = times_encoded(settings); i > 0; i--)
    linear = settings->encoding > 0 ? pow(linear, 1 / settings->encoding) : srgb_encode(linear);
  return linear;
}

const CodeTable *code_table(const Settings *settings) {
  static GPrivate own = G_PRIVATE_INIT(g_free);
  CodeTable *table = g_private_get(&own);
  if (table && table->encoding == settings->encoding && table->times == times_encoded(settings)) return table;
  table = g_new0(CodeTable, 1);
  g_private_replace(&own, table);
  table->encoding = settings->encoding;
  table->times = times_encoded(settings);
  // The curves are smooth, so every 32nd entry is worked out and the others lie between.
  enum { STRIDE = 32 };
  double last = 0;
  for (int i = 0; i < ENTRIES; i += STRIDE) {
    uint32_t bits = (uint32_t)(FIRST_INDEX + i) << DROPPED_BITS;
    float linear = 0;
    memcpy(&linear, &bits, sizeof linear);
    double value = encode_value(settings, linear) * 255 * SUBCODES;
    for (int k = 0; i && k < STRIDE; k++)
      table->subcodes[i - STRIDE + k] = (uint16_t)(lerp(last, value, (k + 0.5) / STRIDE) + 0.5);
    last = value;
  }
  table->subcodes[0] = 0;
  table->subcodes[ENTRIES - 1] = 255 * SUBCODES;
  for (int i = 0; i < ENTRIES; i++) table->codes[i] = (uint8_t)((table->subcodes[i] + SUBCODES / 2) >> 8);
  return table;
}

// Negative values and NaN come out as 0.
static inline int32_t entry_of(float value) {
  const float least = 1.0F / (1 << OCTAVES);
  value = value > least ? value : least;
  value = value < 1 ? value : 1;
  int32_t bits = 0;
  memcpy(&bits, &value, sizeof bits);
  return (bits >> DROPPED_BITS) - FIRST_INDEX;
}

// From 0 to SUBCODES, along Roberts' R2 sequence: even, and the same in every run.
static inline int dither_at(int x, int y) {
  return (int)(((uint32_t)x * 3242174889U + (uint32_t)y * 2447445414U) >> 24);
}

static void look_up(const uint8_t *restrict table, const int32_t *entries, int count, uint8_t *restrict codes) {
#pragma GCC unroll 8
  for (int i = 0; i < count; i++) codes[i] = table[entries[i]];
}

// The entries are found in a loop of their own, which the compiler can do in vectors.
void encode_row(const CodeTable *table, const float *pixels, bool dithers, int y, Image *display) {
  enum { SPAN = 768 };  // a multiple of three channels and of four
  uint8_t *restrict codes = image_at(display, 0, y);
  int channels = display->channels, count = display->width * channels;
  for (int first = 0; first < count; first += SPAN) {
    int32_t entries[SPAN];
    int length = MIN(SPAN, count - first);
    for (int i = 0; i < length; i++) entries[i] = entry_of(pixels[first + i]);
    if (!dithers) look_up(table->codes, entries, length, codes + first);
    for (int i = 0, x = first / channels; dithers && i + 2 < length; i += channels, x++)
      for (int c = 0; c < 3; c++)
        codes[first + i + c] = (uint8_t)((table->subcodes[entries[i + c]] + dither_at(x, y)) >> 8);
  }
  for (int i = 3; channels == 4 && i < count; i += 4) codes[i] = (uint8_t)(clamp(pixels[i], 0, 1) * 255 + 0.5);
}
