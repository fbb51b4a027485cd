// --random: Latin-hypercube draws (McKay et al. 1979). Each span is cut into as many strata as there are draws, and
// each stratum is used once.
#include "base/hash.h"
#include "sweep/plan.h"

typedef struct Dice {
  uint64_t key, throws;
} Dice;

static double throw(Dice * dice) { return hash_fraction(hash_word(dice->key, dice->throws++)); }

// `count` shares from 0 to 1, one in each stratum, shuffled.
static double *stratified(Dice *dice, long count) {
  double *shares = g_new0(double, count);
  for (long i = 0; i < count; i++) {
    long other = (long)(throw(dice) * (double)(i + 1));
    shares[i] = shares[other];
    shares[other] = ((double)i + throw(dice)) / (double)count;
  }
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

static void draw_component(const Axis *span, size_t component, const double *shares, long count, double *drawn) {
  double low = INFINITY, high = -INFINITY;
  for (size_t i = 0; i < span->steps.count; i++) {
    const Value *value = &span->steps.items[i].items[0];
    low = lesser(low, value->kind == VALUE_NUMBER ? value->number : value->items[component].number);
    high = greater(high, value->kind == VALUE_NUMBER ? value->number : value->items[component].number);
  }
  for (long i = 0; i < count; i++)
    drawn[4 * i + (long)component] =
        span->logarithmic ? low * pow(high / low, shares[i]) : lerp(low, high, shares[i]);
}

static void draw_axis(const Axis *span, const Scene *scene, Dice *dice, Axis *draws, size_t column, Arena *arena) {
  const char *name = span->names.items[0].string;
  const Param *param = param_find(scene, name, NULL);
  const Field *field = axis_field(scene, name);
  long count = (long)draws->steps.count;
  bool listed = field && (field->type == &field_pixels || field == &settings_type.fields[SETTINGS_SAMPLES]);
  size_t components = listed ? 0 : span_components(span, param);
  g_autofree double *drawn = g_new0(double, 4 * count);
  g_autofree double *picks = stratified(dice, count);
  for (size_t c = 0; c < components; c++) {
    g_autofree double *shares = stratified(dice, count);
    draw_component(span, c, shares, count, drawn);
  }
  for (long i = 0; i < count; i++) {
    double number = param                                    ? param_snap(param, drawn[4 * i])
                    : field && field->type == &field_integer ? round(drawn[4 * i])
                                                             : drawn[4 * i];
    draws->steps.items[i].items[column] =
        components > 1 ? value_numbers(arena, drawn + 4 * i, components)
        : components   ? value_number(number)
                       : span->steps.items[(size_t)(picks[i] * (double)span->steps.count)].items[0];
  }
}

Axis axis_from_random(const GArray *spans, long count, long seed, const Scene *scene, Arena *arena) {
  Axis draws = {value_list(), value_list()};
  for (long i = 0; i < count; i++)
    value_push(
        arena, &draws.steps,
        (Value){.kind = VALUE_LIST, .count = spans->len, .items = arena_alloc(arena, spans->len * sizeof(Value))});
  for (guint i = 0; i < spans->len; i++) {
    const Axis *span = &g_array_index(spans, Axis, i);
    value_push(arena, &draws.names, span->names.items[0]);
    draw_axis(span, scene, &(Dice){hash_word(hash_word(0, (uint64_t)seed), i)}, &draws, i, arena);
  }
  return draws;
}
