// Colour, rotations, the split sum and panorama filtering, against published figures and closed forms.
#include "base/parallel.h"
#include "check.h"
#include "formulas/albedo_tables.h"
#include "formulas/panorama_filter.h"
#include "image/color.h"
#include "image/panorama.h"

static void srgb_is_piecewise(void **state) {
  assert_near(srgb_encode(0.5), 0.735357, 1e-6);
  assert_near(srgb_encode(0.18), 0.461356, 1e-6);
  assert_near(srgb_encode(0.001), 0.01292, 1e-9);
  assert_near(srgb_decode(128 / 255.0), 0.215861, 1e-6);
  for (int code = 0; code < 256; code++) assert_int_equal(srgb_nearest_code(srgb_code_table()[code]), code);
}

static void black_bodies_have_their_colours(void **state) {
  static const double table[][4] = {{2000, 1, 0.257, 0.008},
                                    {2700, 1, 0.415, 0.099},
                                    {4000, 1, 0.653, 0.377},
                                    {6500, 1, 0.943, 0.992},
                                    {10000, 0.610, 0.695, 1}};
  for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
    Vec3 color = color_from_kelvin(table[i][0]);
    assert_near(color_luminance(color), 1, 1e-9);
    for (int c = 0; c < 3; c++) assert_near(color.at[c] / v3_largest(color), table[i][c + 1], 0.003);
  }
}

static void any_rotation_survives_euler_angles(void **state) {
  g_autoptr(GRand) dice = g_rand_new_with_seed(2);
  for (int i = 0; i < 2000; i++) {
    Vec3 angles = v3(g_rand_double_range(dice, -180, 180),
                     i % 4   ? g_rand_double_range(dice, -180, 180)
                     : i % 8 ? 90
                             : -90,
                     g_rand_double_range(dice, -180, 180));
    Affine x = affine_from_axis_angle(v3(1, 0, 0), angles.x), y = affine_from_axis_angle(v3(0, 1, 0), angles.y),
           z = affine_from_axis_angle(v3(0, 0, 1), angles.z);
    Affine yx = affine_multiply(&y, &x), zyx = affine_multiply(&z, &yx), direct = affine_from_euler(angles),
           back = affine_from_euler(affine_to_euler(&zyx));
    for (int axis = 0; axis < 3; axis++)
      assert_near(v3_distance(direct.axis[axis], zyx.axis[axis]) + v3_distance(back.axis[axis], zyx.axis[axis]), 0,
                  1e-8);
  }
}

static void split_sum_has_its_values(void **state) {
  static const double table[][4] = {
      {1, 1, 0.307, 0}, {0.5, 1, 0.448, 0.003}, {1, 0.5, 0.916, 0}, {0.5, 0.5, 0.835, 0.022}};
  for (size_t i = 0; i < G_N_ELEMENTS(table); i++) {
    float sums[2];
    split_sum_integrate(table[i][0], table[i][1], sums);
    assert_near(sums[0], table[i][2], 0.004);
    assert_near(sums[1], table[i][3], 0.001);
  }
}

static double band_angle(const Image *image, int y) {
  return (cos(M_PI * y / image->height) - cos(M_PI * (y + 1) / image->height)) * 2 * M_PI / image->width;
}

static double energy_of(const Image *image) {
  double sum = 0;
  for (int y = 0; y < image->height; y++)
    for (int x = 0; x < image->width; x++) sum += *(float *)image_at(image, x, y) * band_angle(image, y);
  return sum;
}

// One pixel of a million, in a map whose size is no power of two.
static void a_sun_keeps_its_energy(void **state) {
  Error error;
  g_autoptr(Image) map = image_new(600, 300, 3, PIXELS_F32, &error);
  image_set(map, 217, 93, (float[]){1e6F, 1e6F, 1e6F, 1});
  g_auto(PanoramaSlices) slices = {0};
  assert_true(panorama_filter(map, PANORAMA_SLICES, &slices, &error));
  double lux = energy_of(map);
  for (int i = 0; i <= SLICE_EXACT_IRRADIANCE; i++) assert_near(energy_of(slices.images[i]) / lux, 1, 0.03);
  Vec3 sun = panorama_direction(217.5 / 600, 93.5 / 300);
  for (int x = 0; x < 128; x += 5) {
    double cosine = v3_dot(sun, panorama_direction((x + 0.5) / 128, 30.5 / 64));
    double ringing = 0.25 + 0.5 * cosine + 5.0 / 32 * (3 * cosine * cosine - 1);
    assert_near(*(float *)image_at(slices.images[SLICE_EXACT_IRRADIANCE], x, 30) * M_PI / lux, greater(cosine, 0),
                0.003);
    assert_near(*(float *)image_at(slices.images[SLICE_SH_IRRADIANCE], x, 30) * M_PI / lux, greater(ringing, 0),
                0.003);
  }
}

// The lobe of a roughness about a direction, summed over every pixel.
static double blurred_red(const Image *map, Vec3 direction, double roughness) {
  double light = 0, weights = 0;
  for (int y = 0; y < map->height; y++) {
    for (int x = 0; x < map->width; x++) {
      double cosine = v3_dot(direction, panorama_direction((x + 0.5) / map->width, (y + 0.5) / map->height));
      double weight =
          greater(cosine, 0) / pow(1 - cosine + (1 + cosine) * pow(roughness, 4), 2) * band_angle(map, y);
      light += weight * *(float *)image_at(map, x, y);
      weights += weight;
    }
  }
  return light / weights;
}

// Lamps at both poles and on the seam, and directions from pole to pole and all the way round.
static void a_blurred_panorama_is_the_sum_over_its_pixels(void **state) {
  Error error;
  g_autoptr(Image) map = panorama_make(0, &error);
  const int lamps[][2] = {{100, 1}, {300, 250}, {511, 120}, {64, 60}};
  for (size_t i = 0; i < G_N_ELEMENTS(lamps); i++) *(float *)image_at(map, lamps[i][0], lamps[i][1]) = 2000;
  g_auto(PanoramaSlices) slices = {0};
  g_auto(PanoramaSlices) alone = {0};
  parallel_use_threads(3);
  assert_true(panorama_filter(map, PANORAMA_SLICES, &slices, &error));
  parallel_use_threads(1);
  assert_true(panorama_filter(map, PANORAMA_SLICES, &alone, &error));
  parallel_use_threads(0);
  for (int i = 0; i < PANORAMA_SLICES; i++)
    assert_memory_equal(slices.images[i]->pixels, alone.images[i]->pixels, image_bytes(alone.images[i]));
  for (int slice = 1; slice < ENVIRONMENT_ROUGHNESSES; slice *= 2) {
    const Image *image = slices.images[slice];
    for (int i = 0; i <= 12; i++) {
      int x = i * 5 % 13 * image->width / 13, y = i * (image->height - 1) / 12;
      Vec3 direction = panorama_direction((x + 0.5) / image->width, (y + 0.5) / image->height);
      double truth = blurred_red(map, direction, slice / (ENVIRONMENT_ROUGHNESSES - 1.0));
      assert_near(*(float *)image_at(image, x, y) / truth, 1, 0.02);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(srgb_is_piecewise),
                                     cmocka_unit_test(black_bodies_have_their_colours),
                                     cmocka_unit_test(any_rotation_survives_euler_angles),
                                     cmocka_unit_test(split_sum_has_its_values),
                                     cmocka_unit_test(a_sun_keeps_its_energy),
                                     cmocka_unit_test(a_blurred_panorama_is_the_sum_over_its_pixels)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
