#include "trace/estimate/fog_view.h"

#include "base/cancel.h"
#include "trace/estimate/fog_sight.h"
#include "trace/fog/halo.h"
#include "trace/fog/photon_beams.h"

#define LEAST_WEIGHT 0.1F  // of the nodes around a cell, for them to stand in for its own ray
#define LIKE_LENGTHS 0.1F  // two ways through fog that differ by this share tell nothing of each other

// One marched ray, with a stop at each of its surfaces, and one at its end if it is open.
typedef struct GridNode {
  vec4 fogs[MAX_MARCH_STOPS];    // the light, and in the last lane the share that passes
  vec3 shafts[MAX_MARCH_STOPS];  // the light of fog_shafts.h
  float lengths[MAX_MARCH_STOPS];
  float variance;
  int count;
  bool is_at_rim;  // of a beam
  bool is_in_shadow;
} GridNode;

typedef struct Job {
  const Work *work;
  const SurfelGrid *grid;
  const FogGlow *glow;
  const FogShafts *shafts;
  RayFan fan;
  int stride, columns, rows;  // of the nodes
  int steps;
  GridNode *marched, *smoothed;
  vec4 *to_surfels, *beyond;
  uint8_t *shadowed;  // of each node, by its first steps; see march_lamps
  bool *is_open;      // of each cell
} Job;

static inline int cell_of_node(const Job *job, int node, int cells) { return MIN(node * job->stride, cells - 1); }

// The steps of each 2 × 2 rays interleave evenly. What is left of the banding is broken up by Jimenez's gradient
// noise (2014). None of it changes with the frame, so nothing crawls.
static vec4 random_for(const Job *job, int column, int row) {
  static const float quarters[] = {0, 2, 3, 1};
  float wave = 0.06711056F * (float)column + 0.00583715F * (float)(row + 47 * job->work->round);
  float grain = 52.9829189F * (wave - floorf(wave));
  vec4 point = job->work->points[pattern_start(column, row, 2, job->work->round)];
  return (vec4){(quarters[column % 2 + row % 2 * 2] + grain - floorf(grain)) / 4, point[0], point[1], 0};
}

static March march_of(const Job *job, const FogSight *sight, vec4 random) {
  const Viewpoint *view = &job->work->world->camera.view;
  float width = (float)(view->half_height / view->height / job->grid->cells_per_pixel) * (float)job->stride;
  return (March){.ray = sight->ray,
                 .random = random,
                 .is_estimate = true,
                 .has_photon_beams = job->work->photon_beams != NULL,
                 .blur = view->orthographic ? width : width * (float)job->work->world->camera.near,
                 .blur_slope = view->orthographic ? 0 : width};
}

// A gobo or a measured table has finer detail than a cone, and so has a shadow. `shadowed` has a bit for each lamp
// whose shadow is near, and the result one for each whose shadow the ray has met. Every eighth lamp shares a bit.
static uint8_t march_lamps(const Job *job, March *march, int steps, unsigned shadowed) {
  const LitWorld *lit = job->work->lit;
  unsigned met = 0;
  for (int i = 0; i < lit->lamps.count; i++) {
    march->steps = steps * (shadowed >> i % 8 & 1 || lit->lamps.all[i].staged->pattern ? 3 : 1);
    march->meets_shadow = false;
    march_lamp(march, lit, &lit->lamps.all[i], 1);
    met |= (unsigned)march->meets_shadow << i % 8;
  }

  return (uint8_t)met;
}

static void march_photon_beams(const Job *job, March *march) {
  if (job->work->photon_beams) photon_beams_march(job->work->photon_beams, job->work->world, 1, march);
}

static void add_stop(March *march, float distance) {
  march->stop_count = MIN(march->stop_count + 1, MAX_MARCH_STOPS);
  march->stops[march->stop_count - 1] = distance;
}

