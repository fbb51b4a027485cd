// Each pixel is spread over its circle of confusion, within a slice of depth. The slices are then laid over each
// other from the nearest. A row of a circle is a span, which is added by marking its two ends, so the work for a
// pixel goes with the radius and not with the area.
#include "raster/lens_blur.h"

#include "base/golden.h"
#include "base/parallel.h"

enum { LARGEST_RADIUS = 255, STEPS_PER_PIXEL = 8, SLICES = 17 };
enum { WEIGHT = 4, SUMS };  // after the colour's channels

// Half the width of each row of a circle from its middle on, and the circle's area.
typedef struct Circle {
  float *half_widths;
  int rows, slice_offset;
  float area;
} Circle;

typedef struct Blur {
  const Image *sharp;
  Image *blurred;
  int16_t *radii;  // in steps; negative before the plane of focus
  int *row_reaches, reach;
  Circle circles[LARGEST_RADIUS * STEPS_PER_PIXEL + 1];
} Blur;

static Circle circle_of(int steps) {
  enum { SUBROWS = 8 };
  double radius = greater((double)steps / STEPS_PER_PIXEL, 0.5);
  Circle circle = {.rows = (int)ceil(radius + 0.5), .slice_offset = (int)lround(log2(0.5 + radius))};
  circle.half_widths = g_new0(float, circle.rows);
  for (int i = 0; i < circle.rows * SUBROWS; i++) {
    double y = (i + 0.5) / SUBROWS - 0.5;
    circle.half_widths[i / SUBROWS] += (float)(sqrt(greater(radius * radius - y * y, 0)) / SUBROWS);
  }
  for (int row = 0; row < circle.rows; row++) circle.area += (row ? 4 : 2) * circle.half_widths[row];
  return circle;
}

static int radius_at_depth(const Viewpoint *view, double depth) {
  double pixels = view->lens_radius * view->height / (2 * view->half_height);
  // An orthographic camera's backdrop is even, so it need only count as far.
  double radius = !view->orthographic ? pixels * (1 / view->focus - 1 / depth)
                  : isfinite(depth)   ? pixels * (depth / view->focus - 1)
                                      : lesser(pixels, 16);
  return (int)lround(clamp(radius, -LARGEST_RADIUS, LARGEST_RADIUS) * STEPS_PER_PIXEL);
}

static int radius_at(const Image *nearest, const Viewpoint *view, int x, int y) {
  const float *seen = image_at(nearest, CLAMP(x, 0, nearest->width - 1), CLAMP(y, 0, nearest->height - 1));
  return radius_at_depth(view, seen[0] > 0 ? seen[1] : INFINITY);
}

static float light_at(const Image *sharp, int x, int y) {
  const float *pixel = image_at(sharp, CLAMP(x, 0, sharp->width - 1), CLAMP(y, 0, sharp->height - 1));
  return pixel[0] + pixel[1] + pixel[2];
}

// A pixel beside an outline holds some of that surface. If that is blurred, it would else stay behind as a sharp
// rim. If it gives most of the pixel's light, that would else be spread as widely as what lies behind.
static int radius_with_outlines(const Image *sharp, const Image *nearest, const Viewpoint *view, int x, int y) {
  int own = radius_at(nearest, view, x, y), radius = own, of_brightest = own;
  float light = light_at(sharp, x, y), brightest = light, dimmest = light;
  for (int i = 0; i < 9; i++) {
    int beside = radius_at(nearest, view, x + i % 3 - 1, y + i / 3 - 1);
    float its_light = light_at(sharp, x + i % 3 - 1, y + i / 3 - 1);
    if (beside < -abs(radius)) radius = beside;
    if (beside >= own) dimmest = MIN(dimmest, its_light);
    if (beside >= own || its_light <= brightest) continue;
    brightest = its_light;
    of_brightest = beside;
  }
  return light > 2 * dimmest ? MIN(radius, of_brightest) : radius;
}

static void find_radii(Blur *blur, const Image *nearest, const Viewpoint *view) {
  for (int y = 0; y < nearest->height; y++) {
    for (int x = 0; x < nearest->width; x++) {
      int radius = radius_with_outlines(blur->sharp, nearest, view, x, y);
      Circle *circle = &blur->circles[abs(radius)];
      if (!circle->rows) *circle = circle_of(abs(radius));
      blur->radii[(size_t)y * (size_t)nearest->width + (size_t)x] = (int16_t)radius;
      blur->row_reaches[y] = MAX(blur->row_reaches[y], circle->rows);
    }
    blur->reach = MAX(blur->reach, blur->row_reaches[y]);
  }
}

// From `edge` on, the row holds `value` more. Doubles keep a dim pixel's digits beside a bright one's.
static inline void add_step(double (*steps)[SUMS], int width, double edge, const double value[SUMS], double sign) {
  edge = clamp(edge, 0, width);
  int column = (int)edge;
  double later = sign * (edge - column), first = sign - later;
  for (int c = 0; c < SUMS; c++) {
    steps[column][c] += first * value[c];
    steps[column + 1][c] += later * value[c];
  }
}

