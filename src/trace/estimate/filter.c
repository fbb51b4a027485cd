#include "trace/estimate/filter.h"

#include "trace/estimate/isophotes.h"

#define UNSEEN_NOISE 0.004F  // as a share of the value; grain of a cell or two shows sooner

#define HUE_DOUBT 24.0F  // in variances

enum { FIRST_LEVEL_OF_MANY_RAYS = 2 };
enum { MOST_GROUPS_WITH_LINES = 12 };      // in a cell; more are scraps, as the leaves of a blurred reflection are
enum { FEWEST_CELLS_THAT_MOTTLE = 1000 };  // in a level; a coarser one holds the tint that walls give each other

// What a level has found out around a surfel, for the next.
typedef struct Known {
  float signal;      // the energy of its detail
  float dispersion;  // the variance of its noise, over its value
  float noise_kept;  // times that, what is left for smooth_edges
} Known;

typedef struct FilterState {
  const FilterJob *job;
  const Level *levels;
  RatioSums *sums[MAX_LEVELS];
  vec4 *ratios[MAX_LEVELS];    // the last lane is 1, or 0 in a tile that only borders
  vec4 *energies[MAX_LEVELS];  // sums of what energy_of gives; later the share of detail to keep, 1, and a
                               // dispersion
  Known *known[MAX_LEVELS];
  vec4 *shapings[MAX_LEVELS];  // the mean of each group's
  vec4 *roots;                 // of the ratios of the level above; NULL unless they are light
  int level;
  void (*step)(const struct FilterState *filter, int tile);
} FilterState;

static inline vec4 interpolated(const vec4 *above, const Link *link) {
  return above[link->parents[0]] * link->weights[0] + above[link->parents[1]] * link->weights[1] +
         above[link->parents[2]] * link->weights[2] + above[link->parents[3]] * link->weights[3];
}

// Light falls off by powers, so its roots are interpolated. Otherwise a bright place would bleed far into a dim
// one.
static void take_roots(const FilterState *filter, int tile) {
  int level = filter->level + 1;
  EACH_IN_SPAN (i, filter->levels[level].tiles[tile])
    filter->roots[i] = lanes_sqrt(lanes_sqrt(lanes_max(filter->ratios[level][i], splat(0))));
}

static inline vec4 predicted(const FilterState *filter, const Link *link) {
  if (!filter->roots) return interpolated(filter->ratios[filter->level + 1], link);
  vec4 root = interpolated(filter->roots, link);
  return root * root * root * root;
}

static void step_if_used(void *user, int tile) {
  const FilterState *filter = user;
  if (!filter->job->tiles || filter->job->tiles[tile] == TILE_USED) filter->step(filter, tile);
}

static void run_on_all_cores(FilterState *filter, int level, void (*step)(const FilterState *filter, int tile)) {
  filter->level = level;
  filter->step = step;
  pyramid_each_tile(filter->job->pyramid, step_if_used, filter);
}

// A step that adds to the levels above the tiles' own cannot be shared out, but those levels are small.
static void run(FilterState *filter, int level, int highest_written,
                void (*step)(const FilterState *filter, int tile)) {
  if (highest_written <= TILE_LEVEL && level < TILE_LEVEL - 1) return run_on_all_cores(filter, level, step);
  filter->level = level;
  filter->step = step;
  const Pyramid *pyramid = filter->job->pyramid;
  int stride = 1 << CLAMP(level - TILE_LEVEL, 0, MAX_LEVELS);  // only the corner tile of a cell has any surfels
  for (int row = 0; row < pyramid->rows; row += stride)
    for (int column = 0; column < pyramid->columns; column += stride)
      step_if_used(filter, row * pyramid->columns + column);
}

// Tiles are taken in order, so a cell's corner tile, which holds its surfels, comes before the others that add to
// it.
static void clear_span(void *array, Span span, size_t size) {
  memset((char *)array + span.first * size, 0, span.count * size);
}

