// Whether the target determines each unknown: it does if moving it changes the picture in a way that moving the
// others cannot undo.
#include "script/fit_search.h"

// What the probe of one unknown changed.
typedef struct Effect {
  double *change;  // for each residual
  double size;     // the sum of their squares
  double noise;    // the part of that which rounding to codes would explain
} Effect;

static double dot(const double *a, const double *b, size_t count) {
  double sum = 0;
  for (size_t i = 0; i < count; i++) sum += a[i] * b[i];
  return sum;
}

// Changes are linear, so that a lamp's intensity and a surface's colour stay exactly alike. They are weighted by
// the slope of the taming at the target, so that highlights do not hide the rest.
static bool measure(Search *search, const Point *best, int index, const double *base, Effect *effect) {
  const Fit *fit = search->fit;
  const Unknown *unknown = &fit->unknowns[index];
  double probe = greater(fit->target_has_codes ? 0.08 : 0.02, unknown->step / (unknown->high - unknown->low));
  Point moved = *best;
  moved.shares[index] += moved.shares[index] > 0.5 ? -probe : probe;
  if (!search_visit(search, moved.shares)) return false;
  search_residuals(search, METRIC_LINEAR, effect->change);
  for (size_t i = 0; i < 3 * (size_t)search->pixels->len; i++) {
    const Pixel *pixel = &g_array_index(search->pixels, Pixel, i / 3);
    double level = greater(fabsf(pixel->color[i % 3]), fabs(pixel->color[i % 3] + base[i] / pixel->weight)),
           nudge = 1e-4 * (level + search->knee);
    effect->change[i] =
        (effect->change[i] - base[i]) * (search_tame(search, level + nudge) - search_tame(search, level)) / nudge;
    effect->size += effect->change[i] * effect->change[i];
    // Rounding errs evenly within a code, which makes a variance of 1/12, and there are two roundings.
    if (fit->target_has_codes && effect->change[i] != 0)
      effect->noise += pixel->weight * pixel->weight / (6.0 * 255 * 255);
  }
  return true;
}

// What is left of one effect when the others are taken out of it, by elimination on their products. `products` and
// `noises` are copies, which it uses up. The noise of what is taken out comes along.
static bool is_distinct(int count, int own, double *products, double *noises, double least_share) {
  double size = products[own * count + own];
  g_autofree double *sizes = g_new(double, count);
  for (int i = 0; i < count; i++) sizes[i] = products[i * count + i];
  for (int other = 0; other < count; other++) {
    double pivot = products[other * count + other];
    if (other == own || pivot <= 1e-9 * sizes[other] + noises[other]) continue;
    for (int row = 0; row < count; row++) {
      double factor = row == other ? 0 : products[row * count + other] / pivot;
      for (int column = 0; column < count; column++)
        products[row * count + column] -= factor * products[other * count + column];
      noises[row] += factor * factor * noises[other];
    }
  }
  return products[own * count + own] > least_share * size + 1.5 * noises[own];
}

static void give_verdicts(Search *search, const Effect *effects, size_t residuals) {
  Fit *fit = search->fit;
  int count = fit->count;
  g_autofree double *products = g_new(double, count *count);
  for (int a = 0; a < count; a++)
    for (int b = 0; b <= a; b++)
      products[a * count + b] = products[b * count + a] = dot(effects[a].change, effects[b].change, residuals);
  for (int own = 0; own < count; own++) {
    g_autofree double *scratch = g_memdup2(products, sizeof *products * (size_t)(count * count));
    double noises[FIT_MOST_NUMBERS] = {0};
    for (int i = 0; i < count; i++) noises[i] = effects[i].noise;
    bool shows = effects[own].size > 1e-12 * search->weights;
    fit->unknowns[own].verdict = !shows ? FIT_WITHOUT_EFFECT
                                 : is_distinct(count, own, scratch, noises, fit->target_has_codes ? 2e-3 : 1e-4)
                                     ? FIT_DETERMINED
                                     : FIT_TRADES_OFF;
  }
}

bool search_judge(Search *search) {
  Point best = search->best_linear;
  size_t residuals = search_residual_count(search, METRIC_LINEAR);
  g_autofree double *memory = g_new(double, residuals *(size_t)(search->fit->count + 1));
  Effect effects[FIT_MOST_NUMBERS] = {0};
  if (!search_visit(search, best.shares)) return false;
  search_residuals(search, METRIC_LINEAR, memory);
  for (int i = 0; i < search->fit->count; i++) {
    effects[i].change = memory + (size_t)(i + 1) * residuals;
    if (!measure(search, &best, i, memory, &effects[i])) return false;
  }
  give_verdicts(search, effects, residuals);
  return true;
}
