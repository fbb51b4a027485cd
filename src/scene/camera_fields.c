#include "scene/camera_fields.h"

#include "base/value_text.h"

// Published poses are often rounded, some to two decimals.
#define ROTATION_TOLERANCE 0.02

static bool parse_intrinsics(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                             Error *error) {
  static const Field parts[] = {{.name = "fx", .range = RANGE_POSITIVE},
                                {.name = "fy", .range = RANGE_POSITIVE},
                                {.name = "cx"},
                                {.name = "cy"}};
  double numbers[4];
  for (size_t i = 0; i < 4; i++) {
    const Value *part = value->count != 4           ? NULL
                        : value->kind == VALUE_LIST ? &value->items[i]
                                                    : value_get(value, parts[i].name);
    if (!part)
      return fail_expected(error, field->name, "{ fx, fy, cx, cy } in pixels, as a list or by name", value);
    if (!field_number.parse(&parts[i], part, thing, origin, &numbers[i], error))
      return error_prepend(error, "%s.", field->name);
  }
  g_auto(Arena) arena = {0};
  Value list = value_numbers(&arena, numbers, 4);
  *(Document **)slot = document_new(&list);
  return true;
}

const FieldType field_intrinsics = {.lua_type = "number[]|{ fx: number, fy: number, cx: number, cy: number }",
                                    .size = sizeof(Document *),
                                    .holds = HOLDS_RESOURCE,
                                    .parse = parse_intrinsics,
                                    .read = field_read_document};

// Four rows or the upper three, in lists of their own or run together.
static bool read_rows(const Value *value, double rows[16]) {
  if (value->kind != VALUE_LIST) return false;
  if (value->count == 12 || value->count == 16) return value_to_numbers(value, rows, value->count);
  bool read = value->count == 3 || value->count == 4;
  for (size_t i = 0; read && i < value->count; i++) read = value_to_numbers(&value->items[i], rows + 4 * i, 4);
  return read;
}

static bool check_rotation(const Field *field, const Affine *pose, Error *error) {
  for (int i = 0; i < 3; i++)
    for (int j = i; j < 3; j++)
      if (fabs(v3_dot(pose->axis[i], pose->axis[j]) - (i == j)) > ROTATION_TOLERANCE)
        return fail(error, "%s scales or shears; its first three columns must have length 1 and be at right angles",
                    field->name);
  return affine_determinant(pose) > 0 ||
         fail(error,
              "%s mirrors; its columns must be right, up and backward, and an OpenCV pose needs both its "
              "second and third negated",
              field->name);
}

static bool parse_pose(const Field *field, const Value *value, Thing *thing, const Origin *origin, void *slot,
                       Error *error) {
  double rows[16] = {[15] = 1};
  if (!read_rows(value, rows)) return fail_expected(error, field->name, "four rows of four numbers", value);
  for (int i = 0; i < 16; i++)
    if (!field_check_range(field, rows[i], error)) return false;
  if (fabs(rows[12]) + fabs(rows[13]) + fabs(rows[14]) + fabs(rows[15] - 1) > 1e-5)
    return fail(error, "%s must end in the row 0, 0, 0, 1, with the position in its last column; is it transposed?",
                field->name);
  g_auto(Arena) arena = {0};
  Affine pose = affine_identity();
  Value columns = value_list();
  for (int i = 0; i < 4; i++) {
    Vec3 column = v3(rows[i], rows[4 + i], rows[8 + i]);
    if (i < 3) pose.axis[i] = column;
    value_push(&arena, &columns, value_vec3(&arena, column));
  }
  if (!check_rotation(field, &pose, error)) return false;
  *(Document **)slot = document_new(&columns);
  return true;
}

const FieldType field_pose = {.lua_type = "number[][]",
                              .size = sizeof(Document *),
                              .holds = HOLDS_RESOURCE,
                              .parse = parse_pose,
                              .read = field_read_document};