static inline Sparseness sparseness_of(const FilterState *filter, int tile) {
  return filter->job->sparseness ? filter->job->sparseness[tile] : EACH_CELL;
}

#define EACH_WITH_SUMS(index, filter, tile)                          \
  EACH_PICKED (index, (filter)->levels[(filter)->level].tiles[tile], \
               (filter)->level ? EACH_CELL : sparseness_of(filter, tile))

static void sum_up(const FilterState *filter, int tile) {
  int level = filter->level;
  const Link *links = filter->levels[level].links;
  const RatioSums *below = filter->sums[level];
  RatioSums *above = filter->sums[level + 1];
  clear_span(above, filter->levels[level + 1].tiles[tile], sizeof *above);
  EACH_WITH_SUMS (i, filter, tile) {
    above[links[i].parents[0]].part += below[i].part;
    above[links[i].parents[0]].whole += below[i].whole;
  }
}

// Once the level above has all its sums, to which several tiles may add.
static void average_shapings(const FilterState *filter, int tile) {
  int level = filter->level;
  const Link *links = filter->levels[level].links;
  const RatioSums *below = filter->sums[level], *above = filter->sums[level + 1];
  clear_span(filter->shapings[level + 1], filter->levels[level + 1].tiles[tile], sizeof(vec4));
  EACH_WITH_SUMS (i, filter, tile)
    filter->shapings[level + 1][links[i].parents[0]] +=
        filter->shapings[level][i] *
        (total(below[i].whole) / maxf(total(above[links[i].parents[0]].whole), 1e-30F));
}

// Where nothing was counted, `otherwise`.
static inline vec4 ratio_of(const RatioSums *sums, vec4 otherwise) {
  return with_last(lanes_where(sums->whole > 0, sums->part / lanes_max(sums->whole, splat(1e-30F)), otherwise), 1);
}

static void start_at_top(const FilterState *filter, int tile) {
  EACH_IN_SPAN (i, filter->levels[filter->level].tiles[tile]) {
    filter->ratios[filter->level][i] = ratio_of(&filter->sums[filter->level][i], splat(0));
    filter->known[filter->level][i] = (Known){.signal = 1e30F};
  }
}

// The detail's square, the noise's square, 1, and about the true value; each times the weight of its rays. A change
// of hue alone counts for less, since its noise is not measured.
// Noise that all of its group shares is no part of this level's detail.
static inline vec4 energy_of(const RatioSums *sums, const RatioSums *group, vec3 expected) {
  float whole = total(sums->whole);
  if (!(whole > 1e-18F)) return splat(0);
  vec3 predicted = expected * sums->whole, surplus = (sums->part - predicted) * (1 / whole);
  float ratio = total(predicted) / whole, shared = (group->part[3] - ratio * group->whole[3]) / total(group->whole);
  float noise = (sums->part[3] - ratio * sums->whole[3]) / whole;
  if (whole < 0.5F * total(group->whole)) noise = 1.1F * (noise - shared);
  return (vec4){maxf(square(total(surplus)), 0.35F * square(total(lanes_abs(surplus)))), square(noise), 1,
                ratio + 0.8F * total(surplus)} *
         whole;
}

static bool has_no_detail(const FilterState *filter, int tile) {
  return filter->level < MAX(filter->job->bottom, sparseness_of(filter, tile));
}

