// Values that hold whatever the script assigns. --set, a sweep's cell and an edit in the window are all pins.
#pragma once

#include "scene/address.h"

typedef struct Pin {
  char *name;  // a parameter, or THING.FIELD, which may go on to a component or a uniform
  char *text;  // as after --set
  bool used;
  bool lenient;  // an edit in the window: dropped, not an error, when the scene no longer takes it
} Pin;

typedef GPtrArray Pins;  // of Pin

Pins *pins_new(void);
Pins *pins_copy(const Pins *pins);  // with none used; NULL gives an empty list
Pin *pins_find(const Pins *pins, const char *name);
// Replaces a pin of that name.
Pin *pins_set(Pins *pins, const char *name, const char *text);
void pins_remove(Pins *pins, const char *name);

// The field that a pin's name means on this thing, or NULL. `detail` gets what follows the field and its dot, or
// "".
const Field *pin_field(const char *pin_name, const Thing *thing, const char **detail);

// Applies, as one layer, the thing's pins on these fields.
bool pins_apply(Pins *pins, Thing *thing, FieldMask fields, Error *error);
// Leaves `value` alone if the parameter has no pin.
bool pins_value_for_param(Pins *pins, const Param *param, Arena *arena, Value *value, Error *error);
// Fails on the first pin that nothing took, and suggests a name.
bool pins_check_used(const Scene *scene, Error *error);
// Whether a pin of this name would be taken by the scene as it stands. Fails as pins_check_used does.
bool pins_check_name(const Scene *scene, const char *name, Error *error);
