#include "formulas/panorama_filter.h"

#include "base/parallel.h"
#include "formulas/panorama_tree.h"
#include "image/panorama.h"

enum { IRRADIANCE_WIDTH = 128, NARROWEST = 256, WIDEST = 2048 };
#define OPENING 0.33F  // a patch is split while it is wider than this share of its distance from the lobe's peak

static const int slice_widths[ENVIRONMENT_ROUGHNESSES] = {WIDEST, 512, 256, 128, 128, 64, 64, 64, 64};

// A square of neighbouring pixels walks the tree together. Each of its rows is one vector.
enum { BLOCK_SIDE = LANES, BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE };
typedef int32_t LaneMask __attribute__((vector_size(sizeof(Lanes))));

// What the patches of the first sector give to a block. The other lanes of `light` are what each other sector gives
// to the block that lies as many sectors further round.
typedef struct Gather {
  const PanoramaTree *tree;
  float alpha_squared;
  Lanes around[2];                    // for each column: x and z on the equator
  Lanes down[BLOCK_SIDE][2];          // for each row, in every lane: the sine and cosine of its angle from the top
  Lanes weights[BLOCK_SIDE];          // the lobe's sum over all sectors so far
  Lanes (*light)[3][SECTOR_VECTORS];  // for each pixel
} Gather;

static Lanes splat(float all) { return (Lanes){all, all, all, all}; }

static Lanes larger(Lanes a, Lanes b) { return (Lanes)(((LaneMask)a & (a > b)) | ((LaneMask)b & (a <= b))); }

// D(H)·(N·L) with N = V (Karis 2013), up to a constant.
static Lanes lobe(Lanes cosine, float alpha_squared) {
  Lanes spread = (1 + alpha_squared) - (1 - alpha_squared) * cosine;
  return (Lanes)((LaneMask)cosine & (cosine > 0)) / (spread * spread);
}

static void add_light(const Gather *restrict gather, const Patch *restrict patch,
                      Lanes (*restrict light)[3][SECTOR_VECTORS]) {
  for (int half = 0; half < SECTOR_VECTORS; half++) {
    Lanes across[BLOCK_SIDE];
    for (int x = 0; x < BLOCK_SIDE; x++)
      across[x] =
          gather->around[0][x] * patch->brightest[0][half] + gather->around[1][x] * patch->brightest[2][half];
    for (int y = 0; y < BLOCK_SIDE; y++) {
      Lanes upright = gather->down[y][1] * patch->brightest[1][half];
      for (int x = 0; x < BLOCK_SIDE; x++) {
        Lanes weight = lobe(gather->down[y][0] * across[x] + upright, gather->alpha_squared);
        for (int c = 0; c < 3; c++) light[y * BLOCK_SIDE + x][c][half] += weight * patch->energy[c][half];
      }
    }
  }
}

static void gather_patch(Gather *gather, int level, int x, int y) {
  const PatchRow *row = &gather->tree->levels[level][y];
  const Patch *patch = &row->patches[x];
  Lanes across = gather->around[0] * patch->middle[0] + gather->around[1] * patch->middle[2];
  Lanes cosines[BLOCK_SIDE], largest = splat(-1);
  for (int i = 0; i < BLOCK_SIDE; i++)
    largest = larger(largest, cosines[i] = gather->down[i][0] * across + gather->down[i][1] * patch->middle[1]);
  float nearest = MAX(MAX(largest[0], largest[1]), MAX(largest[2], largest[3])),
        size = 2 * (float)M_PI / (float)(SECTORS << level);
  if (nearest < -size) return;
  float distance_squared = MIN(2 * (1 - nearest) + 2 * gather->alpha_squared, 1);
  if (level + 1 < gather->tree->depth && size * size > OPENING * OPENING * distance_squared) {
    for (int below = 2 * y; below < 2 * y + 2; below++) {
      int parts = gather->tree->levels[level + 1][below].count > row->count ? 2 : 1;
      for (int i = 0; i < parts; i++) gather_patch(gather, level + 1, parts * x + i, below);
    }
    return;
  }
  for (int i = 0; i < BLOCK_SIDE; i++)
    gather->weights[i] += lobe(cosines[i], gather->alpha_squared) * patch->solid_angle;
  add_light(gather, patch, gather->light);
}

typedef struct SliceJob {
  const PanoramaTree *tree;
  int slice;
  Image *image;
  const Vec3 *equator;  // the direction of each of its columns
} SliceJob;

// In the middle column, where z is 0.
static Vec3 direction_of_row(const Image *image, int y) {
  return panorama_direction(0.5, (y + 0.5) / image->height);
}