static void measure_detail(const FilterState *filter, int tile) {
  int level = filter->level;
  const Level *own = &filter->levels[level], *above = own + 1;
  vec4 *near = filter->energies[level + 1], *wide = filter->energies[level + 2];
  clear_span(near, above->tiles[tile], sizeof *near);
  clear_span(wide, above[1].tiles[tile], sizeof *wide);
  if (level == 0 && sparseness_of(filter, tile) == NO_CELLS) return;
  bool is_measured = !has_no_detail(filter, tile);
  EACH_IN_SPAN (i, own->tiles[tile]) {
    vec4 expected = predicted(filter, &own->links[i]);
    filter->ratios[level][i] = expected = lanes_max(expected / expected[3], splat(0));
    if (!is_measured) continue;
    uint32_t parent = own->links[i].parents[0];
    vec4 energy = energy_of(&filter->sums[level][i], &filter->sums[level + 1][parent], expected);
    near[parent] += energy;
    wide[above->links[parent].parents[0]] += energy;
  }
}

// The energy of the true detail. Both of the others are estimates, so by chance noise may look like detail, and the
// more a speck would show, the wider the margin, unless smooth_edges follows. An edge also shows at the level
// above, which chance seldom does.
static inline float signal_in(const FilterState *filter, float detail, float own_noise, float inherited,
                              float value, float signal_above) {
  bool is_smoothed = filter->level >= FIRST_LEVEL_OF_MANY_RAYS;
  float noise = maxf(own_noise, (is_smoothed ? 1 : 1.5F) * inherited);
  float margin = 1 + minf(30 * sqrtf(noise) / maxf(value, 1e-20F), is_smoothed ? 0.4F : 2);
  return maxf(maxf(minf(detail - margin * noise, 4 * signal_above), detail - maxf(8 * noise, 64 * inherited)), 0);
}

// All of a cell's few rays may be blocked by chance, and then its halves agree. So a group's detail counts only as
// far as those around it have some too, unless there are none. This is the part that is left out.
static inline float lone_detail(vec4 own, vec4 wide) {
  return own[0] * (1 - square(own[2] / maxf(wide[2], 1e-30F)));
}

// The wide neighbourhood has enough samples to be sure, and the near one keeps the noise close to an edge. A
// neighbourhood may by chance seem to have little noise, so the level above, which has seen more, sets a floor.
static void weigh_detail(const FilterState *filter, int tile) {
  if (has_no_detail(filter, tile)) return;
  const Level *above = &filter->levels[filter->level + 1];
  vec4 *near = filter->energies[filter->level + 1];
  EACH_IN_SPAN (i, above->tiles[tile]) {
    vec4 wide = interpolated(filter->energies[filter->level + 2], &above->links[i]);
    if (filter->level < FIRST_LEVEL_OF_MANY_RAYS)
      wide[0] -= lone_detail(near[i] * above->links[i].weights[0], wide);
    wide /= maxf(wide[2], 1e-30F);
    const Known *known = &filter->known[filter->level + 1][i];
    float detail = minf(wide[0], 2 * near[i][0] / maxf(near[i][2], 1e-30F)),
          inherited = known->dispersion * wide[3];
    near[i] = (vec4){signal_in(filter, detail, wide[1], inherited, wide[3], known->signal),
                     maxf(wide[1], inherited) / maxf(wide[3], 1e-20F), 0, 1};
  }
}

// From 0 to 1: how surely a surfel shows something else than its group does.
static inline float turn_from_group(const FilterState *filter, uint32_t index) {
  const Level *own = &filter->levels[filter->level];
  vec4 shaping = filter->shapings[filter->level][index];
  vec3 turn = normalize(shaping) - normalize(filter->shapings[filter->level + 1][own->links[index].parents[0]]);
  return minf(square(dot(turn, turn) / (square(shaping[3]) + 1e-30F)), 1);
}

// Where the brightness has true detail, the noise of the hue would be kept along with it, and show as mottling.
static inline vec4 without_faint_hue(vec4 detail, vec4 ratio, float noise) {
  vec4 hue = with_last(detail - ratio * (total(detail) / maxf(total(ratio), 1e-20F)), 0);
  float doubt = HUE_DOUBT * noise + 1e-37F;
  return total(ratio) > 1e-20F ? detail - hue * (doubt / (doubt + square(total(lanes_abs(hue))))) : detail;
}

