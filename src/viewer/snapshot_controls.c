#include "viewer/snapshot_controls.h"

#include "base/value_text.h"
#include "reference/reference.h"
#include "scene/field_types.h"

static const char *keep(Arena *arena, char *text) {
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_free(text);
  return arena_string(arena, valid);
}

const char *thing_title(const Thing *thing, Arena *arena) {
  const char *name = thing_name(thing);
  if (!thing->number) return thing->type->name;
  return keep(arena, name ? g_strdup_printf("%s  (%s)", name, thing->type->name)
                          : g_strdup_printf("%s %d", thing->type->name, thing->number));
}

static Control control_for(const Engine *engine, const char *label, const char *pin, const Value *value,
                           Arena *arena) {
  Control control = {CONTROL_TEXT, arena_string(arena, label), .pin = pin,
                     .text = keep(arena, value_to_text(value, NOTATION_OPTION))};
  control.edited = pins_find(engine->edits, pin) != NULL;
  control.is_none = value->kind == VALUE_NIL;
  if (value->kind == VALUE_BOOL) control.kind = CONTROL_SWITCH;
  if (value->kind == VALUE_BOOL || value->kind == VALUE_NUMBER)
    control.numbers[0] = value->kind == VALUE_BOOL ? value->boolean : value->number;
  control.count = value->kind == VALUE_NUMBER                                                   ? 1
                  : value->count <= 4 && value_to_numbers(value, control.numbers, value->count) ? (int)value->count
                                                                                                : 0;
  if (control.count) control.kind = CONTROL_NUMBERS;
  return control;
}

static const char *const *choice_texts(const Value *choices, Arena *arena) {
  const char **texts = arena_alloc(arena, (choices->count + 1) * sizeof *texts);
  for (size_t i = 0; i < choices->count; i++)
    texts[i] = keep(arena, value_to_text(&choices->items[i], NOTATION_OPTION));
  return texts;
}

static Control control_of_param(const Engine *engine, const Param *param, Arena *arena) {
  const Value *value = &param->value->root;
  Control control = control_for(engine, param->name, arena_string(arena, param->name), value, arena);
  bool has_min = thing_has(&param->thing, PARAM_MIN), has_max = thing_has(&param->thing, PARAM_MAX);
  if (has_min || has_max)
    control.range = (Range){has_min ? param->min : -FIELD_HUGE, has_max ? param->max : FIELD_HUGE, false};
  control.help = param->help ? keep(arena, g_strdup(param->help)) : NULL;
  control.step = param->step;
  control.step_origin =
      has_min || param->initial->root.kind != VALUE_NUMBER ? param->min : param->initial->root.number;
  Error not_a_colour;
  control.is_hex = value->kind == VALUE_STRING && value->string[0] == '#' &&
                   color_from_value("", value, (Vec3 *)control.numbers, &not_a_colour);
  if (control.is_hex) control.kind = CONTROL_COLOR;
  if (param->choices) control.kind = CONTROL_CHOICE;
  if (param->choices) control.choices = choice_texts(&param->choices->root, arena);
  return control;
}

Section section_of_parameters(const Engine *engine, Arena *arena) {
  const Scene *scene = engine_scene(engine);
  Section section = {"Parameters", g_array_new(false, false, sizeof(Control))};
  for (guint i = 0; i < scene->params->len; i++) {
    Control control = control_of_param(engine, scene->params->pdata[i], arena);
    g_array_append_val(section.controls, control);
  }
  return section;
}

// What no line of text can say is only shown.
static const char *fixed_text(const Thing *thing, const Field *field, Arena *arena) {
  if (field->type == &field_parent)
    return ((const Node *)thing)->parent ? thing_title(&((const Node *)thing)->parent->thing, arena) : "none";
  if (field == &settings_type.fields[SETTINGS_SIZE]) return "follows the window";
  bool is_mesh_list =
      field >= &object_types[0].fields[OBJECT_POSITIONS] && field <= &object_types[0].fields[OBJECT_COLORS];
  return !is_mesh_list ? NULL : thing->set & field_mask(thing->type, field) ? "a list" : "none";
}

static Control control_of_field(const Engine *engine, const Thing *thing, const char *owner, const Field *field,
                                Arena *arena) {
  const char *fixed = fixed_text(thing, field, arena),
             *pin = keep(arena, g_strconcat(owner, ".", field->name, NULL));
  Value value = fixed ? value_string(fixed) : thing_get(thing, field, arena);
  const Material *material = value_thing(&value, "material");
  if (material) value = value_string(material->reference ? material->reference : "its own");
  if (value.kind == VALUE_TEXTURE) value = value_string("an image");
  Control control = control_for(engine, field->name, pin, &value, arena);
  control.help = keep(arena, reference_field_summary(field));
  control.range = field_range(field);
  control.step = field->type == &field_integer ? 1 : 0;
  control.can_clear = !field->initial && !control.is_none && control.kind == CONTROL_NUMBERS;
  if (field->type == &field_color || field->type == &field_reflectance) control.kind = CONTROL_COLOR;
  if (field->type == &field_choice) control.choices = field->choices;
  if (field == &settings_type.fields[SETTINGS_SAMPLES]) {
    static const char *const counts[] = {"1", "4", "16", "64", NULL};
    control.choices = counts;
  }
  if (control.choices) control.kind = CONTROL_CHOICE;
  if (fixed) control.kind = CONTROL_FIXED;
  return control;
}

static void add_uniforms(const Engine *engine, const Material *material, const char *owner, Section *section,
                         Arena *arena) {
  for (guint i = 0; material->shader && i < material->shader->uniforms->len; i++) {
    const Uniform *uniform = &g_array_index(material->shader->uniforms, Uniform, i);
    Value value = uniform_value(uniform, material->uniforms, arena);
    Control control = control_for(
        engine, uniform->name, keep(arena, g_strconcat(owner, ".uniforms.", uniform->name, NULL)), &value, arena);
    control.help = "A uniform of its shader. A comment such as // 1 to 8 after the declaration gives it a slider.";
    control.range = uniform->slider;
    control.step = uniform->kind == UNIFORM_FLOAT ? 0 : 1;
    g_array_append_val(section->controls, control);
  }
}

// A material's fields for the other family of shadings go last.
static bool goes_last(const Thing *thing, int row) {
  if (thing->type != &material_type) return false;
  bool physical = shading_is_physical((Shading)((const Material *)thing)->shading);
  bool is_classic = row >= MATERIAL_AMBIENT && row <= MATERIAL_SHININESS,
       is_physical = row >= MATERIAL_BASE_COLOR && row <= MATERIAL_ROUGHNESS;
  return row == MATERIAL_DESCRIPTION || (physical ? is_classic : is_physical);
}

// Pins find a thing by its name, so that is not edited here.
Section section_of_thing(const Engine *engine, const Thing *thing, Arena *arena) {
  Section section = {thing_title(thing, arena), g_array_new(false, false, sizeof(Control))};
  g_autofree char *owner = edits_name_for(engine_scene(engine), thing);
  if (thing->type == &material_type) add_uniforms(engine, (const Material *)thing, owner, &section, arena);
  for (int i = 0, count = thing->type->field_count; i < 2 * count; i++) {
    const Field *field = &thing->type->fields[i % count];
    if (goes_last(thing, i % count) != (i >= count)) continue;
    if (!type_has_field(thing->type, field) || field->type == &field_uniforms || g_str_equal(field->name, "name"))
      continue;
    Control control = control_of_field(engine, thing, owner, field, arena);
    g_array_append_val(section.controls, control);
  }
  return section;
}
