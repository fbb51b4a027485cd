#include "trace/estimate/pyramid.h"

#include <stdatomic.h>

#include "base/cancel.h"
#include "base/parallel.h"
#include "rays/cast.h"

static bool level_start(Level *level, int width, int height, int tiles, size_t capacity, Error *error) {
  level->width = width;
  level->height = height;
  level->count = 0;
  level->capacity = capacity;
  return (level->cells = scratch_reserve(&level->memory[0], (size_t)width * (size_t)height, sizeof(Span), error)) &&
         (level->tiles = scratch_reserve(&level->memory[1], (size_t)tiles, sizeof(Span), error)) &&
         (level->surfels = scratch_reserve(&level->memory[2], capacity, sizeof(Surfel), error));
}

bool pyramid_start(Pyramid *pyramid, int width, int height, size_t capacity, Error *error) {
  pyramid->columns = (width + SURFEL_TILE - 1) / SURFEL_TILE;
  pyramid->rows = (height + SURFEL_TILE - 1) / SURFEL_TILE;
  pyramid->is_begun = pyramid->is_whole = false;
  pyramid->is_sheet = scratch_reserve(&pyramid->sheets, (size_t)pyramid_tile_count(pyramid), sizeof(bool), error);
  if (!pyramid->is_sheet) return false;
  memset(pyramid->is_sheet, false, (size_t)pyramid_tile_count(pyramid));
  return level_start(pyramid->levels, width, height, pyramid_tile_count(pyramid), capacity, error);
}

void pyramid_clear(Pyramid *pyramid) {
  scratch_clear(&pyramid->readiness);
  scratch_clear(&pyramid->sheets);
  for (Level *level = pyramid->levels; level < pyramid->levels + MAX_LEVELS; level++)
    for (size_t i = 0; i < G_N_ELEMENTS(level->memory); i++) scratch_clear(&level->memory[i]);
}

typedef struct TileLoop {
  void (*work)(void *user, int tile);
  void *user;
  const atomic_bool *is_cancelled;
} TileLoop;

static void take_tiles(void *user, int first, int end) {
  const TileLoop *loop = user;
  for (int tile = first; tile < end && !*loop->is_cancelled; tile++) loop->work(loop->user, tile);
}

void pyramid_each_tile(const Pyramid *pyramid, void (*work)(void *user, int tile), void *user) {
  int count = pyramid_tile_count(pyramid);
  parallel_ranges(count, CLAMP(count / (32 * parallel_threads()), 1, 16), take_tiles,
                  &(TileLoop){work, user, cancel_flag()});
}

typedef struct Grouping {
  Pyramid *pyramid;
  int level;  // of the groups
} Grouping;

// One that fills its cell has nothing standing in it.
bool pyramid_parts(const Pyramid *pyramid, const Surfel *a, int level, const Surfel *b, int its_level) {
  bool are_whole = a->area == (float)(1 << 2 * level) && b->area == (float)(1 << 2 * its_level);
  if (level == 0 || are_whole || !pyramid->world || dot(a->normal, b->normal) < 0.99999F) return false;
  vec3 between = b->position - a->position;
  Ray ray = {a->position + a->normal * (0.01F * length(between)), normalize(between), length(between)};
  Hit hit;
  return rays_first_hit(pyramid->world, &ray, &(HitFilter){.min_opacity = 1e-30F}, &hit);
}

// Among MAX_GROUPS. Its class counts most, and then the way that it faces.
static int least_unlike(const Surfel *member, const Surfel *const *seeds) {
  int best = 0;
  float best_score = -INFINITY;
  for (int i = 0; i < MAX_GROUPS; i++) {
    float score = dot(member->normal, seeds[i]->normal) +
                  (member->kind % SURFEL_CLASSES == seeds[i]->kind % SURFEL_CLASSES ? 2.0F : 0);
    best = score > best_score ? i : best;
    best_score = maxf(score, best_score);
  }
  return best;
}