// Wiener's gain, for noise that grows with the light. Noise that is too faint to see is no reason to lose any
// detail.
static void add_detail(const FilterState *filter, int tile) {
  if (has_no_detail(filter, tile)) return;
  int level = filter->level;
  bool mottles = filter->job->is_light &&
                 filter->levels[level].width * filter->levels[level].height > FEWEST_CELLS_THAT_MOTTLE;
  float unseen = UNSEEN_NOISE * (level == 0 ? 0.25F : level == 1 ? 0.5F : 1);
  EACH_IN_SPAN (i, filter->levels[level].tiles[tile]) {
    vec4 energies = interpolated(filter->energies[level + 1], &filter->levels[level].links[i]);
    vec4 *ratio = &filter->ratios[level][i], detail = ratio_of(&filter->sums[level][i], *ratio) - *ratio;
    energies /= energies[3];
    float signal = energies[0], value = total(*ratio + detail / 2) / 3;
    float siblings = total(filter->sums[level + 1][filter->levels[level].links[i].parents[0]].whole);
    float scarcity = maxf(siblings / (4 * total(filter->sums[level][i].whole) + 1e-20F), 1);
    float noise = energies[1] * value * scarcity + 1e-30F;
    float gain = maxf(signal / (signal + noise),
                      unseen * minf(value, total(*ratio)) / maxf(sqrtf(noise), fabsf(total(detail)) / 9));
    float turn = filter->job->shapings && level > 0 ? turn_from_group(filter, i) : 0;
    *ratio +=
        (mottles ? without_faint_hue(detail, *ratio, noise * (1 - turn)) : detail) * minf(maxf(gain, turn), 1);
    if (level == 0) continue;
    // Where a surface is too small to have detail at this level, that says nothing about the next.
    uint32_t parent = filter->levels[level].links[i].parents[0];
    bool is_alone = filter->levels[level].surfels[i].area > 0.5F * filter->levels[level + 1].surfels[parent].area;
    filter->known[level][i] =
        (Known){.signal = is_alone ? maxf(signal, filter->known[level + 1][parent].signal) : signal,
                .dispersion = energies[1],
                .noise_kept = sqrtf(minf(gain, 1)) * (1 - turn) * scarcity};
  }
}

// The energies of its own level are free until the next measures its blur.
static void smooth_edges(const FilterState *filter, int tile) {
  int level = filter->level;
  if (has_no_detail(filter, tile)) return;
  EACH_IN_SPAN (i, filter->levels[level].tiles[tile]) {
    float dispersion = filter->known[level][i].dispersion * filter->known[level][i].noise_kept;
    bool shows = dispersion > square(UNSEEN_NOISE / 4) * total(filter->ratios[level][i]);
    const Surfel *surfel = &filter->levels[level].surfels[i];
    shows &= level_cell(&filter->levels[level], surfel->x, surfel->y).count <= MOST_GROUPS_WITH_LINES;
    filter->energies[level][i] =
        shows ? smoothed_along_isophotes(filter->job->pyramid, level, filter->ratios[level], i, dispersion)
              : filter->ratios[level][i];
  }
}

static void take_smoothed(const FilterState *filter, int tile) {
  Span span = filter->levels[filter->level].tiles[tile];
  if (has_no_detail(filter, tile)) return;
  memcpy(filter->ratios[filter->level] + span.first, filter->energies[filter->level] + span.first,
         span.count * sizeof(vec4));
}

// Interpolating blurs. These two find how far it moves each group's mean, and make up for that beforehand; but only
// in part beside something far brighter, or there would be a black hole.
static void measure_blur(const FilterState *filter, int tile) {
  const Level *own = &filter->levels[filter->level];
  vec4 *means = filter->energies[filter->level + 1];
  clear_span(means, own[1].tiles[tile], sizeof *means);
  EACH_IN_SPAN (i, own->tiles[tile]) {
    vec4 blurred = predicted(filter, &own->links[i]);
    means[own->links[i].parents[0]] += blurred * (total(filter->sums[filter->level][i].whole) / blurred[3]);
  }
}

