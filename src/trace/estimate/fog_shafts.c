#include "trace/estimate/fog_shafts.h"

#include "rays/transmittance.h"
#include "trace/fog/halo.h"

#define LIKE_DEPTH 0.09F  // as a surfel's cell size, where the logarithm of the length in fog stands for the depth

void fog_shafts_choose_sources(FogShafts *shafts, const Work *work, const SkyDirections *sky) {
  shafts->sky = sky;
  shafts->has[SHAFTS_OF_GLOW] = work->glow_field != NULL;
  shafts->has[SHAFTS_OF_PEAKS] = sky && sky->has_strong_peaks;
  shafts->has[SHAFTS_OF_LAMPS] = true;
  shafts->mean = (ShaftReading){0};
}

static void number_cells(Pyramid *pyramid) {
  Level *level = pyramid->levels;
  uint32_t next = 0;
  for (int tile = 0; tile < pyramid_tile_count(pyramid); tile++) {
    int left = tile % pyramid->columns * SURFEL_TILE, top = tile / pyramid->columns * SURFEL_TILE;
    uint32_t first = next;
    for (int y = top; y < MIN(top + SURFEL_TILE, level->height); y++)
      for (int x = left; x < MIN(left + SURFEL_TILE, level->width); x++)
        level->cells[y * level->width + x] = (Span){next++, 1};
    level->tiles[tile] = (Span){first, next - first};
  }
  level->count = next;
}

bool fog_shafts_begin(FogShafts *shafts, int stride, int columns, int rows, Error *error) {
  size_t count = (size_t)columns * (size_t)rows;
  shafts->stride = stride;
  if (!pyramid_start(&shafts->pyramid, columns, rows, count, error)) return false;
  number_cells(&shafts->pyramid);
  for (ShaftSource source = 0; source < SHAFT_SOURCE_COUNT; source++)
    if (shafts->has[source] && !(scratch_reserve(&shafts->sums[source], count, sizeof(RatioSums), error) &&
                                 scratch_reserve(&shafts->ratios[source], count, sizeof(vec4), error)))
      return false;
  return true;
}

static RatioSums sample_glow(const Work *work, Share share, March *march) {
  HaloShadows shadows = {.points = work->points + share.first, .count = share.count};
  halo_march(work->lit, work->glow_field, march, splat(1), &shadows);
  RatioSums sums = {0};
  for (int i = 0; i < share.count; i++) {
    float half = pattern_half(share.first + (uint32_t)i);
    sums_add(&sums, (RatioSums){in_half(shadows.parts[i], half), in_half(shadows.wholes[i], half)});
  }
  return sums;
}

// The places are spread as the fog stops the ray's light.
static RatioSums sample_peaks(const FogShafts *shafts, const Work *work, Share share, const Ray *ray) {
  static const Shadowing shadowing = {.takes_mean = true, .passes_backdrops = true, .passes_glass = true};
  const Fogs *fogs = &work->world->fogs;
  float depth = fogs_depth(fogs, ray, ray->length);
  Ray rays[MAX_HALO_SHADOWS];
  vec3 lights[MAX_HALO_SHADOWS], passing[MAX_HALO_SHADOWS];
  for (int i = 0; i < share.count; i++) {
    vec4 random = work->points[share.first + (uint32_t)i];
    float distance = fogs_distance_at(fogs, ray, minf(-log1pf(expm1f(-depth) * random[0]), depth), depth);
    const Fog *fog = fogs_pick(fogs, ray, distance, random[2]);
    PeakSample peak = sky_sample_peak(shafts->sky, random[1]);
    rays[i] = (Ray){ray->origin + ray->direction * distance, peak.direction, INFINITY};
    lights[i] = fog ? peak.light * work->lit->sky.color * fog->medium.albedo *
                          phase_density(fog->medium.anisotropy, dot(peak.direction, ray->direction))
                    : splat(0);
  }
  rays_transmittances(work->world,
                      &(RayBatch){.rays = rays, .count = share.count, .spread = RAYS_LOOSE, .shares_rule = true},
                      &shadowing, passing);
  RatioSums sums = {0};
  for (int i = 0; i < share.count; i++) {
    float half = pattern_half(share.first + (uint32_t)i);
    sums_add(&sums, (RatioSums){in_half(if_finite(lights[i] * passing[i]), half), in_half(splat(1), half)});
  }
  return sums;
}

