// CSV as spreadsheets save it.
#pragma once

#include <stdio.h>

#include "base/error.h"
#include "base/value.h"

typedef struct Csv {
  Value header;  // a list of strings, which carries its line
  Value rows;    // a list of tables of strings, keyed by the header, each with its line. Empty cells and rows are
                 // left out. A first column of row labels may lack a name; its key is ""
  char separator;
  bool shows_decimal_commas, shows_decimal_points;  // in some cell that can mean nothing else
} Csv;

// `text` ends in a NUL. An error carries its line.
bool csv_parse(const char *text, Arena *arena, Csv *csv, Error *error);
// Turns a cell into a number if it is one, with a decimal point or comma. Fails on one such as 1,234 that could
// mean two.
bool csv_convert(const Csv *csv, Value *cell, Error *error);
// The rows. A column becomes numbers only if each of its cells is a plain one, so identifiers such as 02691156 and
// 1e5832 stay whole. Those that `text_columns` names, which ends in NULL, stay text in any case.
Document *csv_read_file(const char *path, const char *const *text_columns, Error *error);
// Quoted if need be. With `is_text`, what a spreadsheet would run as a formula gets an apostrophe in front.
void csv_write_cell(FILE *out, const char *cell, bool is_text);