// Leaves the unshadowed halos in the node.
static void sample_shafts(const Job *job, int column, int row, const FogSight *sight, March march) {
  memset(march.lights, 0, sizeof march.lights);
  fog_shafts_sample(job->shafts, job->work, column, row, sight_length_in_fog(sight, sight->ray.length), &march);
  memcpy(job->marched[row * job->columns + column].shafts, march.lights, sizeof march.lights);
}

static inline vec3 shaft_light(ShaftReading reading, vec3 halo, float passing) {
  return halo * reading.halo_share + reading.luminance * (1 - passing);
}

// A bit for each lamp whose shadow this node or one beside it has met.
static unsigned shadows_around(const Job *job, int column, int row) {
  unsigned shadowed = 0;
  for (int y = MAX(row - 1, 0); y <= MIN(row + 1, job->rows - 1); y++)
    for (int x = MAX(column - 1, 0); x <= MIN(column + 1, job->columns - 1); x++)
      shadowed |= job->shadowed[y * job->columns + x];
  return shadowed;
}

// Each stop gets as much of the change to the lamps' light as it has of the fog.
static void shadow_node(const Job *job, int column, int row) {
  GridNode *node = &job->marched[row * job->columns + column];
  ShaftReading reading = fog_shafts_at(job->shafts, column, row);
  vec4 last = node->fogs[node->count - 1];
  vec3 change = job->shafts->has[SHAFTS_OF_LAMPS] && node->is_in_shadow
                    ? fog_shafts_of_lamps(job->shafts, column, row) - last
                    : splat(0);
  for (int i = 0; i < node->count; i++) {
    float passing = node->fogs[i][3];
    node->shafts[i] = shaft_light(reading, node->shafts[i], passing);
    node->fogs[i] = with_last(
        lanes_max(node->fogs[i] + change * ((1 - passing) / maxf(1 - last[3], 1e-30F)), splat(0)), passing);
  }
}

// It is first called without `shadowed`.
static uint8_t march_node(const Job *job, int column, int row, unsigned shadowed) {
  const Work *work = job->work;
  FogSight sight = fog_sight_at(work, &job->fan, cell_of_node(job, column, job->grid->width),
                                cell_of_node(job, row, job->grid->height));
  March march = march_of(job, &sight, random_for(job, column, row));
  EACH_IN_SPAN (i, sight.surfels)
    if (surfel_role(&work->pyramid->levels->surfels[i]) == SURFEL_FRONT)
      add_stop(&march, sight_distance_to(work, &sight, i));
  if (sight.is_open) add_stop(&march, sight.ray.length);
  uint8_t met =
      sight_length_in_fog(&sight, sight.ray.length) > 0 ? march_lamps(job, &march, job->steps, shadowed) : 0;
  march_photon_beams(job, &march);
  GridNode *node = &job->marched[row * job->columns + column];
  fog_shafts_note_lamps(job->shafts, column, row, &march, shadowed);
  if (!shadowed) sample_shafts(job, column, row, &sight, march);
  node->variance = march.variance;
  node->is_in_shadow = march.is_in_shadow || shadowed;
  node->count = march.stop_count;
  node->is_at_rim = false;
  for (int i = 0; i < work->lit->lamps.count; i++)
    node->is_at_rim |= march_skirts_thin_beam(&march, &work->lit->lamps.all[i]);
  for (int i = 0; i < node->count; i++) {
    node->fogs[i] = with_last(march.lights[i], fogs_passing(&work->world->fogs, &sight.ray, march.stops[i]));
    node->lengths[i] = sight_length_in_fog(&sight, march.stops[i]);
  }
  return met;
}

static void scout_node(const Job *job, int column, int row) {
  job->shadowed[row * job->columns + column] = march_node(job, column, row, 0);
}

// A few steps do where the light changes smoothly. Around an edge, which they may have missed, more are taken.
static void refine_node(const Job *job, int column, int row) {
  unsigned shadowed = shadows_around(job, column, row);
  if (shadowed) march_node(job, column, row, shadowed);
}

