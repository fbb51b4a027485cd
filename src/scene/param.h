// A value that a script asks for, and that a slider, --set or a sweep can change.
#pragma once

#include "base/thing.h"

typedef struct Scene Scene;

enum { PARAM_MIN, PARAM_MAX, PARAM_STEP };

typedef struct Param {
  Thing thing;
  double min, max, step;
  Document *choices, *sweep;
  char *help;
  char *name;
  Document *initial, *value;  // a number, a boolean, a string or a vector
} Param;

extern const ThingType param_type;

// Adds it to the scene, with its pin's value if it has one. `options` may be NULL.
Param *param_declare(Scene *scene, const char *name, const Value *initial, const Value *options,
                     const Origin *origin, Error *error);
// `error` may be NULL.
Param *param_find(const Scene *scene, const char *name, Error *error);
// Reads the text after --set as this parameter's kind of value, and checks it.
bool param_parse(const Param *param, const char *text, Arena *arena, Value *value, Error *error);
// From its min to its max, where it has them.
Range param_range(const Param *param);
// The nearest number that its slider could give.
double param_snap(const Param *param, double number);
