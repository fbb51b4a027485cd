#pragma once

#include "base/value.h"

// A probe's table as text that a student can follow, for a fixed-width font. The caller frees it.
char *probe_to_text(const Value *probe);