void fog_shafts_sample(const FogShafts *shafts, const Work *work, int column, int row, float length, March *march) {
  const Level *level = shafts->pyramid.levels;
  uint32_t index = level_cell(level, column, row).first;
  bool is_in_fog = length > 0;
  level->surfels[index] = (Surfel){.position = vec(0, 0, is_in_fog ? logf(length) : 0),
                                   .normal = vec(0, 0, 1),
                                   .cell_size = LIKE_DEPTH,
                                   .area = 1,
                                   .kind = is_in_fog,
                                   .x = (uint16_t)column,
                                   .y = (uint16_t)row};

  for (ShaftSource source = 0; source < SHAFTS_OF_LAMPS; source++) {
    if (!shafts->has[source]) continue;
    // A sun's shadows are sharper, and its rays cost less.
    int count =
        samples_for(shafts->stride * shafts->stride, work->effort, 4, 8) * (source == SHAFTS_OF_PEAKS ? 2 : 1);
    Share share = {pattern_start(column, row, count, work->round), count};
    ((RatioSums *)shafts->sums[source].data)[index] = !is_in_fog ? (RatioSums){0}
                                                      : source == SHAFTS_OF_GLOW
                                                          ? sample_glow(work, share, march)
                                                          : sample_peaks(shafts, work, share, &march->ray);
  }
}

// A step across an edge has more variance than one along a slope.
void fog_shafts_note_lamps(const FogShafts *shafts, int column, int row, const March *march, bool is_shadowed) {
  RatioSums *sums =
      (RatioSums *)shafts->sums[SHAFTS_OF_LAMPS].data + level_cell(shafts->pyramid.levels, column, row).first;
  *sums = (RatioSums){with_noise(march->lights[march->stop_count - 1],
                                 is_shadowed ? sqrtf(1.5F * march->variance) : 0, column, row),
                      vec(1, 1, 1)};
}

static ShaftReading reading_of(const FogShafts *shafts, uint32_t index) {
  const vec4 *shares = shafts->ratios[SHAFTS_OF_GLOW].data, *luminances = shafts->ratios[SHAFTS_OF_PEAKS].data;
  return (ShaftReading){shafts->has[SHAFTS_OF_GLOW] ? within_unit(shares[index]) : splat(0),
                        shafts->has[SHAFTS_OF_PEAKS] ? lanes_max(luminances[index], splat(0)) : splat(0)};
}

static ShaftReading mean_in_fog(const FogShafts *shafts) {
  const Level *level = shafts->pyramid.levels;
  ShaftReading sum = {0};
  float count = 1e-30F;
  for (int y = 0; y < level->height; y++) {
    for (int x = 0; x < level->width; x++) {
      uint32_t index = level_cell(level, x, y).first;
      if (!level->surfels[index].kind) continue;
      ShaftReading own = reading_of(shafts, index);
      sum = (ShaftReading){sum.halo_share + own.halo_share, sum.luminance + own.luminance};
      count++;
    }
  }
  return (ShaftReading){sum.halo_share / count, sum.luminance / count};
}

bool fog_shafts_smooth(FogShafts *shafts, const Work *work, bool lamps_have_shadows, Error *error) {
  shafts->has[SHAFTS_OF_LAMPS] = lamps_have_shadows;
  if (!lamps_have_shadows && !fog_shafts_add_light(shafts)) return true;
  if (!pyramid_provide(&shafts->pyramid, NULL, error)) return false;
  for (ShaftSource source = 0; source < SHAFT_SOURCE_COUNT; source++) {
    FilterJob filter = work_filter_job(work, shafts->sums[source].data, NULL, shafts->ratios[source].data);
    filter.pyramid = &shafts->pyramid;
    filter.is_light = true;
    if (shafts->has[source] && !filter_ratios(&filter, error)) return false;
  }
  if (fog_shafts_add_light(shafts)) shafts->mean = mean_in_fog(shafts);
  return true;
}

ShaftReading fog_shafts_at(const FogShafts *shafts, int column, int row) {
  return reading_of(shafts, level_cell(shafts->pyramid.levels, column, row).first);
}

vec3 fog_shafts_of_lamps(const FogShafts *shafts, int column, int row) {
  const vec4 *lights = shafts->ratios[SHAFTS_OF_LAMPS].data;
  return lanes_max(lights[level_cell(shafts->pyramid.levels, column, row).first], splat(0));
}

void fog_shafts_clear(FogShafts *shafts) {
  pyramid_clear(&shafts->pyramid);
  for (ShaftSource source = 0; source < SHAFT_SOURCE_COUNT; source++) {
    scratch_clear(&shafts->sums[source]);
    scratch_clear(&shafts->ratios[source]);
  }
}
