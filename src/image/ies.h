// Measured lamps: photometric files of IES LM-63, 1986 to 2019, type C.
#pragma once

#include "image/image.h"

// Candela as one channel of floats, to be interpolated bilinearly. Row y is the vertical angle 180·y/(height - 1)
// degrees, and column x the horizontal angle 360·x/(width - 1) degrees. The file's symmetry is unfolded.
Image *ies_read(const char *path, Error *error);
// The same from a file's text, which this changes. A failure has its line, but no file.
Image *ies_parse(char *text, Error *error);