// A group's first member stands for it until all have joined. Returns how many groups there are.
static int group_cell(const Grouping *job, int x, int y, Surfel *groups) {
  const Level *below = &job->pyramid->levels[job->level - 1];
  const Surfel *seeds[MAX_GROUPS];
  int count = 0;
  for (int quarter = 0; quarter < 4; quarter++) {
    EACH_IN_SPAN (i, level_cell(below, 2 * x + quarter % 2, 2 * y + quarter / 2)) {
      const Surfel *member = &below->surfels[i];
      int best = count;
      float best_likeness = 0;
      for (int group = 0; group < count; group++) {
        float likeness = surfels_likeness(member, seeds[group], job->level - 1);
        if (likeness > best_likeness &&
            pyramid_parts(job->pyramid, member, job->level - 1, seeds[group], job->level - 1))
          continue;
        best = likeness > best_likeness ? group : best;
        best_likeness = maxf(likeness, best_likeness);
      }
      if (best == MAX_GROUPS) best = least_unlike(member, seeds);
      if (best == count) {
        seeds[count] = member;
        groups[count++] = (Surfel){.kind = member->kind, .x = (uint16_t)x, .y = (uint16_t)y};
      }
      if (groups[best].kind != member->kind) groups[best].kind %= SURFEL_CLASSES;
      groups[best].position += (member->position - seeds[best]->position) * member->area;
      groups[best].normal += member->normal * member->area;
      groups[best].area += member->area;
      below->links[i].parents[0] = (uint32_t)best;
    }
  }
  for (int i = 0; i < count; i++) {
    groups[i].position = seeds[i]->position + groups[i].position / groups[i].area;
    groups[i].normal = normalize(groups[i].normal);
    groups[i].cell_size = seeds[i]->cell_size;
  }
  return count;
}

// The same for a sheet, whose cells have nothing to tell apart.
static Surfel group_sheet_layer(const Level *below, int x, int y, uint32_t layer) {
  const Span *cells = &below->cells[2 * y * below->width + 2 * x];
  const Surfel *seed = &below->surfels[cells->first + layer];
  vec3 offset = splat(0), normal = splat(0);
  uint32_t kind = seed->kind;
  for (int quarter = 0; quarter < 4; quarter++) {
    uint32_t member = cells[quarter / 2 * below->width + quarter % 2].first + layer;
    offset += below->surfels[member].position - seed->position;
    normal += below->surfels[member].normal;
    kind = below->surfels[member].kind == kind ? kind : kind % SURFEL_CLASSES;
    below->links[member].parents[0] = layer;
  }
  return (Surfel){seed->position + offset / 4,
                  normalize(normal),
                  seed->cell_size,
                  4 * seed->area,
                  kind,
                  (uint16_t)x,
                  (uint16_t)y};
}

static int group_sheet_cell(const Grouping *job, int x, int y, Surfel *groups) {
  const Level *below = &job->pyramid->levels[job->level - 1];
  uint32_t layers = below->cells[2 * y * below->width + 2 * x].count;
  for (uint32_t layer = 0; layer < layers; layer++) groups[layer] = group_sheet_layer(below, x, y, layer);
  return (int)layers;
}

static bool is_sheet(const Grouping *job, int tile) {
  return job->level <= TILE_LEVEL && job->pyramid->is_sheet[tile];
}

static void group_tile(void *user, int tile) {
  const Grouping *job = user;
  Level *level = &job->pyramid->levels[job->level];
  int left = tile % job->pyramid->columns * SURFEL_TILE, top = tile / job->pyramid->columns * SURFEL_TILE;
  int side = (left | top) & ((1 << job->level) - 1) ? 0 : MAX(SURFEL_TILE >> job->level, 1);
  int right = MIN((left >> job->level) + side, level->width),
      bottom = MIN((top >> job->level) + side, level->height);
  Surfel groups[SURFEL_TILE * SURFEL_TILE / 4 * MAX_GROUPS];
  uint32_t count = 0;
  for (int y = top >> job->level; y < bottom; y++) {
    for (int x = left >> job->level; x < right; x++) {
      Span *cell = &level->cells[y * level->width + x];
      *cell = (Span){
          .first = count,
          .count = (uint32_t)(is_sheet(job, tile) ? group_sheet_cell : group_cell)(job, x, y, groups + count)};
      count += cell->count;
    }
  }
  uint32_t first = (uint32_t)atomic_fetch_add(&level->count, count);
  level->tiles[tile] = (Span){first, count};
  memcpy(level->surfels + first, groups, count * sizeof *groups);
  for (int y = top >> job->level; y < bottom; y++)
    for (int x = left >> job->level; x < right; x++) level->cells[y * level->width + x].first += first;
}

static inline float find_like(const Grouping *job, const Surfel *surfel, int x, int y, uint32_t *found) {
  const Level *above = &job->pyramid->levels[job->level];
  float best = 0;
  EACH_IN_SPAN (i, level_cell(above, x, y)) {
    float likeness = surfels_likeness(surfel, &above->surfels[i], job->level);
    if (likeness > best && pyramid_parts(job->pyramid, surfel, job->level - 1, &above->surfels[i], job->level))
      continue;
    *found = likeness > best ? i : *found;
    best = maxf(likeness, best);
  }
  return minf(2 * best, 1);
}

