#include "trace/estimate/surfels.h"

#include <stdatomic.h>

enum { MAX_LAYERS = 17, MAX_IN_CELL = 3 * MAX_LAYERS, TILE_CELLS = SURFEL_TILE * SURFEL_TILE };

#define STEEPEST_FACET 0.15F  // the slope of one of a smooth surface, over the one beside it

typedef struct Search {
  Surfels *surfels;
  const World *world;
  const SurfelGrid *grid;
  vec3 eye, backward;
  float cell_size;  // at a depth of 1, or in metres if orthographic
} Search;

// One tile's surfels, before they have their place.
typedef struct Found {
  Surfel *surfels;
  SurfelHit *hits;
  uint32_t count;
  Point last;  // the next is likely to lie on its triangle
} Found;

// The rasteriser draws a surface however faint it is.
static const HitFilter drawn_surfaces = {.min_opacity = 1e-30F, .culls_backs = true};

static inline void add_surfel(Found *found, const Surfel *front, SurfelRole role, const Point *point, vec3 view) {
  float side = role == SURFEL_BEHIND || role == SURFEL_INSIDE ? -1 : 1;
  vec3 face = point->face * side;
  Surfel *surfel = &found->surfels[found->count];
  *surfel = *front;
  surfel->position = point->position + face * point->margin;
  surfel->normal = point->smooth * side;
  surfel->kind =
      role |
      (point->is_flat ? mix_bits(mix_bits(point->hit.object + 1) + point->hit.triangle) * SURFEL_CLASSES : 0);
  found->hits[found->count++] =
      (SurfelHit){.face = {face[0], face[1], face[2]}, .view = {view[0], view[1], view[2]}, .hit = point->hit};
}

// Takes a ray on from a surface that it has met.
static inline void look_behind(const World *world, const Point *point, Ray *ray, Hit *hit) {
  ray->origin = point->position - point->face * point->margin;
  ray->length -= hit->distance;
  rays_first_hit(world, ray, &drawn_surfaces, hit);
}

float surfels_depth_along(const World *world, Ray ray) {
  float depth = 0;
  Hit hit;
  rays_first_hit(world, &ray, &drawn_surfaces, &hit);
  for (int layer = 0; hit.object != NO_OBJECT && layer < MAX_LAYERS; layer++) {
    Point point;
    point_of_hit(world, &ray, &hit, &point);
    depth += hit.distance;
    if (!material_shows_what_is_behind(point.material->staged) && !point.material->is_glass) return depth;
    look_behind(world, &point, &ray, &hit);
  }
  return depth + ray.length;
}

static inline void add_cell(const Search *search, Found *found, int x, int y, Ray ray, Hit hit) {
  const World *world = search->world;
  for (int layer = 0; hit.object != NO_OBJECT && layer < MAX_LAYERS; layer++) {
    Point *point = &found->last;
    point_move_to_hit(world, &ray, &hit, point);
    const StageMaterial *material = point->material->staged;
    float depth = world->camera.view.orthographic ? 1 : dot(search->eye - point->position, search->backward);
    Surfel front = {
        .cell_size = maxf(search->cell_size * depth, 1e-30F), .area = 1, .x = (uint16_t)x, .y = (uint16_t)y};
    add_surfel(found, &front, SURFEL_FRONT, point, -ray.direction);
    unsigned roles = surfel_roles_of(material);
    if (roles & HAS_FAR_SIDE)
      add_surfel(
          found, &front,
          material->features & FEATURE_SUBSURFACE && !material->is_traced_glass ? SURFEL_INSIDE : SURFEL_BEHIND,
          point, -ray.direction);
    if (roles & HAS_COAT) add_surfel(found, &front, SURFEL_COAT, point, -ray.direction);
    if (!material_shows_what_is_behind(material)) return;
    look_behind(world, point, &ray, &hit);
  }
}

// Morton's order makes the tightest packets, here and for the rays that later leave the surfels.
static inline int column_in_tile(int index) {
  return (index & 1) | (index >> 1 & 2) | (index >> 2 & 4) | (index >> 3 & 8);
}
static inline int row_in_tile(int index) { return column_in_tile(index >> 1); }

static void search_batch(const Search *search, Found *found, int left, int top, int first) {
  const SurfelGrid *grid = search->grid;
  Level *level = search->surfels->pyramid.levels;
  Ray rays[MAX_BATCH_RAYS];
  Hit hits[MAX_BATCH_RAYS];
  double spacing = 1 / grid->cells_per_pixel;
  RayFan fan =
      camera_fan(&search->world->camera, (left + 0.5) * spacing, (top + 0.5) * spacing, spacing, grid->lens);
  for (int i = 0; i < MAX_BATCH_RAYS; i++)
    rays[i] = fan_ray(&fan, (float)column_in_tile(first + i), (float)row_in_tile(first + i));
  RayBatch batch = {.rays = rays, .count = MAX_BATCH_RAYS, .spread = RAYS_COHERENT, .shares_rule = true};
  rays_first_hits(search->world, &batch, &drawn_surfaces, hits);
  for (int i = 0; i < MAX_BATCH_RAYS; i++) {
    int x = left + column_in_tile(first + i), y = top + row_in_tile(first + i);
    if (x >= grid->width || y >= grid->height) continue;
    uint32_t before = found->count;
    add_cell(search, found, x, y, rays[i], hits[i]);
    level->cells[y * grid->width + x] = (Span){before, found->count - before};
  }
}

