// The material files that ship with moonlit.
#pragma once

#include "base/error.h"

// Sorted. The classic ones are those that carry a row of the published table.
GStrv preset_names(bool only_classic);
// Where a preset of this name would be. Letter case, and space or hyphen for underscore, make no difference.
char *preset_path(const char *name);
// Whether the file is a preset that a package installed, rather than one in a source tree or the user's own.
bool preset_is_installed(const char *path);