// A weighted sum of nodes, for a way of some length through the fog.
typedef struct Blend {
  vec4 fog;
  vec3 shafts;
  float weight, variance;
  float squares;  // of the totals of their light
} Blend;

static inline void blend_node(Blend *blend, const GridNode *node, float length, float weight) {
  int best = 0;
  for (int i = 1; i < node->count; i++)
    if (fabsf(node->lengths[i] - length) < fabsf(node->lengths[best] - length)) best = i;
  float gap = (node->lengths[best] - length) / (LIKE_LENGTHS * length + 1e-30F);
  weight *= maxf(1 - minf(fabsf(gap), 1) * minf(fabsf(gap), 1), 0);
  blend->fog += node->fogs[best] * weight;
  blend->shafts += node->shafts[best] * weight;
  blend->squares += square(total(node->fogs[best])) * weight;
  blend->variance += node->variance * weight;
  blend->weight += weight;
}

// Whether the nodes differ by much of their light, and by far more than their steps explain. A cell's own march is
// not smoothed, so in a shadow it would show as grain.
static inline bool is_uneven(const Blend *blend, bool is_in_shadow) {
  float mean_squared = square(total(blend->fog)) / blend->weight, spread = blend->squares - mean_squared;
  return spread > 0.3F * mean_squared && spread > (is_in_shadow ? 64.0F : 8.0F) * blend->variance;
}

// A tent over 3 × 3 nodes has each of the four interleaved rows of steps alike. Where it differs from the node by
// more than the steps can explain, as at the rim of a beam, the node stays as it is.
static void smooth_node(const Job *job, int column, int row) {
  GridNode *node =
      memcpy(&job->smoothed[row * job->columns + column], &job->marched[row * job->columns + column], sizeof *node);
  for (int stop = 0; stop < node->count; stop++) {
    Blend blend = {0};
    for (int y = MAX(row - 1, 0); y <= MIN(row + 1, job->rows - 1); y++)
      for (int x = MAX(column - 1, 0); x <= MIN(column + 1, job->columns - 1); x++)
        blend_node(&blend, &job->marched[y * job->columns + x], node->lengths[stop],
                   (float)((1 + (x == column)) * (1 + (y == row))));
    // Deep in a shadow, what differs is only the little that smoothing has spread there.
    node->is_at_rim |= is_uneven(&blend, node->is_in_shadow) && (blend.variance > 0 || !node->is_in_shadow);
    float variance = minf(blend.variance / blend.weight, 16 * node->variance);  // or a bright one would smear
    if (!(variance > 0)) continue;
    vec3 change = blend.fog / blend.weight - node->fogs[stop];
    float surprise = square(total(lanes_abs(change))) / (8 * variance);
    node->fogs[stop] += with_last(change / (1 + square(surprise)), 0);
  }
}

static void each_node_of_tile(const Job *job, int tile, void (*visit)(const Job *job, int column, int row)) {
  const Pyramid *pyramid = job->work->pyramid;
  int side = SURFEL_TILE / job->stride, across = tile % pyramid->columns, down = tile / pyramid->columns;
  int right = across + 1 < pyramid->columns ? (across + 1) * side : job->columns;
  int bottom = down + 1 < pyramid->rows ? (down + 1) * side : job->rows;
  for (int row = down * side; row < bottom; row++)
    for (int column = across * side; column < right; column++) visit(job, column, row);
}

static void scout_tile(void *job, int tile) { each_node_of_tile(job, tile, scout_node); }
static void refine_tile(void *job, int tile) { each_node_of_tile(job, tile, refine_node); }
static void shadow_tile(void *job, int tile) { each_node_of_tile(job, tile, shadow_node); }
static void smooth_tile(void *job, int tile) { each_node_of_tile(job, tile, smooth_node); }

// How far a cell lies from its node towards the next.
static inline float share_past(const Job *job, int cell, int cells) {
  int node = cell / job->stride, start = node * job->stride;
  return (float)(cell - start) / (float)MAX(cell_of_node(job, node + 1, cells) - start, 1);
}

