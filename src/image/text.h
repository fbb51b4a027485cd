// Text on images, in DejaVu Sans. A size is the height of a line in pixels.
#pragma once

#include "image/paint.h"

const char *text_font_file(void);
// Call before the others; later calls cost nothing.
bool text_load_font(Error *error);
// Of the widest line.
int text_width(const char *text, int size);
int text_height(const char *text, int size);
// (x, y) is the top left.
void text_paint(Image *image, const char *text, int x, int y, int size, Ink ink);
// The caller frees these: the text with line breaks added at spaces, and with each line cut short by an ellipsis.
char *text_wrap(const char *text, int size, int width);
char *text_shorten(const char *text, int size, int width);
