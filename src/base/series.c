#include "base/series.h"

#include <math.h>

#include "base/limits.h"

bool series_check(Series series, Error *error) {
  if (!isfinite(series.from) || !isfinite(series.to)) return fail(error, "both ends must be finite");
  if (!(series.count >= 1 && series.count <= LIMIT_SERIES) || series.count != floor(series.count))
    return fail(error, "the count must be a whole number from 1 to the limit of %d, got %.10g", LIMIT_SERIES,
                series.count);
  if (series.geometric && !(series.from * series.to > 0))
    return fail(error, "a logarithmic range must not touch or cross 0");
  return true;
}

double series_at(Series series, long index) {
  if (index == 0) return series.from;
  if ((double)index == series.count - 1) return series.to;
  long double share = (long double)index / (series.count - 1), from = series.from, to = series.to;
  double value = (double)(series.geometric ? from * powl(to / from, share) : from + (to - from) * share);
  double scale = series.geometric ? fabs(value) : fmax(fabs(series.from), fabs(series.to));
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  double short_value = fabs(value) < 1e-15 * scale
                           ? 0
                           : g_ascii_strtod(g_ascii_formatd(digits, sizeof digits, "%.12g", value), NULL);
  return fabs(short_value - value) <= 1e-15 * scale ? short_value : value;
}
