#include "image/color.h"

#include <stdlib.h>
#include <string.h>

#include "base/suggest.h"
#include "image/color_names.h"

enum { ENCODE_STEPS = 1 << 14 };  // fine enough for every code to come back from its own linear value

typedef struct CodeTables {
  float linear[256];
  uint8_t code[ENCODE_STEPS + 1];
} CodeTables;

double srgb_encode(double linear) {
  return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

double srgb_decode(double encoded) {
  return encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4);
}

static const CodeTables *code_tables(void) {
  static CodeTables tables;
  static gsize ready;
  if (g_once_init_enter(&ready)) {
    for (int i = 0; i < 256; i++) tables.linear[i] = (float)srgb_decode(i / 255.0);
    for (int i = 0; i <= ENCODE_STEPS; i++)
      tables.code[i] = (uint8_t)lround(255 * srgb_encode((double)i / ENCODE_STEPS));
    g_once_init_leave(&ready, 1);
  }
  return &tables;
}

const float *srgb_code_table(void) { return code_tables()->linear; }

uint8_t srgb_nearest_code(float linear) {
  return code_tables()->code[(int)(clamp(linear, 0, 1) * ENCODE_STEPS + 0.5)];
}

Vec3 color_from_hex(uint32_t rrggbb) {
  Vec3 color;
  for (int i = 0; i < 3; i++) color.at[i] = srgb_decode((rrggbb >> (16 - 8 * i) & 0xff) / 255.0);
  return color;
}

static bool parse_hex(const char *text, Vec3 *color, Error *error) {
  size_t digits = strspn(text + 1, "0123456789abcdefABCDEF");
  if (text[1 + digits] || (digits != 3 && digits != 6))
    return fail(error, "'%s' is not a colour, expected \"#rrggbb\"", text);
  uint32_t hex = (uint32_t)strtoul(text + 1, NULL, 16);
  if (digits == 3) hex = 0x11 * ((hex & 0xf00) << 8 | (hex & 0xf0) << 4 | (hex & 0xf));
  *color = color_from_hex(hex);
  return true;
}

bool color_from_text(const char *text, Vec3 *color, Error *error) {
  if (text[0] == '#') return parse_hex(text, color, error);
  for (const NamedColor *named = css_colors; named->name; named++) {
    if (g_ascii_strcasecmp(named->name, text) != 0) continue;
    *color = color_from_hex(named->hex);
    return true;
  }
  Suggestion suggestion = suggestion_for(text);
  for (const NamedColor *named = css_colors; named->name; named++) suggestion_offer(&suggestion, named->name);
  fail(error, "'%s' is not a colour, expected \"#rrggbb\" or a CSS name", text);
  return suggestion_append(&suggestion, error);
}

// Krystek 1985, "An algorithm to calculate correlated colour temperature": the Planckian locus in CIE 1960 (u, v).
Vec3 color_from_kelvin(double kelvin) {
  double t = kelvin, tt = kelvin * kelvin;
  double u = (0.860117757 + 1.54118254e-4 * t + 1.28641212e-7 * tt) / (1 + 8.42420235e-4 * t + 7.08145163e-7 * tt);
  double v = (0.317398726 + 4.22806245e-5 * t + 4.20481691e-8 * tt) / (1 - 2.89741816e-5 * t + 1.61456053e-7 * tt);
  double x = 3 * u / (2 * u - 8 * v + 4), y = 2 * v / (2 * u - 8 * v + 4);
  Vec3 xyz = v3(x / y, 1, (1 - x - y) / y);
  Vec3 rgb =
      v3(v3_dot(xyz, v3(3.2404542, -1.5371385, -0.4985314)), v3_dot(xyz, v3(-0.9692660, 1.8760108, 0.0415560)),
         v3_dot(xyz, v3(0.0556434, -0.2040259, 1.0572252)));
  rgb = v3_max(rgb, v3_all(0));  // the reddest bodies lie outside sRGB
  return v3_scale(rgb, 1 / color_luminance(rgb));
}
