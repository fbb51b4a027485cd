// The kinds of field that only a scene has.
#pragma once

#include "base/thing.h"

extern const FieldType field_color;        // Vec3, not negative
extern const FieldType field_reflectance;  // Vec3, at most 1
extern const FieldType field_rotation;     // Vec3: degrees about X, then Y, then Z
extern const FieldType field_image;        // Image *; the field's `choices` name the generated ones

bool color_from_value(const char *name, const Value *value, Vec3 *color, Error *error);
// For a slot that holds a Thing.
Value field_read_thing(const Field *field, const void *slot, Arena *arena);
// NULL unless the value is a thing of this family.
void *value_thing(const Value *value, const char *family);