static void undo_blur(const FilterState *filter, int tile) {
  int level = filter->level + 1;
  EACH_IN_SPAN (i, filter->levels[level].tiles[tile]) {
    vec4 mean = filter->energies[level][i], *ratio = &filter->ratios[level][i];
    if (!(mean[3] > 1e-18F)) continue;
    vec4 lost = *ratio - mean / mean[3];
    *ratio += filter->job->is_light ? lanes_max(lost, *ratio * -0.3F) : lost;
  }
}

static void clear_borders(const FilterState *filter) {
  const FilterJob *job = filter->job;
  for (int tile = 0; job->tiles && tile < pyramid_tile_count(job->pyramid); tile++) {
    for (int level = 1; job->tiles[tile] == TILE_BORDERS && level <= job->top + 1; level++) {
      clear_span(filter->ratios[level], filter->levels[level].tiles[tile], sizeof(vec4));
      clear_span(filter->energies[level], filter->levels[level].tiles[tile], sizeof(vec4));
    }
  }
}

bool filter_ratios(const FilterJob *job, Error *error) {
  FilterState filter = {.job = job,
                        .levels = job->pyramid->levels,
                        .sums = {(RatioSums *)job->sums},
                        .ratios = {job->ratios},
                        .shapings = {(vec4 *)job->shapings}};
  for (int level = 1; level <= job->top + 1; level++) {
    size_t count = filter.levels[level].count;
    if (!(filter.sums[level] = scratch_reserve(&job->memory->sums[level], count, sizeof(RatioSums), error)) ||
        !(filter.known[level] = scratch_reserve(&job->memory->known[level], count, sizeof(Known), error)) ||
        (job->shapings &&
         !(filter.shapings[level] = scratch_reserve(&job->memory->shapings[level], count, sizeof(vec4), error))) ||
        !(filter.ratios[level] = scratch_reserve(&job->memory->ratios[level], count, sizeof(vec4), error)) ||
        !(filter.energies[level] = scratch_reserve(&job->memory->energies[level], count, sizeof(vec4), error)))
      return false;
  }
  if (job->is_light &&
      !(filter.roots = scratch_reserve(&job->memory->roots, filter.levels[1].count, sizeof(vec4), error)))
    return false;
  clear_borders(&filter);
  for (int level = 0; level < job->top; level++) run(&filter, level, level + 1, sum_up);
  for (int level = 0; job->shapings && level < job->top; level++) run(&filter, level, level + 1, average_shapings);
  run(&filter, job->top, job->top, start_at_top);
  for (int level = job->top - 1; level >= 0; level--) {
    if (level > 0 && level + 1 >= job->bottom) {
      if (filter.roots) run(&filter, level, level + 1, take_roots);
      run(&filter, level, level + 1, measure_blur);
      run(&filter, level, level + 1, undo_blur);
    }
    if (filter.roots) run(&filter, level, level + 1, take_roots);
    run(&filter, level, level + 2, measure_detail);
    run(&filter, level, level + 1, weigh_detail);
    run(&filter, level, level, add_detail);
    if (level < FIRST_LEVEL_OF_MANY_RAYS) continue;
    run_on_all_cores(&filter, level, smooth_edges);
    run(&filter, level, level, take_smoothed);
  }
  return true;
}

void filter_memory_clear(FilterMemory *memory) {
  scratch_clear(&memory->roots);
  for (int level = 0; level < MAX_LEVELS; level++) {
    scratch_clear(&memory->sums[level]);
    scratch_clear(&memory->ratios[level]);
    scratch_clear(&memory->known[level]);
    scratch_clear(&memory->shapings[level]);
    scratch_clear(&memory->energies[level]);
  }
}
