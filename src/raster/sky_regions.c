#include "raster/sky_regions.h"

#include "base/golden.h"
#include "image/color.h"
#include "image/panorama.h"

enum { COLUMNS = 128, ROWS = COLUMNS / 2, CELLS = COLUMNS * ROWS, ROUNDS = 6, MOST_REGIONS = 32 };
#define SUN_RADIUS 0.07  // in radians: what counts as part of the sun
#define SUN_SHARE 0.08   // of all the light, that makes it one

typedef struct Cell {
  Vec3 direction;  // of its centre of brightness, which places a sun exactly
  Vec3 irradiance;
  double solid_angle, brightness;
  double angle;  // from its region's middle
  int region;
} Cell;

struct SkyRegions {
  Cell cells[CELLS];  // by region, and within one by their angle
  int count, starts[MOST_REGIONS + 1];
  SkyLight wholes[MOST_REGIONS];
};

static void sum_cells(const Image *map, Cell *cells) {
  int width = MAX(map->width, COLUMNS), height = MAX(map->height, ROWS);
  g_autofree Vec3 *around = g_new(Vec3, width);
  for (int x = 0; x < width; x++) around[x] = panorama_direction((x + 0.5) / width, 0.5);
  for (int y = 0; y < height; y++) {
    Vec3 down = panorama_direction(0.5, (y + 0.5) / height);
    double solid_angle = (cos(M_PI * y / height) - cos(M_PI * (y + 1) / height)) * 2 * M_PI / width;
    for (int x = 0; x < width; x++) {
      Vec3 radiance = v3_from_floats(image_at(map, x * map->width / width, y * map->height / height));
      Cell *cell = &cells[y * ROWS / height * COLUMNS + x * COLUMNS / width];
      double brightness = (color_luminance(radiance) + 1e-20) * solid_angle;
      cell->direction =
          v3_step(cell->direction, v3(around[x].x * down.x, down.y, around[x].z * down.x), brightness);
      cell->irradiance = v3_step(cell->irradiance, radiance, solid_angle);
      cell->brightness += brightness;
      cell->solid_angle += solid_angle;
    }
  }
  for (int i = 0; i < CELLS; i++) cells[i].direction = v3_normalize(cells[i].direction);
}

// Gives the sun's cells the region `number`, and says whether there is a sun.
static bool find_sun(Cell *cells, int number) {
  const Cell *brightest = cells;
  double all = 0, near = 0;
  for (const Cell *cell = cells; cell < cells + CELLS; all += cell++->brightness)
    if (cell->brightness > brightest->brightness) brightest = cell;
  for (int i = 0; i < CELLS; i++)
    if (v3_dot(cells[i].direction, brightest->direction) > cos(SUN_RADIUS)) near += cells[i].brightness;
  for (int i = 0; i < CELLS && near > SUN_SHARE * all; i++)
    if (v3_dot(cells[i].direction, brightest->direction) > cos(SUN_RADIUS)) cells[i].region = number;
  return near > SUN_SHARE * all;
}

// Lloyd's algorithm, from points on a Fibonacci spiral. Weighing by the root of the radiance leaves some regions
// for the dim directions, which are all that some surfaces face. Cells with a region of `count` or more stay in it.
static void cluster(Cell *cells, int count) {
  Vec3 middles[MOST_REGIONS];
  for (int i = 0; i < count; i++) {
    double y = 1 - (2 * i + 1.0) / count, ring = sqrt(1 - y * y);
    middles[i] = v3(ring * cos(i * GOLDEN_ANGLE), y, ring * sin(i * GOLDEN_ANGLE));
  }
  for (int round = 0; round < ROUNDS; round++) {
    Vec3 sums[MOST_REGIONS] = {0};
    for (Cell *cell = cells; cell < cells + CELLS; cell++) {
      if (cell->region >= count) continue;
      double nearest = -2;
      for (int i = 0; i < count; i++) {
        double cosine = v3_dot(cell->direction, middles[i]);
        if (cosine > nearest) cell->region = i;
        nearest = greater(nearest, cosine);
      }
      sums[cell->region] = v3_step(sums[cell->region], cell->direction, sqrt(cell->brightness * cell->solid_angle));
    }
    for (int i = 0; i < count; i++) middles[i] = v3_normalize(sums[i]);
  }
}

