#include "scene/field_types.h"

#include <string.h>

#include "base/value_text.h"
#include "image/color.h"
#include "scene/scene.h"

// Whether a number was written as 0xrrggbb. A glow may well be 50000, but a brightness is not given to the last
// digit, as 0x00ff00 = 65280 is.
static bool is_hex_color(const char *name, double number) {
  if (number != floor(number) || number > 0xffffff) return false;
  if (number < 10000) return number == 0xff && !strstr(name, "emissi");
  return fmod(number, pow(10, floor(log10(number)) - 2)) != 0;
}

bool color_from_value(const char *name, const Value *value, Vec3 *color, Error *error) {
  if (value->kind == VALUE_NUMBER && is_hex_color(name, value->number))
    return fail(error,
                "%s is 0x%06x, which as one number is a grey %d times as bright as white; did you mean \"#%06x\"? "
                "(For that grey, give three numbers.)",
                name, (int)value->number, (int)value->number, (int)value->number);
  if (value->kind == VALUE_STRING)
    return color_from_text(value->string, color, error) || error_prepend(error, "%s: ", name);
  if (value->kind != VALUE_NUMBER && !value_to_numbers(value, color->at, 3))
    return fail_expected(error, name, "a colour: three numbers, one number, \"#rrggbb\" or a CSS name", value);
  return field_parse_numbers(&(Field){.name = name, .range = RANGE_NOT_NEGATIVE}, value, 3, true, color->at, error);
}

static bool parse_color(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                        Error *error) {
  return color_from_value(field->name, value, slot, error);
}

const FieldType field_color = {.lua_type = "ml.Color",
                               .size = sizeof(Vec3),
                               .components = 3,
                               .parse = parse_color,
                               .read = field_read_vector,
                               .range = RANGE_NOT_NEGATIVE};

static bool parse_reflectance(const Field *field, const Value *value, Thing *thing, const Origin *origin,
                              void *slot, Error *error) {
  if (!color_from_value(field->name, value, slot, error)) return false;
  Vec3 color = *(Vec3 *)slot;
  if (v3_largest(color) <= 1 + 1e-9) return true;  // a mix of two ones may round up
  fail_expected(error, field->name, "from 0 to 1, as a share of the light", value);
  if (v3_largest(color) < 2 || v3_largest(color) > 255)
    return error_append(error, "; for codes up to 255, write \"#rrggbb\"");
  return error_append(error, "; for codes up to 255, write \"#rrggbb\", here \"#%02x%02x%02x\"", (int)color.x,
                      (int)color.y, (int)color.z);
}

const FieldType field_reflectance = {.lua_type = "ml.Color",
                                     .size = sizeof(Vec3),
                                     .components = 3,
                                     .parse = parse_reflectance,
                                     .read = field_read_vector,
                                     .range = RANGE_UNIT};

static bool parse_quaternion(const Value *value, Vec3 *angles, Error *error) {
  double q[4];
  if (!value_to_numbers(value, q, 4) || !isnormal(q[0] * q[0] + q[1] * q[1] + q[2] * q[2] + q[3] * q[3]))
    return fail_expected(error, "rotation.quaternion", "four finite numbers { x, y, z, w } that are not all 0",
                         value);
  Affine rotation = affine_from_quaternion(q);
  *angles = affine_to_euler(&rotation);
  return true;
}

static bool parse_rotation(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                           Error *error) {
  if (value->kind == VALUE_LIST || value_get(value, "x"))
    return field_parse_numbers(field, value, 3, false, slot, error);
  if (value->count == 1 && value_get(value, "quaternion")) return parse_quaternion(value->items, slot, error);
  const Value *axis_value = value_get(value, "axis"), *angle_value = value_get(value, "angle");
  if (!axis_value || !angle_value || value->count != 2)
    return fail_expected(error, field->name,
                         "three angles in degrees, { axis = v, angle = a } or { quaternion = { x, y, z, w } }",
                         value);
  Vec3 axis;
  double angle = 0;
  if (!field_direction.parse(&(Field){.name = "rotation.axis"}, axis_value, thing, origin, &axis, error) ||
      !field_number.parse(&(Field){.name = "rotation.angle"}, angle_value, thing, origin, &angle, error))
    return false;
  Affine rotation = affine_from_axis_angle(axis, angle);
  *(Vec3 *)slot = affine_to_euler(&rotation);
  return true;
}

const FieldType field_rotation = {
    .lua_type = "ml.Vector|{ axis: ml.Vector, angle: number }|{ quaternion: number[] }",
    .size = sizeof(Vec3),
    .components = 3,
    .parse = parse_rotation,
    .read = field_read_vector};

static bool parse_image(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                        Error *error) {
  Scene *scene = thing->owner;
  if (value->kind == VALUE_TEXTURE) {
    *(Image **)slot = resource_ref(value->pointer);
  } else if (value->kind == VALUE_STRING) {
    *(Image **)slot = scene->importer->image(scene, value->string, field->choices, origin, error);
  } else {
    return fail_expected(error, field->name, "a path, the name of a generated image, or an ml.texture", value);
  }
  return *(Image **)slot != NULL;
}

static Value read_image(const Field *field, const void *slot, Arena *arena) {
  Image *image = *(Image *const *)slot;
  return image->source ? value_string(image->source) : (Value){.kind = VALUE_TEXTURE, .pointer = image};
}

const FieldType field_image = {.lua_type = "string|ml.Image",
                               .size = sizeof(Image *),
                               .holds = HOLDS_RESOURCE,
                               .names_files = true,
                               .parse = parse_image,
                               .read = read_image};

Value field_read_thing(const Field *field, const void *slot, Arena *arena) {
  return (Value){.kind = VALUE_THING, .pointer = *(void *const *)slot};
}

void *value_thing(const Value *value, const char *family) {
  Thing *thing = value->kind == VALUE_THING ? value->pointer : NULL;
  return thing && strcmp(thing->type->family, family) == 0 ? thing : NULL;
}
