#include "trace/sky.h"

#include "formulas/panorama_filter.h"
#include "rays/texture.h"

enum { WIDEST_TABLE = 2048 };
enum { AS_TABLE, AS_SLICES };  // what is derived from a map

// Picks a cell by its light, then a place by a tent about its centre. So the density is a bilinear blend of the
// cells' chances, as the light is of the map's texels.
struct SkyTable {
  int width, height;
  float *rows;     // the chance of all rows before each, and a last of 1
  float *columns;  // the same within each row
  vec4 *cells;     // each one's light, and its chance; together, since each read misses the cache
  uint16_t *row_guide, *column_guide;  // where to start looking, for evenly spaced random numbers
};

static void table_free(void *memory) {
  SkyTable *table = memory;
  g_free(table->cells);
  g_free(table->rows);
  g_free(table->columns);
  g_free(table->row_guide);
  g_free(table->column_guide);
  g_free(table);
}

// Turns weights into chances. Returns their sum.
static double accumulate(const double *weights, int count, float *before, uint16_t *guide) {
  double sum = 0, so_far = 0;
  for (int i = 0; i < count; i++) sum += weights[i];
  for (int i = 0; i < count; i++) {
    before[i] = (float)(sum > 0 ? so_far / sum : (double)i / count);
    so_far += weights[i];
  }
  before[count] = 1;
  for (int step = 0, i = 0; step < count; step++) {
    while (before[i + 1] < (step - 0.01) / count) i++;
    guide[step] = (uint16_t)i;
  }
  return sum;
}

// Each cell's mean light. Returns the sphere's.
static double sum_cells(const Image *map, int width, int height, double *cells) {
  double sum = 0;
  for (int y = 0; y < height; y++) {
    int top = y * map->height / height, bottom = MAX((y + 1) * map->height / height, top + 1);
    for (int x = 0; x < width; x++) {
      int left = x * map->width / width, right = MAX((x + 1) * map->width / width, left + 1);
      double *cell = &cells[y * width + x];
      for (int row = top; row < bottom; row++)
        for (int column = left; column < right; column++) *cell += total(vec_at(image_at(map, column, row)));
      *cell /= (bottom - top) * (right - left);
      sum += *cell * sin(M_PI * (y + 0.5) / height);
    }
  }
  return sum * M_PI / 2 / width / height;
}

// If not, its cells have no light.
static inline bool fits_map(const SkyTable *table, const Image *map) {
  return table->width == map->width && table->height == map->height;
}

static SkyTable *table_new(const Image *map) {
  int width = CLAMP(map->width, 64, WIDEST_TABLE), height = CLAMP(map->height, 32, WIDEST_TABLE / 2);
  SkyTable table = {.width = width,
                    .height = height,
                    .rows = g_new(float, height + 1),
                    .columns = g_new(float, height *(width + 1)),
                    .row_guide = g_new(uint16_t, height),
                    .column_guide = g_new(uint16_t, height * width)};
  g_autofree double *cells = g_new0(double, width *height), *rows = g_new(double, height);
  double mean = sum_cells(map, width, height, cells);
  // Paths find dim light well enough by themselves, so it is picked less than its share (Karlík et al. 2019).
  for (int i = 0; i < width * height; i++) cells[i] = greater(cells[i] - mean, cells[i] / 16);
  for (int y = 0; y < height; y++)
    rows[y] = sin(M_PI * (y + 0.5) / height) *
              accumulate(cells + y * width, width, table.columns + y * (width + 1), table.column_guide + y * width);
  accumulate(rows, height, table.rows, table.row_guide);
  table.cells = g_new(vec4, width * height);
  for (int y = 0; y < height; y++) {
    const float *before = table.columns + y * (width + 1);
    for (int x = 0; x < width; x++)
      table.cells[y * width + x] =
          with_last(fits_map(&table, map) ? floats_read(map, (float)x, (float)y, WRAP_REPEAT) : splat(0),
                    (table.rows[y + 1] - table.rows[y]) * (before[x + 1] - before[x]));
  }
  return g_memdup2(&table, sizeof table);
}