// Until now, each link has held only the number of its group within its cell.
static void link_tile(void *user, int tile) {
  const Grouping *job = user;
  const Level *above = &job->pyramid->levels[job->level], *below = above - 1;
  int side = SURFEL_TILE >> MIN(job->level, TILE_LEVEL);
  EACH_IN_SPAN (i, below->tiles[tile]) {
    const Surfel *surfel = &below->surfels[i];
    int x = surfel->x / 2, y = surfel->y / 2, beside = x + surfel->x % 2 * 2 - 1,
        beyond = y + surfel->y % 2 * 2 - 1;
    Span cell = above->cells[y * above->width + x];
    uint32_t own = cell.first + below->links[i].parents[0];
    if (is_sheet(job, tile) && ((x ^ beside) | (y ^ beyond)) >= 0 &&
        ((x ^ beside) | (y ^ beyond)) < side) {  // all within the tile
      uint32_t across = (uint32_t)(beside - x) * cell.count, down = (uint32_t)((beyond - y) * side) * cell.count;
      below->links[i] = (Link){(vec4){9, 3, 3, 1} / 16, {own, own + across, own + down, own + across + down}};
      continue;
    }
    Link link = {.parents = {own, own, own, own}};
    vec4 weights = {9, 3 * find_like(job, surfel, beside, y, &link.parents[1]),
                    3 * find_like(job, surfel, x, beyond, &link.parents[2]),
                    find_like(job, surfel, beside, beyond, &link.parents[3])};
    // A sliver at an edge has had few rays, so it leans on its neighbours.
    weights *= (vec4){above->surfels[link.parents[0]].area, above->surfels[link.parents[1]].area,
                      above->surfels[link.parents[2]].area, above->surfels[link.parents[3]].area};
    link.weights = weights / sum_of_four(weights);
    below->links[i] = link;
  }
}

// No level has more surfels than the finest. Memory that they never fill costs nothing.
static bool begin_levels(Pyramid *pyramid, Error *error) {
  int tiles = pyramid_tile_count(pyramid);
  size_t max = pyramid->levels->count;
  for (Level *below = pyramid->levels; below + 1 < pyramid->levels + MAX_LEVELS; below++) {
    if (!(below->links = scratch_reserve(&below->memory[3], max, sizeof(Link), error))) return false;
    int width = (below->width + 1) / 2, height = (below->height + 1) / 2;
    max = MIN(max, (size_t)width * (size_t)height * MAX_GROUPS);
    if (!level_start(below + 1, width, height, tiles, max, error)) return false;
  }
  if (!scratch_reserve(&pyramid->readiness, (size_t)tiles, 1, error)) return false;
  memset(pyramid->readiness.data, TILE_UNUSED, (size_t)tiles);
  return pyramid->is_begun = true;
}

typedef struct Provision {
  Pyramid *pyramid;
  const uint8_t *tiles;
  TileUse step;
} Provision;

static void provide_tile(void *user, int tile) {
  const Provision *job = user;
  uint8_t *readiness = (uint8_t *)job->pyramid->readiness.data + tile;
  if (*readiness >= job->step || (job->tiles && job->tiles[tile] < job->step)) return;
  for (int level = 1; level <= TILE_LEVEL; level++)
    (job->step == TILE_BORDERS ? group_tile : link_tile)(&(Grouping){job->pyramid, level}, tile);
  *readiness = (uint8_t)job->step;
}

bool pyramid_provide(Pyramid *pyramid, const uint8_t *tiles, Error *error) {
  if (pyramid->is_whole) return true;
  if (!pyramid->is_begun && !begin_levels(pyramid, error)) return false;
  for (TileUse step = TILE_BORDERS; step <= TILE_USED; step++)
    pyramid_each_tile(pyramid, provide_tile, &(Provision){pyramid, tiles, step});
  if (!cancel_check(error)) return false;
  for (int level = TILE_LEVEL + 1; !tiles && level < MAX_LEVELS; level++) {
    pyramid->levels[level].count = 0;  // a cancelled picture may have begun it
    pyramid_each_tile(pyramid, group_tile, &(Grouping){pyramid, level});
    pyramid_each_tile(pyramid, link_tile, &(Grouping){pyramid, level});
    if (!cancel_check(error)) return false;
  }
  pyramid->is_whole = !tiles;
  return true;
}

float pyramid_area_around(const Pyramid *pyramid, uint32_t surfel) {
  for (int level = 0; level < TILE_LEVEL; level++) surfel = pyramid->levels[level].links[surfel].parents[0];
  float area = 0;
  for (int i = 0; i < 4; i++)
    area = maxf(area,
                pyramid->levels[TILE_LEVEL + 1].surfels[pyramid->levels[TILE_LEVEL].links[surfel].parents[i]].area);
  return area;
}
