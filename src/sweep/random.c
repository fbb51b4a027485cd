// --random: Latin-hypercube draws (McKay et al. 1979). Each span is cut into as many strata as there are draws, and
// each stratum is used once.
#include "base/hash.h"
#include "sweep/plan.h"

typedef struct Dice {
  uint64_t key, rolls;
} Dice;

static double roll(Dice *dice) { return hash_fraction(hash_word(dice->key, dice->rolls++)); }

static long batch_end(const Value *batches, size_t index) { return (long)batches->items[index].number; }

// Puts the shares from `from` on, shuffled, in strata that the earlier ones leave empty.
static void fill_gaps(Dice *dice, double *shares, long from, long count) {
  g_autofree bool *taken = g_new0(bool, count);
  g_autofree long *empty = g_new0(long, count);
  long gaps = 0;
  for (long i = 0; i < from; i++) taken[MIN((long)(shares[i] * (double)count), count - 1)] = true;
  for (long i = 0; i < count; i++)
    if (!taken[i]) empty[gaps++] = i;
  for (long i = from; i < count; i++) {
    long chosen = (long)(roll(dice) * (double)gaps);
    shares[i] = ((double)empty[chosen] + roll(dice)) / (double)count;
    empty[chosen] = empty[--gaps];
  }
}

// Shares from 0 to 1. The first batch has one in each stratum, shuffled; later batches roll dice of their own, so
// that they change no earlier share.
static double *stratified(Dice *dice, const Value *batches) {
  double *shares = g_new0(double, batch_end(batches, batches->count - 1));
  long count = batch_end(batches, 0);
  for (long i = 0; i < count; i++) {
    long other = (long)(roll(dice) * (double)(i + 1));
    shares[i] = shares[other];
    shares[other] = ((double)i + roll(dice)) / (double)count;
  }
  Dice later = {.key = hash_word(~dice->key, dice->rolls)};
  for (size_t i = 1; i < batches->count; i++)
    fill_gaps(&later, shares, batch_end(batches, i - 1), batch_end(batches, i));
  return shares;
}

// How many numbers each of the axis's values holds, or 0 if it has no span and is drawn from as a list.
static size_t span_components(const Axis *span, const Param *param) {
  const Value *first = &span->steps.items[0].items[0];
  double numbers[4];
  for (size_t i = 0; i < span->steps.count; i++) {
    const Value *value = &span->steps.items[i].items[0];
    if (first->kind == VALUE_NUMBER ? value->kind != VALUE_NUMBER
                                    : first->count > 4 || !value_to_numbers(value, numbers, first->count))
      return 0;
  }
  return param && param->choices ? 0 : first->kind == VALUE_NUMBER ? 1 : first->count;
}

static Range ends_of(const Axis *span, size_t component) {
  Range ends = {.min = INFINITY, .max = -INFINITY};
  for (size_t i = 0; i < span->steps.count; i++) {
    const Value *value = &span->steps.items[i].items[0];
    double number = value->kind == VALUE_NUMBER ? value->number : value->items[component].number;
    ends = (Range){.min = lesser(ends.min, number), .max = greater(ends.max, number)};
  }
  return ends;
}

static double number_at(const Axis *span, Range ends, double share) {
  return span->logarithmic ? ends.min * pow(ends.max / ends.min, share) : lerp(ends.min, ends.max, share);
}

static double snap(const Param *param, double number) { return param ? param_snap(param, number) : round(number); }

// Each whole step of the span gets an equal share, so a hundred draws from a hundred seeds take each of them once.
static double step_at(const Axis *span, const Param *param, Range ends, double share) {
  double step = param ? param->step : 1, first = snap(param, ends.min), last = snap(param, ends.max);
  if (step == 0 || span->logarithmic || span->rounds_draws) return snap(param, number_at(span, ends, share));
  return snap(param, first + step * floor(share * (round((last - first) / step) + 1)));
}