static void slices_free(void *slices) {
  panorama_slices_clear(slices);
  g_free(slices);
}

// The rasteriser's own blurred maps, blended as it blends them. Blurring by chance would leave a sun in specks.
static bool blur_backdrop(Sky *sky, Error *error) {
  const Image *map = sky->staged->map;
  PanoramaSlices *slices = derived_find(sky->derived, map, AS_SLICES);
  if (!slices) {
    g_auto(PanoramaSlices) made = {0};
    if (!panorama_filter(map, ENVIRONMENT_ROUGHNESSES, &made, error)) return false;
    slices = derived_add(sky->derived, map, AS_SLICES, g_memdup2(&made, sizeof made), slices_free);
    made = (PanoramaSlices){0};
  }
  double slice = lesser(sky->staged->blur, 0.9999) * (ENVIRONMENT_ROUGHNESSES - 1), below = floor(slice);
  for (int i = 0; i < 2; i++) sky->blurred[i] = slices->images[(int)below + i];
  sky->blurred_share = (float)((slice * slice - below * below) / (2 * below + 1));
  return true;
}

bool sky_update(Sky *sky, const StageEnvironment *environment, Error *error) {
  *sky = (Sky){.color = vec_of(environment->color),
               .staged = environment,
               .derived = sky->derived ? sky->derived : derived_new()};
  derived_drop_orphans(sky->derived);
  const Image *map = environment->map;
  if (!map) return true;
  sky->blurred[0] = sky->blurred[1] = map;
  if (!(largest(sky->color) > 0)) return true;
  sky->table = derived_find(sky->derived, map, AS_TABLE);
  if (!sky->table) sky->table = derived_add(sky->derived, map, AS_TABLE, table_new(map), table_free);
  return !environment->shows_map || environment->blur == 0 || blur_backdrop(sky, error);
}

void sky_clear(Sky *sky) { g_clear_pointer(&sky->derived, g_hash_table_unref); }

// Two angles at once, in turns from -0.5 to 0.5. The polynomial is 4.4.49 of Abramowitz and Stegun.
static inline Lanes turns_of(Lanes y, Lanes x) {
  static const float terms[] = {-0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F,
                                -0.1420889944F, 0.1999355085F, -0.3333314528F, 1};
  Lanes across = lanes_abs(y), along = lanes_abs(x);
  Lanes ratio = lanes_min(across, along) / lanes_max(lanes_max(across, along), splat(1e-30F)),
        sum = splat(0.0028662257F);
  for (size_t i = 0; i < G_N_ELEMENTS(terms); i++) sum = sum * (ratio * ratio) + terms[i];
  Lanes turn = sum * ratio * (1 / (2 * PI));
  turn = lanes_where(across > along, 0.25F - turn, turn);
  turn = lanes_where(x < 0, 0.5F - turn, turn);
  return lanes_where(y < 0, -turn, turn);
}

// u, v from the top, and the sine of the angle from the zenith.
static inline vec3 place_in_map(const Sky *sky, vec3 direction) {
  float cosine = (float)sky->staged->turn[0], sine = (float)sky->staged->turn[1];
  float x = cosine * direction[0] - sine * direction[2], z = sine * direction[0] + cosine * direction[2],
        level = sqrtf(x * x + z * z);
  Lanes turns = turns_of((Lanes){z, level}, (Lanes){x, direction[1]});
  return vec(turns[0] + 0.5F, 2 * turns[1], level);
}

static inline vec3 read_map(const Image *map, vec3 position) {
  return floats_read(map, position[0] * (float)map->width - 0.5F, position[1] * (float)map->height - 0.5F,
                     WRAP_REPEAT);
}

SkySample sky_sample_along(const Sky *sky, vec3 direction) {
  return (SkySample){direction, place_in_map(sky, direction)};
}