static TileBounds bounds_of(const Found *found) {
  if (!found->count) return (TileBounds){0};
  TileBounds bounds = {.low = splat(INFINITY),
                       .high = splat(-INFINITY),
                       .normal = vec_at(found->hits->face),
                       .height = INFINITY,
                       .object = found->hits->hit.object,
                       .is_flat = true};
  float cell_size = 0;
  for (const Surfel *surfel = found->surfels; surfel < found->surfels + found->count; surfel++) {
    bounds.low = lanes_min(bounds.low, surfel->position);
    bounds.high = lanes_max(bounds.high, surfel->position);
    bounds.height = minf(bounds.height, dot(surfel->position, bounds.normal));
    bounds.is_flat &= (surfel_role(surfel) == SURFEL_FRONT) && (dot(surfel->normal, bounds.normal) > 0.999999F);
    cell_size = maxf(cell_size, surfel->cell_size);
  }
  for (uint32_t i = 1; i < found->count; i++)
    if (found->hits[i].hit.object != bounds.object) bounds.object = NO_OBJECT;
  bounds.radius = length(bounds.high - bounds.low) * 0.75F + 2 * cell_size;
  return bounds;
}

// Whether a surfel's light is as smooth as that of the front, which it follows; or is all left to chains.
static inline bool may_line_sheet(const Surfel *surfel, const StageMaterial *material) {
  return surfel_role(surfel) == SURFEL_COAT || (surfel_role(surfel) == SURFEL_BEHIND && material->is_traced_glass &&
                                                !material_is_lit_from_behind(material));
}

// It may bend by ten degrees, but has no step. Any step would part some surfel from the one before it.
static bool is_sheet(const World *world, const Found *found) {
  uint32_t layers = found->count == 2 * TILE_CELLS ? 2 : 1;
  bool holds = found->count == layers * TILE_CELLS && surfel_role(found->surfels) == SURFEL_FRONT;
  for (uint32_t i = 1; holds && layers == 2 && i < found->count; i += 2)
    holds = surfel_role(&found->surfels[i]) == surfel_role(&found->surfels[1]) &&
            may_line_sheet(&found->surfels[i], stage_material(world->stage, found->hits[i].hit.object));
  for (uint32_t i = layers; holds && i < found->count; i += layers) {
    const Surfel *surfel = &found->surfels[i];
    holds = surfel_role(surfel) == SURFEL_FRONT && dot(surfel->normal, found->surfels->normal) > 0.985F;
    if (surfel->x == surfel[-1].x && surfel->y == surfel[-1].y) return false;
    if (found->hits[i].hit.object == found->hits[i - layers].hit.object &&
        found->hits[i].hit.triangle == found->hits[i - layers].hit.triangle)
      continue;
    vec3 face = vec_at(found->hits[i].face), before = vec_at(found->hits[i - layers].face),
         between = surfel->position - (surfel - layers)->position;
    holds &= dot(face, before) > 0.95F &&
             fabsf(dot(between, face + before)) < 2 * surfel->cell_size + length(between) * length(face - before);
  }
  return holds;
}

static void keep_tile(const Search *search, const Found *found, int tile, int left, int top) {
  Surfels *surfels = search->surfels;
  Level *level = surfels->pyramid.levels;
  size_t first = atomic_fetch_add(&level->count, found->count);
  if (first + found->count > level->capacity) return;
  level->tiles[tile] = (Span){(uint32_t)first, found->count};
  surfels->tile_bounds[tile] = bounds_of(found);
  surfels->pyramid.is_sheet[tile] = is_sheet(search->world, found);
  memcpy(level->surfels + first, found->surfels, found->count * sizeof(Surfel));
  memcpy(surfels->hits + first, found->hits, found->count * sizeof(SurfelHit));
  for (uint32_t i = 0; i < found->count; i++) {
    vec3 normal = found->surfels[i].normal;
    vec4 plane = with_last(normal, dot(normal, search->eye - found->surfels[i].position));
    int roles = (int)surfel_roles_of(stage_material(search->world->stage, found->hits[i].hit.object));
    surfels->planes[first + i] = (vec4)(((LaneMask)plane & (LaneMask){~3, ~0, ~0, ~0}) | (LaneMask){roles});
  }
  for (int y = top; y < MIN(top + SURFEL_TILE, level->height); y++) {
    for (int cell = y * level->width + left; cell < y * level->width + MIN(left + SURFEL_TILE, level->width);
         cell++) {
      Span *span = &level->cells[cell];
      span->first += (uint32_t)first;
      surfels->cells[cell] = span->count ? span->first << CELL_COUNT_BITS | span->count : 0;
    }
  }
}

