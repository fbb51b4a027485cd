#include "trace/estimate/sky_directions.h"

#include "base/hash.h"
#include "base/parallel.h"

uint64_t sky_directions_key(const StageEnvironment *environment) {
  return environment->map
             ? hash_bytes(environment->map->resource.serial, environment->turn, sizeof environment->turn)
             : 0;
}

// The map's light from any direction, and the density of the directions there.
static vec3 map_light(const Sky *sky, vec3 direction, float *density) {
  Sky white = *sky;
  white.color = vec(1, 1, 1);
  vec3 light = sky_light(&white, direction, density);
  *density = sky->table ? (*density + 1 / (4 * PI)) / 2 : 1 / (4 * PI);
  return light;
}

typedef struct Filling {
  SkyDirections *table;
  const Sky *sky;
} Filling;

static void fill_directions(void *user, int first, int end) {
  const Filling *job = user;
  for (int i = first; i < end; i++) {
    vec2 random = pattern_points()[i];
    bool follows_map = job->sky->table && random[0] >= 0.5F;
    if (job->sky->table) random[0] = 2 * random[0] - (float)follows_map;
    vec3 even = on_cone(2 * safe_sqrt(random[0] * (1 - random[0])), 1 - 2 * random[0], random[1]);
    float density = 0;
    SkySample sample = {.direction = vec(even[0], even[2], even[1])};
    if (follows_map) sky_sample(job->sky, &random, &sample, 1);
    job->table->weights[i] = map_light(job->sky, sample.direction, &density);
    job->table->weights[i] /= density;
    job->table->weights[i][3] = total(job->table->weights[i]);
    job->table->directions[i] = sample.direction;
    job->table->directions[i][3] = density;
    job->table->bins[i] = (uint8_t)sky_bin_of(sample.direction);
  }
}

// Irradiance is close to a quadratic of the normal (Ramamoorthi and Hanrahan 2001). Its terms for the direction of
// the light and for the normal are multiplied, and weighed by these.
static const float term_weights[9] = {0.25F,      0.5F,       0.5F,      0.5F,      15 / 16.0F,
                                      15 / 16.0F, 15 / 16.0F, 5 / 64.0F, 15 / 64.0F};

static void find_terms(vec3 v, float terms[9]) {
  memcpy(terms,
         (float[]){1, v[0], v[1], v[2], v[0] * v[1], v[1] * v[2], v[0] * v[2], 3 * v[2] * v[2] - 1,
                   v[0] * v[0] - v[1] * v[1]},
         sizeof(float[9]));
}

vec3 sky_peak_share(const SkyDirections *table, vec3 normal) {
  float terms[9];
  vec3 dim = splat(0), peaks = splat(0);
  find_terms(normal, terms);
  for (int i = 0; i < 9; i++) dim += table->dim_terms[i] * (terms[i] * term_weights[i]);
  for (int i = 0; i < table->light_count; i++)
    peaks += lanes_max(table->lights[i].light * dot(table->lights[i].direction, normal), splat(0));
  return peaks / (peaks + lanes_max(dim, splat(1e-30F)));
}

static void add_to_dim(SkyDirections *table, vec3 direction, vec3 weight) {
  float terms[9];
  find_terms(direction, terms);
  table->dim[sky_cell_of(direction, DIM_SIDE)] += weight;
  for (int i = 0; i < 9; i++) table->dim_terms[i] += weight * terms[i];
}

static int compare_bins(const void *a, const void *b, void *bins) {
  return ((const uint8_t *)bins)[*(const uint16_t *)a] - ((const uint8_t *)bins)[*(const uint16_t *)b];
}

