// The material files that ship with moonlit.
#pragma once

#include "base/error.h"

// Sorted. The classic ones are those that carry a row of the published table.
GStrv preset_names(bool only_classic);
// As a preset's file would spell it: in lower case, with underscores for spaces and hyphens. The caller frees it.
char *preset_spelling(const char *name);
// Where a preset of this name, in any spelling, would be.
char *preset_path(const char *name);
// `path` may be NULL.
bool path_is_preset(const char *path);
// Whether the file is a preset that a package installed, rather than one in a source tree or the user's own.
bool preset_is_installed(const char *path);
