// Shadow rays from a tile to glowing things. A few find whether a shadow has an edge there, and only then more are
// cast.
#include "trace/indirect/casters.h"
#include "trace/indirect/glow_tile.h"

enum { SCOUTS = 16, SCOUTED_POINTS = 8 };

#define GREATEST_SAY 2.0F  // of one sample; beside a large patch, a few would else outweigh all others

// Fog dims smoothly, which the third factor makes up for.
static void cast(const Work *work, const Ray *rays, int count, vec3 *passing) {
  Shadowing shadowing = glow_shadowing(true);
  shadowing.ignores_fog = true;
  rays_transmittances(work->world, &(RayBatch){rays, count, RAYS_LOOSE, .shares_rule = true}, &shadowing, passing);
}

static Ray ray_to(const Work *work, uint32_t surfel, vec3 end) {
  vec3 position = work->pyramid->levels->surfels[surfel].position;
  vec3 origin = surfel_ray_origin(work->world, work->surfels, surfel, position, normalize(end - position));
  return ray_to_glow(origin, end);
}

// Rays wait here until they can be cast together.
typedef struct Queue {
  const GlowTile *tile;
  const vec3 *unshadowed;
  RatioSums *sums;
  float area;  // in cells, that each stands for
  LightPick picks[BUNDLE];
  uint32_t owners[BUNDLE], points[BUNDLE];
  int count;
} Queue;

// Returns the sample's weight: its light, over that which was expected.
static vec3 aim(const Queue *queue, int which, Ray *ray) {
  const Work *work = queue->tile->work;
  const LightPick *pick = &queue->picks[which];
  vec4 random = work->points[queue->points[which]];
  LightSample sample;
  *ray = (Ray){0};
  if (!glow_sample(&work->lit->glow, work->world, pick, (vec2){random[1], random[2]}, &sample)) return splat(0);
  float density = gathering_density(NULL, pick->receiver.normal, sample.direction);
  vec3 weight = sample.light * (density / sample.density / total(queue->unshadowed[queue->owners[which]]));
  if (!(total(weight) > 0 && total(weight) < 1e30F)) return splat(0);
  *ray = ray_to(work, queue->owners[which], sample.end);
  return weight * (minf(GREATEST_SAY / total(weight), 1) * queue->area);
}

static void flush(Queue *queue) {
  const Work *work = queue->tile->work;
  Ray rays[BUNDLE];
  vec3 weights[BUNDLE], passing[BUNDLE];
  light_tree_pick(&work->lit->glow.tree, queue->picks, queue->count);
  for (int i = 0; i < queue->count; i++) weights[i] = aim(queue, i, &rays[i]);
  cast(work, rays, queue->count, passing);
  for (int i = 0; i < queue->count; i++) {
    float half = pattern_half(queue->points[i]);
    sums_add(&queue->sums[queue->owners[i]],
             (RatioSums){in_half(weights[i] * passing[i], half), in_half(weights[i], half)});
  }
  queue->count = 0;
}

// `count` for each 2 × 2 cells.
static void cast_all(Queue *queue, int count, Sparseness sparseness) {
  const GlowTile *tile = queue->tile;
  memset(queue->sums + tile->span.first, 0, tile->span.count * sizeof *queue->sums);
  EACH_IN_SPAN (i, tile->span) {
    const Surfel *surfel = &tile->work->pyramid->levels->surfels[i];
    if (!(glow_tile_lobe(tile, i)->alpha > 0) || !pattern_picks(surfel->x, surfel->y, sparseness)) continue;
    Share share = share_of_block(tile->work, surfel, (float)count, sparseness);
    queue->area = share.area / (float)share.count;
    for (uint32_t point = share.first; point < share.first + (uint32_t)share.count; point++) {
      queue->picks[queue->count] =
          (LightPick){.receiver = {surfel->position, surfel->normal}, .random = tile->work->points[point][0]};
      queue->owners[queue->count] = i;
      queue->points[queue->count++] = point;
      if (queue->count == BUNDLE) flush(queue);
    }
  }
  flush(queue);
}

// How much the light that gets from this point differs across the tile.
static float contrast_of(const GlowTile *tile, vec3 end) {
  const Work *work = tile->work;
  Ray rays[SCOUTS];
  vec3 passing[SCOUTS];
  int count = 0;
  for (uint32_t i = 0; i < SCOUTS; i++) {
    uint32_t index = tile->span.first + (i * tile->span.count + tile->span.count * 3 / 8) / SCOUTS;
    const Surfel *from = &work->pyramid->levels->surfels[index];
    if (glow_tile_lobe(tile, index)->alpha > 0 && dot(end - from->position, from->normal) > 0)
      rays[count++] = ray_to(work, index, end);
  }
  if (!count) return 0;
  cast(work, rays, count, passing);
  float darkest = 1, brightest = 0;
  for (int i = 0; i < count; i++) {
    darkest = minf(darkest, total(passing[i]) / 3);
    brightest = maxf(brightest, total(passing[i]) / 3);
  }
  return brightest - darkest;
}

// About the share of the light whose shadow has an edge in the tile.
static float steepness_of(const GlowTile *tile) {
  const Work *work = tile->work;
  const Surfel *surfels = &work->pyramid->levels->surfels[tile->span.first];
  const vec4 *points =
      work->points + pattern_start(surfels->x / SURFEL_TILE, surfels->y / SURFEL_TILE, SCOUTED_POINTS, work->round);
  LightPick picks[SCOUTED_POINTS];
  for (uint32_t i = 0; i < SCOUTED_POINTS; i++) {
    const Surfel *from = &surfels[(2 * i + 1) * tile->span.count / (2 * SCOUTED_POINTS)];
    picks[i] = (LightPick){.receiver = {from->position, from->normal}, .random = points[i][0]};
  }
  light_tree_pick(&work->lit->glow.tree, picks, SCOUTED_POINTS);
  float sum = 0;
  for (int i = 0; i < SCOUTED_POINTS; i++) {
    LightSample sample;
    if (glow_sample(&work->lit->glow, work->world, &picks[i], (vec2){points[i][1], points[i][2]}, &sample))
      sum += contrast_of(tile, sample.end);
  }
  return sum / SCOUTED_POINTS;
}

Sparseness glow_tile_cast_shadows(const GlowTile *tile, const vec3 *unshadowed, RatioSums *sums) {
  if (!tile->span.count) return EACH_CELL;
  bool is_sheet = tile->work->pyramid->is_sheet[tile->number];
  float steepness = steepness_of(tile);
  int count = samples_for(steepness > 0.3F ? 64 : steepness > 0.1F ? 16 : 2, tile->work->effort, 1, 256);
  Sparseness sparseness = count < 4 && is_sheet ? ONE_IN_4_CELLS : EACH_CELL;
  cast_all(&(Queue){.tile = tile, .unshadowed = unshadowed, .sums = sums}, count, sparseness);
  return steepness > 0.1F || !is_sheet ? EACH_CELL : ONE_IN_64_CELLS;
}
