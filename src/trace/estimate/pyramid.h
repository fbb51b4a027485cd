// Surfels, and ever coarser groups of them. A cell of each level covers 2 × 2 cells of the one below, and has a
// surfel for each surface that shows in those. Light is averaged up the levels and interpolated down again, so it
// is shared along a surface and never across an edge.
#pragma once

#include "rays/ray.h"
#include "trace/estimate/scratch.h"
#include "trace/estimates.h"

enum { MAX_LEVELS = 10, TILE_LEVEL = 4 };  // a cell of that level is one tile

enum { MAX_GROUPS = 48 };  // in one cell; further surfels join the most like of those
enum { SURFEL_CLASSES = 8 };

typedef struct Surfel {
  vec3 position, normal;  // the smooth one, towards the light that it receives
  float cell_size;        // of the finest level, in metres at its depth
  float area;             // in such cells
  // Only surfels of one class, in the low bits, are grouped. The rest tell flat triangles apart; 0 for any other.
  uint32_t kind;
  uint16_t x, y;  // its cell
} Surfel;

static inline bool surfel_is_flat(const Surfel *surfel) { return surfel->kind >= SURFEL_CLASSES; }

typedef struct Span {
  uint32_t first, count;
} Span;

// Bilinear among the four nearest cells of the next level. The first is the surfel's own group.
typedef struct Link {
  vec4 weights;
  uint32_t parents[4];
} Link;

typedef struct Level {
  int width, height;
  Span *cells;
  Span *tiles;  // above TILE_LEVEL, a surfel belongs to the tile at its cell's top left corner
  Surfel *surfels;
  Link *links;
  _Atomic size_t count;
  size_t capacity;
  Scratch memory[4];  // of the four arrays
} Level;

// A tile that borders a used one has its groups, and a used one its links too.
typedef enum TileUse { TILE_UNUSED, TILE_BORDERS, TILE_USED } TileUse;

typedef struct Pyramid {
  Level levels[MAX_LEVELS];
  const struct World *world;  // whose walls part the groups; may be NULL
  int columns, rows;          // of tiles
  // For each tile: it shows only one smooth surface. Each cell has its front, and all or none have a second surfel.
  bool *is_sheet;
  Scratch sheets;
  Scratch readiness;  // a TileUse for each: what it has been built for
  bool is_begun, is_whole;
} Pyramid;

#define EACH_IN_SPAN(index, span) \
  for (uint32_t index = (span).first, end_##index = index + (span).count; index < end_##index; index++)

static inline int pyramid_tile_count(const Pyramid *pyramid) { return pyramid->columns * pyramid->rows; }
static inline Span level_cell(const Level *level, int x, int y) {
  bool is_within = (unsigned)x < (unsigned)level->width && (unsigned)y < (unsigned)level->height;
  return is_within ? level->cells[y * level->width + x] : (Span){0};
}

// Makes the finest level empty, with room for `capacity` surfels.
bool pyramid_start(Pyramid *pyramid, int width, int height, size_t capacity, Error *error);
// Builds what is missing of the other levels. With a TileUse for each tile, only up to TILE_LEVEL and for that use;
// with NULL, all.
bool pyramid_provide(Pyramid *pyramid, const uint8_t *tiles, Error *error);
void pyramid_clear(Pyramid *pyramid);

// From 0 to 1: how surely two surfels of this level lie on one surface. The smooth curve between them may turn.
static inline float surfels_likeness(const Surfel *a, const Surfel *b, int level) {
  if (a->kind == b->kind && surfel_is_flat(a)) return 1;
  float turn = (1 - dot(a->normal, b->normal)) * (level < 2 ? 2.5F : 4);
  float step =
      fabsf(dot(a->position - b->position, a->normal + b->normal)) / (a->cell_size * (float)(2 + (1 << level)));
  return a->kind % SURFEL_CLASSES == b->kind % SURFEL_CLASSES ? maxf(1 - turn - step, 0) : 0;
}

// Whether something stands on a flat surface between two of its groups, as a shelf does on a wall.
bool pyramid_parts(const Pyramid *pyramid, const Surfel *a, int level, const Surfel *b, int its_level);
// The area of the surface around a surfel of the finest level, within a block of 2 × 2 tiles.
float pyramid_area_around(const Pyramid *pyramid, uint32_t surfel);

// Calls `work` for each tile, on all cores; or for none more, once the picture has been cancelled.
void pyramid_each_tile(const Pyramid *pyramid, void (*work)(void *user, int tile), void *user);
