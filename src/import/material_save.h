// Writes values back into a material file, and leaves its comments, order and layout alone.
#pragma once

#include "base/error.h"
#include "base/value.h"

// `changes` is a table. A nil takes the field out, and the members of `uniforms` are changed one by one.
bool material_text_change(GString *text, const Value *changes, Error *error);

// Reads `from` as it is now, changes it, and writes it to `to` in one step. `baseline`, which may be NULL, is the
// file as it was when the editing began: a field that someone else has changed since is a failure, not overwritten.
bool material_file_save(const char *from, const char *to, const Value *changes, const Value *baseline,
                        Error *error);
