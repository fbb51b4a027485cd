// Documents made from the field tables and the API's tables.
#pragma once

#include "script/api.h"

// docs/reference.md
void reference_write_manual(GString *out);
// Annotations for the Lua language server.
void reference_write_stubs(GString *out);
// A JSON Schema for material files.
void reference_write_schema(GString *out);

// The help, then the unit, range and default. The caller frees it.
char *reference_field_summary(const Field *field);
// "a, b?" from "a: number; b?: string". The caller frees it.
char *reference_parameter_names(const ApiFunction *function, bool marks_optional);