// Adds what one row of the sharp picture gives to the row that lies `apart` from it.
static void spread_row(const Blur *blur, int y, int apart, double (*steps)[SUMS]) {
  int width = blur->sharp->width, channels = blur->sharp->channels;
  const float *pixel = image_at(blur->sharp, 0, y);
  for (int x = 0; x < width; x++, pixel += channels) {
    int radius = blur->radii[(size_t)y * (size_t)width + (size_t)x];
    const Circle *circle = &blur->circles[abs(radius)];
    if (apart >= circle->rows) continue;
    double value[SUMS] = {[WEIGHT] = 1 / (double)circle->area}, half = circle->half_widths[apart];
    for (int c = 0; c < channels; c++) value[c] = isfinite(pixel[c]) ? pixel[c] * value[WEIGHT] : 0;
    double(*slice)[SUMS] = steps + (SLICES / 2 + (radius < 0 ? -1 : 1) * circle->slice_offset) * (width + 2);
    add_step(slice, width, x + 0.5 - half, value, 1);
    add_step(slice, width, x + 0.5 + half, value, -1);
  }
}

// Where a blurred outline thins out, the lens sees what the sharp picture hides. Farther pixels nearby stand in.
static void fill_gap(const Blur *blur, int x, int y, double sum[SUMS]) {
  enum { TAPS = 48 };
  const Image *sharp = blur->sharp;
  int own = blur->radii[(size_t)y * (size_t)sharp->width + (size_t)x];
  double behind[SUMS] = {0}, reach = 1 + 1.5 * abs(own) / STEPS_PER_PIXEL;
  for (int tap = 0; tap < TAPS; tap++) {
    double aside = reach * sqrt((tap + 1.0) / TAPS);
    int column = CLAMP(x + (int)lround(aside * cos(tap * GOLDEN_ANGLE)), 0, sharp->width - 1),
        row = CLAMP(y + (int)lround(aside * sin(tap * GOLDEN_ANGLE)), 0, sharp->height - 1);
    int farther = blur->radii[(size_t)row * (size_t)sharp->width + (size_t)column] - own;
    double weight = smoothstep(0.25, 1, farther / (1.0 + abs(own)));
    for (int c = 0; c < sharp->channels; c++)
      behind[c] += weight * ((const float *)image_at(sharp, column, row))[c];
    behind[WEIGHT] += weight;
  }
  double share = (1 - sum[WEIGHT]) / greater(behind[WEIGHT], 2);
  for (int c = 0; c < SUMS; c++) sum[c] += share * behind[c];
}

// Nearer slices take their share of the pixel first. One surface that spans two slices thus shows no seam.
static void lay_slices(const Blur *blur, int y, double (*steps)[SUMS]) {
  int width = blur->sharp->width, channels = blur->sharp->channels;
  double slices[SLICES][SUMS] = {0};
  float *pixel = image_at(blur->blurred, 0, y);
  for (int x = 0; x < width; x++, pixel += channels) {
    double sum[SUMS] = {0};
    for (int i = 0; i < SLICES; i++) {
      for (int c = 0; c < SUMS; c++) slices[i][c] += steps[i * (width + 2) + x][c];
      double share = slices[i][WEIGHT] > 1e-9 ? clamp((1 - sum[WEIGHT]) / slices[i][WEIGHT], 0, 1) : 0;
      for (int c = 0; share > 0 && c < SUMS; c++) sum[c] += share * slices[i][c];
    }
    if (sum[WEIGHT] < 0.98) fill_gap(blur, x, y, sum);
    for (int c = 0; c < channels; c++) pixel[c] = (float)greater(sum[c] / sum[WEIGHT], 0);
  }
}

static void blur_rows(void *user, int first, int end) {
  const Blur *blur = user;
  size_t bytes = (size_t)SLICES * (size_t)(blur->sharp->width + 2) * sizeof(double[SUMS]);
  g_autofree void *steps = g_malloc(bytes);
  for (int y = first; y < end; y++) {
    memset(steps, 0, bytes);
    for (int row = MAX(y - blur->reach, 0); row < MIN(y + blur->reach, blur->sharp->height); row++)
      if (abs(row - y) < blur->row_reaches[row]) spread_row(blur, row, abs(row - y), steps);
    lay_slices(blur, y, steps);
  }
}

Image *lens_blur(const Image *sharp, const Image *nearest, const Viewpoint *view, Error *error) {
  Image *blurred = image_new_unset(sharp->width, sharp->height, sharp->channels, PIXELS_F32, error);
  if (!blurred) return NULL;
  g_autofree int16_t *radii = g_new(int16_t, (size_t)sharp->width * (size_t)sharp->height);
  g_autofree int *row_reaches = g_new0(int, sharp->height);
  g_autofree Blur *blur = g_new(Blur, 1);
  *blur = (Blur){.sharp = sharp, .blurred = blurred, .radii = radii, .row_reaches = row_reaches};
  find_radii(blur, nearest, view);
  parallel_ranges(sharp->height, 16, blur_rows, blur);
  for (size_t i = 0; i < G_N_ELEMENTS(blur->circles); i++) g_free(blur->circles[i].half_widths);
  return blurred;
}