static void search_tile(void *user, int tile) {
  enum { MAXIMUM = TILE_CELLS * MAX_IN_CELL };
  static GPrivate own_memory = G_PRIVATE_INIT(g_free);
  const Search *search = user;
  if (!g_private_get(&own_memory))
    g_private_set(&own_memory, g_malloc(MAXIMUM * (sizeof(Surfel) + sizeof(SurfelHit))));
  Found found = {.surfels = g_private_get(&own_memory), .last.hit.object = NO_OBJECT};
  found.hits = (SurfelHit *)(found.surfels + MAXIMUM);
  int columns = search->surfels->pyramid.columns, left = tile % columns * SURFEL_TILE,
      top = tile / columns * SURFEL_TILE;
  for (int first = 0; first < TILE_CELLS; first += MAX_BATCH_RAYS) search_batch(search, &found, left, top, first);
  keep_tile(search, &found, tile, left, top);
}

static bool make_room(Surfels *surfels, const SurfelGrid *grid, size_t capacity, Error *error) {
  Scratch *memory = surfels->memory;
  if (capacity >> (32 - CELL_COUNT_BITS))
    return fail(error, "too many see-through surfaces are in view for a picture of this size");
  return pyramid_start(&surfels->pyramid, grid->width, grid->height, capacity, error) &&
         (surfels->hits = scratch_reserve(&memory[0], capacity, sizeof(SurfelHit), error)) &&
         (surfels->planes = scratch_reserve(&memory[1], capacity, sizeof(vec4), error)) &&
         (surfels->cells =
              scratch_reserve(&memory[2], (size_t)grid->width * (size_t)grid->height, sizeof(uint32_t), error)) &&
         (surfels->tile_bounds = scratch_reserve(&memory[3], (size_t)pyramid_tile_count(&surfels->pyramid),
                                                 sizeof(TileBounds), error));
}

// If there turn out to be more surfels than there is room for, it starts again.
bool surfels_find(Surfels *surfels, const World *world, const SurfelGrid *grid, Error *error) {
  const Viewpoint *view = &world->camera.view;
  Search search = {.surfels = surfels,
                   .world = world,
                   .grid = grid,
                   .eye = vec_of(view->frame.origin),
                   .backward = vec_of(view->frame.axis[2]),
                   .cell_size = (float)(2 * view->half_height / view->height / grid->cells_per_pixel)};
  const Level *level = surfels_finest(surfels);
  surfels->pyramid.world = world;
  size_t capacity = MAX(2 * (size_t)grid->width * (size_t)grid->height, level->count);
  do {
    if (!make_room(surfels, grid, capacity, error)) return false;
    pyramid_each_tile(&surfels->pyramid, search_tile, &search);
  } while ((capacity = level->count) > level->capacity);
  return true;
}

void surfels_clear(Surfels *surfels) {
  pyramid_clear(&surfels->pyramid);
  for (size_t i = 0; i < G_N_ELEMENTS(surfels->memory); i++) scratch_clear(&surfels->memory[i]);
}

Neighbours surfel_neighbours(const Surfels *surfels, uint32_t index) {
  const Level *level = surfels_finest(surfels);
  const Surfel *surfel = &level->surfels[index];
  Neighbours neighbours = {{index, index, index, index}};
  for (int i = 0; i < 4; i++) {
    EACH_IN_SPAN (other, level_cell(level, surfel->x + (i == 1) - (i == 0), surfel->y + (i == 3) - (i == 2))) {
      if (surfels_likeness(surfel, &level->surfels[other], 0) < 0.7F) continue;
      neighbours.of[i] = other;
      break;
    }
  }
  return neighbours;
}

void surfel_position_steps(const Surfels *surfels, uint32_t index, const Neighbours *neighbours, vec3 steps[4]) {
  const Surfel *all = surfels_finest(surfels)->surfels;
  vec3 face = vec_at(surfels->hits[index].face);
  for (int i = 0; i < 4; i++) {
    steps[i] = all[neighbours->of[i]].position - all[index].position;
    float rise = surfel_is_flat(&all[index]) ? 0 : STEEPEST_FACET * length(steps[i]);
    steps[i] += face * (rise - minf(dot(steps[i], face), 0));
  }
}

void surfel_point(const World *world, const Surfels *surfels, uint32_t index, Point *point) {
  const SurfelHit *hit = &surfels->hits[index];
  Ray ray = {.origin = surfels_finest(surfels)->surfels[index].position, .direction = -vec_at(hit->view)};
  Hit here = hit->hit;
  here.distance = 0;
  point_of_hit(world, &ray, &here, point);
}