void sky_prefetch(const Sky *sky, const SkySample *sample) {
  const SkyTable *table = sky->table;
  int column = CLAMP((int)(sample->place[0] * (float)table->width), 0, table->width - 1);
  int row = CLAMP((int)(sample->place[1] * (float)table->height + 0.5F), 1, table->height - 1);
  __builtin_prefetch(table->cells + row * table->width + column);
  __builtin_prefetch(table->cells + (row - 1) * table->width + column);
}

vec3 sky_light_of(const Sky *sky, const SkySample *sample, float *density) {
  const SkyTable *table = sky->table;
  float x = sample->place[0] * (float)table->width + 0.5F, y = sample->place[1] * (float)table->height + 0.5F;
  int column = CLAMP((int)x, 0, table->width), row = CLAMP((int)y, 0, table->height);
  int left = column > 0 ? column - 1 : table->width - 1, right = column < table->width ? column : 0;
  float rightward = x - (float)column, downward = y - (float)row;
  const vec4 *upper = table->cells + MAX(row - 1, 0) * table->width,
             *lower = table->cells + MIN(row, table->height - 1) * table->width;
  vec4 blend = (upper[left] * (1 - rightward) + upper[right] * rightward) * (1 - downward) +
               (lower[left] * (1 - rightward) + lower[right] * rightward) * downward;
  *density = maxf(blend[3] * (float)(table->width * table->height) / (2 * PI * PI * maxf(sample->place[2], 1e-6F)),
                  1e-20F);
  return sky->color * (fits_map(table, sky->staged->map) ? blend : read_map(sky->staged->map, sample->place));
}

vec3 sky_light(const Sky *sky, vec3 direction, float *density) {
  *density = 0;
  return sky->table ? sky_light_of(sky, &(SkySample){direction, place_in_map(sky, direction)}, density)
                    : sky->color;
}

vec3 sky_backdrop(const Sky *sky, vec3 direction) {
  if (!sky->staged->shows_map) return vec_of(sky->staged->backdrop);
  vec3 position = place_in_map(sky, direction), seen = read_map(sky->blurred[0], position);
  if (sky->blurred_share > 0) seen += (read_map(sky->blurred[1], position) - seen) * sky->blurred_share;
  return vec_of(sky->staged->backdrop) * seen;
}

// Returns the cell. `position` is in cells from the table's edge.
static inline int pick_cell(const float *before, const uint16_t *guide, int count, float random, float *position) {
  int cell = guide[MIN((int)(random * (float)count), count - 1)];
  while (before[cell + 1] <= random) cell++;
  float within = (random - before[cell]) / (before[cell + 1] - before[cell]) - 0.5F;
  *position = (float)cell + 0.5F + copysignf(1 - safe_sqrt(1 - 2 * fabsf(within)), within);
  return cell;
}

static inline SkySample aim(const Sky *sky, float x, float y) {
  float u = x / (float)sky->table->width, v = fabsf(y) / (float)sky->table->height;
  u += (float)(u < 0) - (float)(u > 1);
  v = minf(v, 2 - v);
  vec2 down = on_circle(v / 2), around = on_circle(u) * -down[1];
  float cosine = (float)sky->staged->turn[0], sine = (float)sky->staged->turn[1];
  return (SkySample){vec(cosine * around[0] + sine * around[1], down[0], cosine * around[1] - sine * around[0]),
                     vec(u, v, down[1])};
}

// Each loop misses the cache, which a processor can wait out for several at once.
void sky_sample(const Sky *sky, const vec2 *randoms, SkySample *samples, int count) {
  const SkyTable *table = sky->table;
  float x[BUNDLE], y[BUNDLE];
  int rows[BUNDLE];
  for (int i = 0; i < count; i++)
    rows[i] = pick_cell(table->rows, table->row_guide, table->height, randoms[i][0], &y[i]);
  for (int i = 0; i < count; i++)
    pick_cell(table->columns + rows[i] * (table->width + 1), table->column_guide + rows[i] * table->width,
              table->width, randoms[i][1], &x[i]);
  for (int i = 0; i < count; i++) samples[i] = aim(sky, x[i], y[i]);
}
