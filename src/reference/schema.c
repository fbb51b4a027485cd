#include "base/value_text.h"
#include "reference/reference.h"
#include "scene/field_types.h"
#include "scene/scene.h"

static void write_string(GString *out, const char *text) {
  Value value = value_string(text);
  value_write(out, &value, NOTATION_JSON);
}

static char *number_schema(const Field *field) {
  Range range = field_range(field);
  GString *schema = g_string_new(field->type == &field_integer ? "\"type\": \"integer\"" : "\"type\": \"number\"");
  if (range.max != 0)
    g_string_append_printf(schema, ", \"%s\": %g", range.above_min ? "exclusiveMinimum" : "minimum", range.min);
  if (range.max != 0 && range.max < FIELD_HUGE) g_string_append_printf(schema, ", \"maximum\": %g", range.max);
  return g_string_free(schema, false);
}

static void write_choices(GString *out, const char *keyword, const char *const *choices) {
  g_string_append_printf(out, "\"%s\": [", keyword);
  for (int i = 0; choices[i]; i++) g_string_append_printf(out, i ? ", \"%s\"" : "\"%s\"", choices[i]);
  g_string_append_c(out, ']');
}

static void write_values(GString *out, const Field *field) {
  const FieldType *type = field->type;
  g_autofree char *number = number_schema(field);
  if (type->components) {
    g_string_append_printf(
        out, "\"anyOf\": [{%s}, {\"type\": \"array\", \"items\": {%s}, \"minItems\": %d, \"maxItems\": %d}%s]",
        number, number, type->components, type->components,
        type->components == 3 ? ", {\"type\": \"string\"}" : "");
  } else if (type == &field_choice) {
    write_choices(out, "enum", field->choices);
  } else if (type == &field_map) {
    g_string_append(
        out, "\"anyOf\": [{\"$ref\": \"#/definitions/map/properties/file\"}, {\"$ref\": \"#/definitions/map\"}]");
  } else if (type == &field_number || type == &field_integer) {
    g_string_append(out, number);
  } else {
    g_string_append_printf(out, "\"type\": \"%s\"%s",
                           type == &field_bool       ? "boolean"
                           : type == &field_uniforms ? "object"
                                                     : "string",
                           field->choices ? ", " : "");
    if (field->choices) write_choices(out, "examples", field->choices);
  }
}

static void write_properties(GString *out, const ThingType *type) {
  for (const Field *field = type->fields; field < type->fields + type->field_count; field++) {
    g_autofree char *summary = reference_field_summary(field);
    for (int i = 0; i <= (field->alias != NULL); i++) {
      g_string_append_printf(out, "%s\n    \"%s\": {\"description\": ", field > type->fields ? "," : "",
                             i ? field->alias : field->name);
      write_string(out, summary);
      write_values(g_string_append(out, ", "), field);
      g_string_append_c(out, '}');
    }
  }
}

void reference_write_schema(GString *out) {
  g_string_append(out, "{\n"
                       "  \"$schema\": \"http://json-schema.org/draft-07/schema#\",\n"
                       "  \"title\": \"A moonlit material\",\n"
                       "  \"type\": \"object\",\n"
                       "  \"additionalProperties\": false,\n"
                       "  \"allowComments\": true,\n"
                       "  \"allowTrailingCommas\": true,\n"
                       "  \"properties\": {\n"
                       "    \"$schema\": {\"type\": \"string\"},\n"
                       "    \"extends\": {\"description\": \"A name or a path to start from. A file that names "
                       "itself means the preset.\", \"type\": \"string\"},");
  write_properties(out, &material_type);
  g_string_append(out, "\n"
                       "  },\n"
                       "  \"definitions\": {\"map\": {\"type\": \"object\", \"additionalProperties\": false, "
                       "\"required\": [\"file\"], \"properties\": {");
  write_properties(out, &map_type);
  g_string_append(out, "\n  }}}\n}\n");
}