// Fills one column of the draws.
static void draw_axis(const Axis *span, const Scene *scene, Dice *dice, const Value *batches, Axis *draws,
                      size_t column, Arena *arena) {
  const char *name = span->names.items[0].string;
  const Param *param = param_find(scene, name, NULL);
  const Field *field = axis_field(scene, name);
  bool is_listed = !span->is_span ||
                   (field && (field->type == &field_pixels || field == &settings_type.fields[SETTINGS_SAMPLES]));
  bool snaps = param || (field ? field->type == &field_integer : g_str_equal(name, "seed"));
  size_t components = is_listed ? 0 : span_components(span, param);
  g_autofree double *picks = stratified(dice, batches);  // rolled for a span too, or stored sweeps would differ
  for (size_t i = 0; i < draws->steps.count; i++)
    draws->steps.items[i].items[column] =
        components > 1 ? value_numbers(arena, (double[4]){0}, components)
                       : span->steps.items[(size_t)(picks[i] * (double)span->steps.count)].items[0];
  for (size_t c = 0; c < components; c++) {
    g_autofree double *shares = stratified(dice, batches);
    Range ends = ends_of(span, c);
    for (size_t i = 0; i < draws->steps.count; i++) {
      Value *drawn = &draws->steps.items[i].items[column];
      *(components > 1 ? &drawn->items[c] : drawn) = value_number(
          components == 1 && snaps ? step_at(span, param, ends, shares[i]) : number_at(span, ends, shares[i]));
    }
  }
}

Axis axis_from_random(const GArray *spans, const Value *batches, long seed, const Scene *scene, Arena *arena) {
  Axis draws = {.names = value_list(), .steps = value_list()};
  for (long i = 0; i < batch_end(batches, batches->count - 1); i++)
    value_push(
        arena, &draws.steps,
        (Value){.kind = VALUE_LIST, .count = spans->len, .items = arena_alloc(arena, spans->len * sizeof(Value))});
  for (guint i = 0; i < spans->len; i++) {
    const Axis *span = &g_array_index(spans, Axis, i);
    value_push(arena, &draws.names, span->names.items[0]);
    draw_axis(span, scene, &(Dice){.key = hash_word(hash_word(0, (uint64_t)seed), i)}, batches, &draws, i, arena);
  }
  return draws;
}

static bool has_even_ratio(const Axis *axis) {
  const Value *steps = axis->steps.items;
  bool even = axis->steps.count > 2;
  for (size_t i = 0; even && i < axis->steps.count; i++) {
    even = steps[i].items->kind == VALUE_NUMBER && steps[i].items->number > 0;
    if (even && i >= 2)
      even =
          fabs(steps[i].items->number * steps[i - 2].items->number / pow(steps[i - 1].items->number, 2) - 1) < 1e-9;
  }
  return even;
}

// moonlit 0.1.0 drew from between listed values too, and by their ratio where a parameter's had an even one.
static void draw_as_first_release(GArray *spans) {
  for (Axis *span = (Axis *)spans->data; span < (Axis *)spans->data + spans->len; span++) {
    if (span->is_declared) span->logarithmic = has_even_ratio(span);
    span->is_span = span->rounds_draws = true;
  }
}

static bool begins_with(const Axis *draws, const Axis *earlier) {
  Value first = draws->steps;
  first.count = earlier->steps.count;
  return value_equal(&draws->names, &earlier->names) && value_equal(&first, &earlier->steps);
}

void plan_adopt_draws(Plan *plan, const Plan *earlier, long seed, const Scene *scene) {
  if (!plan->spans->len) return;
  Axis *own = &g_array_index(plan->axes, Axis, plan->axes->len - 1);
  const Axis *theirs = plan_axis(earlier, earlier->axes->len - 1);
  if (theirs->steps.count > own->steps.count) return;
  Value batches = value_list();
  for (size_t i = 0; i < earlier->batches.count && batch_end(&earlier->batches, i) < (long)theirs->steps.count; i++)
    value_push(&plan->arena, &batches, value_number(earlier->batches.items[i].number));
  value_push(&plan->arena, &batches, value_number((double)theirs->steps.count));
  if (own->steps.count > theirs->steps.count)
    value_push(&plan->arena, &batches, value_number((double)own->steps.count));
  for (int as_first_release = 0; as_first_release < 2; as_first_release++) {
    if (as_first_release) draw_as_first_release(plan->spans);
    Axis draws = axis_from_random(plan->spans, &batches, seed, scene, &plan->arena);
    if (!begins_with(&draws, theirs)) continue;
    *own = draws;
    plan->batches = batches;
    return;
  }
}
