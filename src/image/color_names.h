#pragma once

#include <stdint.h>

typedef struct NamedColor {
  const char *name;
  uint32_t hex;
} NamedColor;

// The named colours of CSS Color Level 4; the last has no name.
extern const NamedColor css_colors[];