static int compare_cells(const void *first, const void *second) {
  const Cell *a = first, *b = second;
  return a->region != b->region ? a->region - b->region : (a->angle > b->angle) - (a->angle < b->angle);
}

// The cell at which this share of the region's light has been passed, going outwards from its middle.
static const Cell *cell_at_share(const SkyRegions *regions, int region, double share) {
  const Cell *cell = &regions->cells[regions->starts[region]],
             *last = &regions->cells[regions->starts[region + 1] - 1];
  for (double left = share * color_luminance(regions->wholes[region].irradiance);
       cell < last && left > cell->brightness; cell++)
    left -= cell->brightness;
  return cell;
}

SkyRegions *sky_regions_new(const Image *map, int count) {
  SkyRegions *regions = g_new0(SkyRegions, 1);
  Cell *cells = regions->cells;
  regions->count = count;
  sum_cells(map, cells);
  cluster(cells, count - find_sun(cells, count - 1));
  for (Cell *cell = cells; cell < cells + CELLS; cell++) {
    SkyLight *whole = &regions->wholes[cell->region];
    whole->direction = v3_step(whole->direction, cell->direction, cell->brightness);
    whole->irradiance = v3_add(whole->irradiance, cell->irradiance);
    for (int later = cell->region + 1; later <= count; later++) regions->starts[later]++;
  }
  for (int i = 0; i < count; i++) regions->wholes[i].direction = v3_normalize(regions->wholes[i].direction);
  for (Cell *cell = cells; cell < cells + CELLS; cell++)
    cell->angle = acos(clamp(v3_dot(cell->direction, regions->wholes[cell->region].direction), -1, 1));
  qsort(cells, CELLS, sizeof *cells, compare_cells);
  for (int i = 0; i < count; i++)  // half of an even disc's light lies within 1/√2 of its radius
    if (regions->starts[i] < regions->starts[i + 1])
      regions->wholes[i].spread = M_SQRT2 * cell_at_share(regions, i, 0.5)->angle;
  return regions;
}

void sky_regions_free(void *regions) { g_free(regions); }

// Of the cells in the ring that holds this pass's share of the light, the one at its place on a spiral.
static Vec3 spiral_direction(const SkyRegions *regions, int region, int pass, int passes) {
  int ring =
      (pass * 29 + region * 11) % passes;  // so that the regions do not all start from their middles together
  const Cell *first = cell_at_share(regions, region, (double)ring / passes),
             *last = cell_at_share(regions, region, (ring + 1.0) / passes);
  Affine frame = affine_looking(v3_all(0), regions->wholes[region].direction, v3(0, 1, 0));
  double turn = fmod(ring * GOLDEN_SHARE + region * 0.4142135624, 1), total = 0;
  enum { SECTORS = 32 };
  double light[SECTORS] = {0};
  const Cell *brightest[SECTORS] = {0};
  for (const Cell *cell = first; cell <= last; total += cell++->brightness) {
    Vec3 p = frame_vector(&frame, cell->direction);
    int sector = (int)((atan2(p.y, p.x) / (2 * M_PI) + 0.5) * SECTORS) % SECTORS;
    light[sector] += cell->brightness;
    if (!brightest[sector] || cell->brightness > brightest[sector]->brightness) brightest[sector] = cell;
  }
  int sector = 0;
  for (double left = turn * total; sector < SECTORS - 1 && left >= light[sector]; sector++) left -= light[sector];
  return (brightest[sector] ? brightest[sector] : first)->direction;
}

SkyLight sky_regions_light(const SkyRegions *regions, int region, int pass, int passes) {
  SkyLight light = regions->wholes[region];
  if (passes == 1 || regions->starts[region] == regions->starts[region + 1]) return light;
  light.direction = spiral_direction(regions, region, pass, passes);
  light.spread /= sqrt(passes);
  return light;
}