// By several rays, which share the steps, so that the rim of a beam is smooth. They are not smoothed, so a shadow
// takes more.
static vec3 march_cell(const Job *job, int x, int y, float distance, unsigned shadowed) {
  int count = !job->work->antialiases ? 1 : job->work->effort < 0 ? 2 : 4;
  vec3 sum = splat(0);
  for (int i = 0; i < count; i++) {
    vec4 within = even_point_in_cell(i, count) - 0.5F, random = random_for(job, x, y);
    random[0] = fmodf(random[0] + (float)i / (float)count, 1);
    FogSight sight = {.ray = fan_ray(&job->fan, (float)x + within[2], (float)y + within[3])};
    March march = march_of(job, &sight, random);
    add_stop(&march, march.ray.length = distance);
    march_lamps(job, &march, job->steps * (shadowed ? 3 : 1) / count, shadowed);

    sum += march.lights[0];
  }
  return sum / (float)count;
}

// They are blurred, so one ray will do.
static vec3 photon_beams_of_cell(const Job *job, const FogSight *sight, float distance) {
  March march = march_of(job, sight, splat(0));
  march.blur /= (float)job->stride;
  march.blur_slope /= (float)job->stride;
  add_stop(&march, march.ray.length = distance);
  march_photon_beams(job, &march);
  return march.lights[0];
}

static vec3 shafts_of_cell(const Job *job, const FogSight *sight, int x, int y, float distance, float passing) {
  March march = march_of(job, sight, splat(0));
  add_stop(&march, march.ray.length = distance);
  if (job->work->glow_field) halo_march(job->work->lit, job->work->glow_field, &march, splat(1), NULL);
  return shaft_light(fog_shafts_at(job->shafts, x / job->stride, y / job->stride), march.lights[0], passing);
}

// Where no node around is like it, as on a thin thing, the cell's own ray is marched. So it is at a beam's rim.
static vec4 fog_up_to(const Job *job, const FogSight *sight, int x, int y, float distance) {
  float length = sight_length_in_fog(sight, distance);
  if (length == 0) return (vec4){0, 0, 0, 1};
  float across = share_past(job, x, job->grid->width), down = share_past(job, y, job->grid->height);
  const GridNode *first = &job->smoothed[y / job->stride * job->columns + x / job->stride];
  Blend blend = {0};
  bool is_at_rim = false;
  for (int i = 0; i < 4; i++) {
    const GridNode *node = first + i % 2 + (ptrdiff_t)(i / 2) * job->columns;
    float weight = (i % 2 ? across : 1 - across) * (i / 2 ? down : 1 - down);
    if (weight > 0) blend_node(&blend, node, length, weight);
    is_at_rim |= weight >= 0.25F && node->is_at_rim;
  }
  vec4 fog = blend.fog / maxf(blend.weight, 1e-30F);
  if (blend.weight < LEAST_WEIGHT || is_at_rim)
    fog = with_last(march_cell(job, x, y, distance, job->shadowed[first - job->smoothed]) +
                        photon_beams_of_cell(job, sight, distance),
                    fogs_passing(&job->work->world->fogs, &sight->ray, distance));
  if (fog_shafts_add_light(job->shafts))
    fog += with_last(blend.weight < LEAST_WEIGHT ? shafts_of_cell(job, sight, x, y, distance, fog[3])
                                                 : blend.shafts / blend.weight,
                     0);
  if (job->glow->is_dark) return fog;
  return fog + with_last(fog_glow_at(job->glow, x, y, sight->ray.direction, 1 - fog[3]) * (1 - fog[3]), 0);
}