// Fills the block at this place in every sector.
static void fill_reflections(const SliceJob *job, int left, int top) {
  int sector_width = job->image->width / SECTORS;
  Gather gather = {.tree = job->tree, .alpha_squared = (float)pow(job->slice / (ENVIRONMENT_ROUGHNESSES - 1.0), 4)};
  for (int y = 0; y < BLOCK_SIDE; y++) {
    Vec3 down = direction_of_row(job->image, top + y);
    for (int axis = 0; axis < 2; axis++) gather.down[y][axis] = splat((float)down.at[axis]);
  }
  Lanes light[SECTORS][BLOCK_PIXELS][3][SECTOR_VECTORS] = {0};  // by how many sectors lie between patch and block
  for (int apart = 0; apart < SECTORS; apart++) {
    for (int x = 0; x < BLOCK_SIDE; x++) {
      gather.around[0][x] = (float)job->equator[apart * sector_width + left + x].x;
      gather.around[1][x] = (float)job->equator[apart * sector_width + left + x].z;
    }
    gather.light = light[apart];
    for (int y = 0; y < SECTORS / 2; y++) gather_patch(&gather, 0, 0, y);
  }
  for (int i = 0; i < BLOCK_PIXELS * 3; i++) {
    int pixel = i / 3, c = i % 3, x = pixel % BLOCK_SIDE, y = pixel / BLOCK_SIDE;
    for (unsigned sector = 0; sector < SECTORS; sector++) {
      float sum = 0, *values = image_at(job->image, (int)sector * sector_width + left + x, top + y);
      for (unsigned from = 0; from < SECTORS; from++)
        sum += light[(sector - from) % SECTORS][pixel][c][from / LANES][from % LANES];
      values[c] = sum / gather.weights[y][x];
    }
  }
}

static void fill_reflection_rows(void *user, int first, int end) {
  const SliceJob *job = user;
  for (int y = first; y < end; y += BLOCK_SIDE)
    for (int x = 0; x < job->image->width / SECTORS; x += BLOCK_SIDE) fill_reflections(job, x, y);
}

// The cosine is linear in direction, so a cell's vector sum is exact unless the horizon cuts the cell.
static Vec3 exact_irradiance(const PanoramaTree *tree, Vec3 normal) {
  enum { SUMS = 8 };  // sums side by side, which the compiler can keep in vectors
  const float x = (float)normal.x, y = (float)normal.y, z = (float)normal.z;
  Vec3 irradiance = v3_all(0);
  for (int c = 0; c < 3; c++) {
    const float(*toward)[IRRADIANCE_CELLS] = tree->toward[c];
    float sums[SUMS] = {0};
    for (int first = 0; first < IRRADIANCE_CELLS; first += SUMS) {
      for (int i = 0; i < SUMS; i++) {
        float along = toward[0][first + i] * x + toward[1][first + i] * y + toward[2][first + i] * z;
        sums[i] += along + fabsf(along);
      }
    }
    for (int i = 0; i < SUMS; i++) irradiance.at[c] += sums[i] * (0.5 / M_PI);
  }
  return irradiance;
}

// Ramamoorthi and Hanrahan 2001. Under a sun it rings below zero, where it is cut off.
static Vec3 harmonic_irradiance(const PanoramaTree *tree, Vec3 normal) {
  double values[9];
  harmonics_at(normal, values);
  Vec3 sum = v3_all(0);
  for (int i = 0; i < 9; i++)
    sum = v3_step(sum, tree->harmonics[i], values[i] * (i == 0 ? 1 : i < 4 ? 2.0 / 3 : 0.25));
  return v3_max(sum, v3_all(0));
}

static void fill_irradiance_rows(void *user, int first, int end) {
  const SliceJob *job = user;
  Vec3 (*irradiance)(const PanoramaTree *, Vec3) =
      job->slice == SLICE_EXACT_IRRADIANCE ? exact_irradiance : harmonic_irradiance;
  for (int y = first; y < end; y++) {
    Vec3 down = direction_of_row(job->image, y);
    for (int x = 0; x < job->image->width; x++) {
      Vec3 normal = v3(job->equator[x].x * down.x, down.y, job->equator[x].z * down.x);
      v3_store(irradiance(job->tree, normal), image_at(job->image, x, y));
    }
  }
}

bool panorama_filter(const Image *linear, int count, PanoramaSlices *slices, Error *error) {
  int width = NARROWEST;
  while (width < WIDEST && width < linear->width) width *= 2;
  if (!(slices->images[0] = panorama_resample(linear, width, error))) return false;
  g_autoptr(PanoramaTree) tree = panorama_tree_new(slices->images[0]);
  for (int i = 1; i < count; i++) {
    int side = i >= ENVIRONMENT_ROUGHNESSES ? IRRADIANCE_WIDTH : MIN(slice_widths[i], width / 2);
    if (!(slices->images[i] = image_new_unset(side, side / 2, 3, PIXELS_F32, error))) return false;
    g_autofree Vec3 *equator = panorama_equator(side);
    parallel_ranges(side / 2, BLOCK_SIDE, i < ENVIRONMENT_ROUGHNESSES ? fill_reflection_rows : fill_irradiance_rows,
                    &(SliceJob){.tree = tree, .slice = i, .image = slices->images[i], .equator = equator});
  }
  return true;
}

void panorama_slices_clear(PanoramaSlices *slices) {
  for (int i = 0; i < PANORAMA_SLICES; i++) resource_unref(slices->images[i]);
}
