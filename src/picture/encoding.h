// From display light between 0 and 1 to the codes that a screen expects.
#pragma once

#include "image/image.h"
#include "scene/settings.h"

// From 0 to 1, by the settings' encoding; or not at all, or twice, if that is their fault.
double encode_value(const Settings *settings, double linear);

typedef struct CodeTable CodeTable;

// The same as a table. It lasts until this thread asks for one of another encoding.
const CodeTable *code_table(const Settings *settings);
// Fills row y of an 8-bit image from as many floats. Alpha is not encoded.
void encode_row(const CodeTable *table, const float *pixels, bool dithers, int y, Image *display);
