#include "image/patterns.h"

#include "base/hash.h"
#include "image/noise.h"
#include "image/text.h"

enum { SIDE = 512, GRID_CELLS = 8, BRICKS_ACROSS = 4, BRICKS_UP = 8 };

static double fraction(double x) { return x - floor(x); }

static double chance(double column, double row) {
  return hash_fraction(hash_word((uint64_t)(int64_t)floor(column), (uint64_t)(int64_t)floor(row)));
}

static bool is_odd_square(double u, double v) { return ((int)(u * GRID_CELLS) + (int)(v * GRID_CELLS)) % 2; }

static Vec3 checker(double u, double v) { return v3_all(is_odd_square(u, v) ? 0.9 : 0.35); }

// Red grows with u and green with v.
static Vec3 uv_grid(double u, double v) {
  double line = lesser(0.5 - fabs(fraction(u * GRID_CELLS) - 0.5), 0.5 - fabs(fraction(v * GRID_CELLS) - 0.5));
  Vec3 color = v3_scale(v3(0.2 + 0.7 * u, 0.2 + 0.65 * v, 0.65 - 0.3 * u * v), is_odd_square(u, v) ? 1 : 0.8);
  return v3_lerp(v3_all(0.95), color, smoothstep(0.008, 0.024, line));
}

static Vec3 ramp(double u, double v) { return v3_all(u); }

static Vec3 noise(double u, double v) { return v3_all(0.5 + 0.8 * noise_tiling(u, v, 8, 8)); }

static double border_distance(double u, double v) { return 0.5 - greater(fabs(u - 0.5), fabs(v - 0.5)); }

static double crate_steel(double u, double v) { return smoothstep(0.094, 0.09, border_distance(u, v)); }

static double crate_rivet(double u, double v) {
  double along = lesser(fabs(u - 0.5), fabs(v - 0.5)), spacing = 0.455 / 2;
  return smoothstep(0.02, 0.012, hypot(along - spacing * round(along / spacing), border_distance(u, v) - 0.045));
}

static Vec3 crate(double u, double v) {
  double plank = (u - 0.092) / 0.816 * 5, tone = chance(plank, 3);
  double grain = 0.5 + 0.5 * sin(70 * noise_tiling(u, fraction(v + tone), 16, 1)),
         fibres = noise_tiling(u, v, 128, 4);
  Vec3 wood = v3_lerp(v3(0.56, 0.36, 0.19), v3(0.76, 0.56, 0.33), 0.4 * grain + 0.45 * tone + 0.5 * fibres);
  double seam =
      smoothstep(0.5, 0.465, fabs(fraction(plank) - 0.5)) * smoothstep(0.08, 0.115, border_distance(u, v));
  Vec3 steel = v3_scale(v3(0.42, 0.44, 0.47), 1 + 0.35 * noise_tiling(u, v, 16, 16) + 0.55 * crate_rivet(u, v));
  return v3_lerp(v3_scale(wood, 0.35 + 0.65 * seam), steel, crate_steel(u, v));
}

static Vec3 crate_specular(double u, double v) {
  return v3_all(crate_steel(u, v) * (0.72 + 0.45 * noise_tiling(u, v, 16, 16) + 0.25 * crate_rivet(u, v)));
}

// A crescent in a ring.
static Vec3 crate_emission(double u, double v) {
  double radius = hypot(u - 0.5, v - 0.5);
  double crescent = smoothstep(0.182, 0.178, radius) * smoothstep(0.148, 0.152, hypot(u - 0.58, v - 0.55));
  return v3_scale(v3(0.35, 0.85, 1), greater(crescent, smoothstep(0.01, 0.006, fabs(radius - 0.25))));
}

static double brick_column(double u, double v) {
  return BRICKS_ACROSS * fraction(u + 0.5 / BRICKS_ACROSS * floor(v * BRICKS_UP));
}

// 1 on a brick's face, 0 in the mortar.
static double brick_face(double u, double v) {
  double across = (0.5 - fabs(fraction(brick_column(u, v)) - 0.5)) / BRICKS_ACROSS;
  double up = (0.5 - fabs(fraction(v * BRICKS_UP) - 0.5)) / BRICKS_UP;
  return smoothstep(0.004, 0.016, lesser(across, up) + 0.004 * noise_tiling(u, v, 32, 32));
}

static Vec3 bricks(double u, double v) {
  Vec3 clay = v3_lerp(v3(0.52, 0.24, 0.18), v3(0.74, 0.42, 0.28), chance(brick_column(u, v), v * BRICKS_UP));
  Vec3 color = v3_lerp(v3(0.66, 0.63, 0.58), clay, smoothstep(0.05, 0.4, brick_face(u, v)));
  return v3_scale(color, 1 + 0.3 * noise_tiling(u, v, 32, 32));
}

static double brick_height(double u, double v) {
  u = fraction(u);
  v = fraction(v);
  return 0.1 + 0.8 * brick_face(u, v) + 0.12 * noise_tiling(u, v, 32, 32);
}

static Vec3 bricks_height(double u, double v) { return v3_all(brick_height(u, v)); }

static Vec3 bricks_occlusion(double u, double v) { return v3_all(0.45 + 0.55 * brick_face(u, v)); }

static Vec3 bricks_normal(double u, double v) {
  double step = 0.5 / SIDE, relief = 0.012;
  Vec3 normal = v3(brick_height(u - step, v) - brick_height(u + step, v),
                   brick_height(u, v - step) - brick_height(u, v + step), 2 * step / relief);
  return v3_step(v3_all(0.5), v3_normalize(normal), 0.5);
}

const char *const pattern_names[] = {"checker",
                                     "uv_grid",
                                     "ramp",
                                     "noise",
                                     "crate",
                                     "crate_specular",
                                     "crate_emission",
                                     "bricks",
                                     "bricks_normal",
                                     "bricks_height",
                                     "bricks_occlusion",
                                     NULL};
static Vec3 (*const patterns[])(double u, double v) = {
    checker,        uv_grid, ramp,          noise,         crate,           crate_specular,
    crate_emission, bricks,  bricks_normal, bricks_height, bricks_occlusion};
G_STATIC_ASSERT(G_N_ELEMENTS(patterns) + 1 == G_N_ELEMENTS(pattern_names));

// A1 is at the bottom left, as on a chessboard, so a flipped or mirrored map shows at once.
static bool name_squares(Image *image, Error *error) {
  if (!text_load_font(error)) return false;
  int square = SIDE / GRID_CELLS, size = square / 2;
  for (int i = 0; i < GRID_CELLS * GRID_CELLS; i++) {
    char name[] = {(char)('A' + i % GRID_CELLS), (char)('8' - i / GRID_CELLS), '\0'};
    int x = i % GRID_CELLS * square + (square - text_width(name, size)) / 2;
    text_paint(image, name, x, i / GRID_CELLS * square + size / 2, size, (Ink){0xffffff, 1});
  }
  return true;
}

Image *pattern_make(int index, Error *error) {
  g_autoptr(Image) image = image_new(SIDE, SIDE, 3, PIXELS_U8, error);
  for (int i = 0; image && i < SIDE * SIDE; i++) {
    int x = i % SIDE, y = i / SIDE;
    float rgba[4] = {0};
    v3_store(patterns[index]((x + 0.5) / SIDE, 1 - (y + 0.5) / SIDE), rgba);
    image_set(image, x, y, rgba);
  }
  return image && (patterns[index] != uv_grid || name_squares(image, error)) ? g_steal_pointer(&image) : NULL;
}
