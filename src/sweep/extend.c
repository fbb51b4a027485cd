// --extend: where each cell of the folder's sweep lies in the larger one.
#include "base/value_text.h"
#include "sweep/sweep.h"

// What a name that the earlier sweep did not vary stood at: its --set or option, or its parameter's default.
static Value held_value(const Sweep *sweep, const Earlier *earlier, const char *name, Arena *arena) {
  const Scene *scene = sweep->session->scene;
  const Value *identity = &earlier->identity->root, *pin = value_get(value_get(identity, "set"), name);
  const Param *param = param_find(scene, name, NULL);
  if (pin && pin->kind == VALUE_STRING)
    return axis_takes_text(scene, name) ? *pin : value_from_option(arena, pin->string);
  if (axis_is_option(scene, name) && value_get(identity, name)) return *value_get(identity, name);
  return param ? param->initial->root : value_nil();
}

// Equal for cells that set the same. `held` has every name, and what it stands at where `values` leaves it alone.
static char *key_of(const Value *values, const Value *held) {
  GString *key = g_string_new("");
  for (const Value *name = held->items; name < held->items + held->count; name++) {
    const Value *value = value_get(values, name->key);
    value_write(g_string_append(key, key->len ? ", " : ""), value ? value : name, NOTATION_JSON);
  }
  return g_string_free(key, false);
}

static bool check_nothing_dropped(const Plan *plan, const Plan *earlier, const Value *held, Error *error) {
  g_auto(Arena) arena = {0};
  Value names = plan_values(earlier, 0, &arena);
  for (size_t i = 0; i < names.count; i++)
    if (!value_get(held, names.items[i].key))
      return fail(error, "it varies %s, and this command does not", names.items[i].key);
  for (guint i = 0; i < earlier->outputs->len; i++)
    if (!plan_find_output(plan, plan_output(earlier, i)->name))
      return fail(error, "it saves %s, and this command does not", plan_output(earlier, i)->name);
  return true;
}

static bool fail_on_cell(long cell, const Value *values, Error *error) {
  g_autofree char *text = value_to_text(values, NOTATION_LUA);
  return fail(error, "this command would drop its cell %ld, %.300s", cell, text);
}

// Cells may repeat, as random picks do. Those of one key are chained in order, so each is matched once.
static bool match(const Plan *plan, const Plan *earlier, const Value *held, long *places, Error *error) {
  g_autoptr(GHashTable) firsts =
      g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);  // to a cell plus one
  g_autofree gsize *nexts = g_new(gsize, plan->cells);
  g_auto(Arena) arena = {0};
  for (long cell = plan->cells; cell-- > 0; arena_reset(&arena)) {
    Value values = plan_values(plan, cell, &arena);
    char *key = key_of(&values, held);
    nexts[cell] = GPOINTER_TO_SIZE(g_hash_table_lookup(firsts, key));
    g_hash_table_insert(firsts, key, GSIZE_TO_POINTER(cell + 1));
  }
  for (long cell = 0; cell < earlier->cells; cell++, arena_reset(&arena)) {
    Value values = plan_values(earlier, cell, &arena);
    g_autofree char *key = key_of(&values, held);
    places[cell] = (long)GPOINTER_TO_SIZE(g_hash_table_lookup(firsts, key)) - 1;
    if (places[cell] < 0) return fail_on_cell(cell, &values, error);
    g_hash_table_insert(firsts, g_steal_pointer(&key), GSIZE_TO_POINTER(nexts[places[cell]]));
  }
  return true;
}

long *sweep_match_cells(const Sweep *sweep, const Earlier *earlier, Error *error) {
  g_auto(Arena) arena = {0};
  Value held = plan_values(&sweep->plan, 0, &arena);
  for (Value *name = held.items; name < held.items + held.count; name++)
    *name = value_keyed(name->key, held_value(sweep, earlier, name->key, &arena));
  g_autofree long *places = g_new(long, earlier->plan.cells);
  bool matched = earlier_has_same_options(sweep, earlier, error) &&
                 check_nothing_dropped(&sweep->plan, &earlier->plan, &held, error) &&
                 match(&sweep->plan, &earlier->plan, &held, places, error);
  return matched ? g_steal_pointer(&places) : NULL;
}
