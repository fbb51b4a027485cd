// Evenly spaced values, for ml.linspace and --vary alike.
#pragma once

#include "base/error.h"

typedef struct Series {
  double from, to, count;
  bool geometric;
} Series;

bool series_check(Series series, Error *error);
// Both ends are exact, and the values between are as short as they would be on paper: 0.3, not 0.30000000000000004.
double series_at(Series series, long index);
