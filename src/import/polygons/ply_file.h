// The PLY container: a header that declares elements and their properties, then their rows, as text or binary.
#pragma once

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

typedef enum PlyType {
  PLY_NONE = -1,
  PLY_CHAR,
  PLY_UCHAR,
  PLY_SHORT,
  PLY_USHORT,
  PLY_INT,
  PLY_UINT,
  PLY_FLOAT,
  PLY_DOUBLE
} PlyType;

typedef struct PlyProperty {
  const char *name;
  PlyType type, count_type;  // the second is PLY_NONE unless it is a list
  size_t first, count;       // its numbers in the row that was read last
} PlyProperty;

typedef struct PlyElement {
  const char *name;
  uint64_t count;
  size_t first_property, property_count;
} PlyElement;

typedef struct PlyFile {
  const char *start, *at, *end;  // a NUL follows the end
  bool is_text, is_big_endian;
  GArray *elements, *properties;
  GPtrArray *textures;  // the names after "comment TextureFile"
  GArray *row;          // of double
  Arena arena;
} PlyFile;

// Reads the header, and refuses counts that the file is too short for. Clear it also after a failure.
bool ply_open(PlyFile *ply, const GString *file, Error *error);
void ply_clear(PlyFile *ply);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PlyFile, ply_clear)

bool ply_read_row(PlyFile *ply, const PlyElement *element, Error *error);
// The first that has one of these names, which are separated by spaces; else NULL.
const PlyProperty *ply_property(const PlyFile *ply, const PlyElement *element, const char *names);
// Puts the line of a text file's last row before the error's message. Returns false.
bool ply_fail_here(const PlyFile *ply, Error *error);

static inline const double *ply_numbers(const PlyFile *ply, const PlyProperty *property) {
  return &g_array_index(ply->row, double, property->first);
}
