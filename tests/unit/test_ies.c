// Photometric files: their symmetries, their factors and their faults.
#include "check.h"
#include "image/ies.h"

static Image *parse(const char *text, Error *error) {
  g_autofree char *copy = g_strdup(text);
  return ies_parse(copy, error);
}

static double candela(const char *text, double vertical, double horizontal) {
  Error error;
  g_autoptr(Image) image = parse(text, &error);
  assert_non_null(image);
  double x = horizontal / 360 * (image->width - 1), y = vertical / 180 * (image->height - 1);
  int left = MIN((int)x, image->width - 2);
  const float *pair = image_at(image, left, (int)lround(y));
  return lerp(pair[0], pair[1], x - left);
}

#define LAMP(counts) "IESNA:LM-63-2002\nTILT=NONE\n1 -1 1 " counts " 1 2 0 0 0\n1 1 10\n"

static void symmetries_are_unfolded(void **state) {
  static const struct {
    const char *text;
    double at_45_steps[8];
  } cases[] = {
      {LAMP("2 1") "0 90\n0\n7 7", {7, 7, 7, 7, 7, 7, 7, 7}},
      {LAMP("2 2") "0 90\n0 90\n2 2 4 4", {2, 3, 4, 3, 2, 3, 4, 3}},
      {LAMP("2 2") "0 90\n0 180\n0 0 4 4", {0, 1, 2, 3, 4, 3, 2, 1}},
      {LAMP("2 2") "0 90\n90 270\n0 0 4 4", {2, 1, 0, 1, 2, 3, 4, 3}},
      {LAMP("2 3") "0 90\n270 0 90\n0 0 8 8 4 4", {8, 6, 4, 6, 8, 4, 0, 4}},
      {LAMP("2 4") "0 90\n0 90 180 270\n0 0 2 2 4 4 6 6", {0, 1, 2, 3, 4, 5, 6, 3}},
      {LAMP("2 3") "0 90\n0 90 360\n0 0 6 6 0 0", {0, 3, 6, 5, 4, 3, 2, 1}},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
    for (int step = 0; step <= 8; step++)
      assert_near(candela(cases[i].text, 30, 45 * step), cases[i].at_45_steps[step % 8], 1e-5);
}

static void what_was_not_measured_is_dark(void **state) {
  const char *uplight = LAMP("2 1") "90 180\n0\n10 30";
  assert_near(candela(uplight, 89, 0), 0, 0);
  assert_near(candela(uplight, 135, 0), 20, 1e-5);
  assert_near(candela(LAMP("2 1") "0 90\n0\n7 7", 91, 0), 0, 0);
}

static void a_narrow_beam_keeps_its_peak(void **state) {
  assert_near(candela(LAMP("4 1") "0 0.1 0.2 90\n0\n1 9000 1 1", 0.1, 0), 9000, 1e-3);
}

static void factors_follow_the_edition(void **state) {
#define FACTORS "\nTILT=NONE\n1 1000 2 2 1 1 2 0 0 0\n0.5 1.1 10\n0 90\n0\n100 100"
  assert_near(candela("A lamp of 1986" FACTORS, 0, 0), 110, 1e-4);
  assert_near(candela("IESNA91" FACTORS, 0, 0), 110, 1e-4);
  assert_near(candela("iesna:lm-63-1995" FACTORS, 0, 0), 100, 1e-4);
  assert_near(candela("IES:LM-63-2019" FACTORS, 0, 0), 100, 1e-4);
}

static void files_as_makers_write_them(void **state) {
  static const char *const texts[] = {
      ("\xef\xbb\xbfIESNA:LM-63-1995\r\n[MORE] 15\xb0, TILT=5\r\nTILT = NONE\r\n1,-1,1,2,1,1,2,0,0,0\r\n1,1,10\r\n"
       "0,90\r\n0\r\n2.5,2.5\r\nEND\r\n\x1a"),
      "IESNA91\rTILT=INCLUDE\r1\r2\r0 90\r1 0.9\r1 -1 1 2 1 1 2 0 0 0\r1 1 10\r0 90\r0\r2.5 2.5\r",
      "IESNA91\nTILT=included.tlt\n1 -1 1,0 2 1 1 2 0,1-0,1 0\n0 0 10\n0,0 90,0\n0,0\n2,5 2,5\n",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) assert_near(candela(texts[i], 10, 0), 2.5, 1e-6);
}

static void a_fault_gets_its_line_and_cause(void **state) {
  static const struct {
    const char *text, *cause;
    int line;
  } cases[] = {
      {"a shopping list", "no TILT=", 1},
      {LAMP("2 1") "0 90\n0\n7\n", "cut short within the candela", 7},
      {LAMP("2 1") "0 90\n0\n7 7\n7", "more candela values", 8},
      {LAMP("2 1") "0 9O\n0\n7 7", "got '9O'", 5},
      {LAMP("3 1") "0 90\n45\n0\n7 7 7", "45 follows 90", 6},
      {LAMP("2000000000 1"), "vertical angles is 2e+09", 3},
      {"TILT=NONE\n1 -1 1 2 1 2 2 0 0 0\n", "type C", 2},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    Error error;
    assert_null(parse(cases[i].text, &error));
    assert_contains(error.message, cases[i].cause);
    assert_int_equal(error.line, cases[i].line);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(symmetries_are_unfolded),      cmocka_unit_test(what_was_not_measured_is_dark),
      cmocka_unit_test(a_narrow_beam_keeps_its_peak), cmocka_unit_test(factors_follow_the_edition),
      cmocka_unit_test(files_as_makers_write_them),   cmocka_unit_test(a_fault_gets_its_line_and_cause)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
