// What the readers of the model formats share while they fill a Model.
#pragma once

#include "scene/model.h"

void model_warn(Model *model, const char *format, ...) G_GNUC_PRINTF(2, 3);
// Passes the model's warnings and files on to a scene that uses it.
void model_report(const Model *model, Scene *scene, SourceRole role);

// A file that another names, as exporters write such names: with backslashes, in another letter case, or by a path
// on the author's machine. The caller frees it; it may not exist.
char *model_locate(Model *model, const char *namer, const char *name);
// A table for a map field; nil, after a warning, when the file is missing.
Value model_map_from_file(Model *model, const char *namer, const char *name);
// The same for an image inside the model, which takes over the reference.
Value model_map_from_image(Model *model, Image *image);

// These copy strings, skip nils, and bring numbers into the field's range, since exporters overshoot.
void model_put(Model *model, Value *table, const char *key, Value value);
void model_put_number(Model *model, Value *table, const char *key, double number, double most);
void model_put_color(Model *model, Value *table, const char *key, Vec3 color, double most);