// In the order of their bins, evenly spread random numbers pick them evenly.
static void gather_peaks(SkyDirections *table, double all_light) {
  g_qsort_with_data(table->peaks, table->peak_count, sizeof *table->peaks, compare_bins, table->bins);
  double sum = 0;
  memset(table->lights, 0, sizeof table->lights);
  for (const uint16_t *point = table->peaks; point < table->peaks + table->peak_count; point++) {
    table->lights[table->bins[*point]].direction += table->directions[*point] * table->weights[*point][3];
    table->lights[table->bins[*point]].light += table->weights[*point];
    sum += table->weights[*point][3];
  }
  table->has_strong_peaks = sum > 0.1 * all_light;
  table->light_count = 0;
  for (int bin = 0; bin < SKY_BINS; bin++) {
    if (!(table->lights[bin].light[3] > 0)) continue;
    table->lights[table->light_count].direction = table->lights[bin].direction / table->lights[bin].light[3];
    table->lights[table->light_count++].light = table->lights[bin].light;
  }
}

// Until now, each direction's last lane has held its density.
static void split_off_peaks(SkyDirections *table) {
  enum { PEAK_OVER_MEAN = 32 };
  double sum = 0;
  for (int i = 0; i < PATTERN_LENGTH; i++) sum += table->weights[i][3];
  float cap = (float)(PEAK_OVER_MEAN * sum / PATTERN_LENGTH / (4 * PI)), solid_angles[DIM_SIDE * DIM_SIDE] = {0};
  table->peak_count = 0;
  table->min_peak = cap;
  memset(table->dim, 0, sizeof table->dim);
  memset(table->dim_terms, 0, sizeof table->dim_terms);
  for (int i = 0; i < PATTERN_LENGTH; i++) {
    vec3 direction = table->directions[i];
    bool is_peak = table->weights[i][3] * direction[3] > cap;
    solid_angles[sky_cell_of(direction, DIM_SIDE)] += 1 / direction[3];
    table->directions[i] = with_last(direction, is_peak);
    if (is_peak) table->peaks[table->peak_count++] = (uint16_t)i;
    if (!is_peak) add_to_dim(table, direction, table->weights[i]);
  }
  for (int i = 0; i < DIM_SIDE * DIM_SIDE; i++) table->dim[i] /= maxf(solid_angles[i], 1e-30F);
  gather_peaks(table, sum);
}

// A sun may lie across the borders of bins.
static void find_spot_shares(SkyDirections *table) {
  const float same_spot = cosf(3 * PI / 180);
  memcpy(table->spot_shares, table->bin_shares, sizeof table->spot_shares);
  for (int i = 0; i < table->light_count; i++) {
    float share = 0;
    for (int other = 0; other < table->light_count; other++)
      if (dot(table->lights[i].direction, table->lights[other].direction) > same_spot)
        share += table->bin_shares[sky_bin_of(table->lights[other].direction)];
    float *own = &table->spot_shares[sky_bin_of(table->lights[i].direction)];
    *own = maxf(*own, share);
  }
}

void sky_directions_fill(SkyDirections *directions, const Sky *sky) {
  parallel_ranges(PATTERN_LENGTH, 2048, fill_directions, &(Filling){directions, sky});
  split_off_peaks(directions);
  memset(directions->bin_shares, 0, sizeof directions->bin_shares);
  for (int i = 0; i < PATTERN_LENGTH; i++) directions->bin_shares[directions->bins[i]] += 1.0F / PATTERN_LENGTH;
  find_spot_shares(directions);
}

void sky_rays_cast(const Work *work, const Ray *rays, int count, ThroughGlass glass, vec3 *passing) {
  if (!work->world->stage->environment.shadows) {
    for (int i = 0; i < count; i++) passing[i] = splat(fogs_passing(&work->world->fogs, &rays[i], INFINITY));
    return;
  }
  const Shadowing shadowing = {.takes_mean = true,
                               .passes_backdrops = true,
                               .passes_glass = glass != NONE_PASSES,
                               .leaves_bent_light = glass == UNBENT_PASSES,
                               .stops_at_rough_glass = glass == SMOOTH_PASSES};
  for (int first = 0; first < count; first += MAX_BATCH_RAYS) {
    RayBatch batch = {.rays = rays + first,
                      .count = MIN(count - first, MAX_BATCH_RAYS),
                      .spread = RAYS_LOOSE,
                      .shares_rule = true};
    rays_transmittances(work->world, &batch, &shadowing, passing + first);
  }
}
