// The stage's materials as rows of a uniform table, in pages of one block each.
#pragma once

#include "raster/device.h"

typedef struct TableEntry {
  int row;        // equal materials share one
  uint64_t kind;  // equal for materials that differ in nothing but their row, and so share a program and textures
} TableEntry;

// A zeroed one is empty. It is filled anew for each stage.
typedef struct MaterialTable {
  GpuBuffer buffer;
  TableEntry *entries;  // by the stage's materials
  bool row_per_page;    // there are so few that each has its own page and draws, which sort by depth better
  int rows_per_page;
  size_t page_stride, page_bytes;
} MaterialTable;

void material_table_fill(MaterialTable *table, const Stage *stage, const GpuLimits *limits);
void material_table_clear(MaterialTable *table);
void material_table_bind_page(const MaterialTable *table, guint material);

static inline int material_table_page(const MaterialTable *table, guint material) {
  return table->entries[material].row / table->rows_per_page;
}
static inline int material_table_row_on_page(const MaterialTable *table, guint material) {
  return table->entries[material].row % table->rows_per_page;
}
