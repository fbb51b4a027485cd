// cmocka, and comparisons that NaN cannot pass.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
// cmocka needs the above first, and has a `fail` of its own.
#include <cmocka.h>
#undef fail

#include <string.h>

#include "base/error.h"
#include "base/vec.h"

#define assert_near(got, expected, tolerance) check_near(got, expected, tolerance, __FILE__, __LINE__)
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_near(double got, double expected, double tolerance, const char *file, int line) {
  if (fabs(got - expected) <= tolerance) return;
  print_error("%.9g is not within %g of %.9g\n", got, tolerance, expected);
  _fail(file, line);
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
  if (text && strstr(text, part)) return;
  print_error("'%s' lacks '%s'\n", text ? text : "(null)", part);
  _fail(file, line);
}