// At an outline, some of a pixel's samples show the backdrop though its middle does not. They take the fog of a
// cell beside it.
static void fill_outlines(void *user, int tile) {
  const Job *job = user;
  int width = job->grid->width, height = job->grid->height;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile]) {
    int x = job->work->pyramid->levels->surfels[i].x, y = job->work->pyramid->levels->surfels[i].y;
    for (int other = 0; other < 9 && !job->is_open[y * width + x]; other++) {
      int column = CLAMP(x + other % 3 - 1, 0, width - 1), row = CLAMP(y + other / 3 - 1, 0, height - 1);
      if (job->is_open[row * width + column]) job->beyond[y * width + x] = job->beyond[row * width + column];
    }
  }
}

static void fill_tile(void *user, int tile) {
  const Job *job = user;
  const Pyramid *pyramid = job->work->pyramid;
  int left = tile % pyramid->columns * SURFEL_TILE, top = tile / pyramid->columns * SURFEL_TILE;
  for (int y = top; y < MIN(top + SURFEL_TILE, job->grid->height); y++) {
    for (int x = left; x < MIN(left + SURFEL_TILE, job->grid->width); x++) {
      FogSight sight = fog_sight_at(job->work, &job->fan, x, y);
      vec4 fog = {0, 0, 0, 1};
      EACH_IN_SPAN (i, sight.surfels) {
        if (surfel_role(&pyramid->levels->surfels[i]) == SURFEL_FRONT)
          fog = fog_up_to(job, &sight, x, y, sight_distance_to(job->work, &sight, i));
        job->to_surfels[i] = fog;
      }
      job->is_open[y * job->grid->width + x] = sight.is_open;
      job->beyond[y * job->grid->width + x] = sight.is_open ? fog_up_to(job, &sight, x, y, sight.ray.length) : fog;
    }
  }
}

static bool march_nodes(Job *job, FogShafts *shafts, Error *error) {
  if (!fog_shafts_begin(shafts, job->stride, job->columns, job->rows, error)) return false;
  pyramid_each_tile(job->work->pyramid, scout_tile, job);
  pyramid_each_tile(job->work->pyramid, refine_tile, job);
  uint8_t shadowed = 0;
  for (int i = 0; i < job->columns * job->rows; i++) shadowed |= job->shadowed[i];
  if (!cancel_check(error) || !fog_shafts_smooth(shafts, job->work, shadowed, error)) return false;
  pyramid_each_tile(job->work->pyramid, shadow_tile, job);
  return true;
}

bool fog_view_find(const Work *work, const SurfelGrid *grid, FogShafts *shafts, vec4 *to_surfels, vec4 *beyond,
                   Error *error) {
  Job job = {.work = work,
             .grid = grid,
             .glow = work->fog_glow,
             .shafts = shafts,
             .fan = fog_fan(work, grid),
             .to_surfels = to_surfels,
             .beyond = beyond};
  job.stride = work->effort < 0 && grid->cells_per_pixel <= 1  ? 4
               : work->effort < 1 || grid->cells_per_pixel > 1 ? 2
                                                               : 1;
  job.steps = samples_for(8, work->effort, 8, 128);
  job.columns = (grid->width + job.stride - 2) / job.stride + 1;
  job.rows = (grid->height + job.stride - 2) / job.stride + 1;
  size_t nodes = (size_t)job.columns * (size_t)job.rows;
  if (!(job.marched = scratch_reserve(&work->space->sums[0], nodes, sizeof(GridNode), error)) ||
      !(job.smoothed = scratch_reserve(&work->space->sums[1], nodes, sizeof(GridNode), error)) ||
      !(job.shadowed = scratch_reserve(&work->space->flags[1], nodes, 1, error)) ||
      !(job.is_open =
            scratch_reserve(&work->space->flags[0], (size_t)grid->width * (size_t)grid->height, 1, error)))
    return false;
  if (!march_nodes(&job, shafts, error)) return false;
  void (*const steps[])(void *job, int tile) = {smooth_tile, fill_tile, fill_outlines};
  for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) pyramid_each_tile(work->pyramid, steps[i], &job);
  return true;
}
