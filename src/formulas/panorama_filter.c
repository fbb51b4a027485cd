#include "formulas/panorama_filter.h"

#include "base/parallel.h"
#include "image/panorama.h"

enum {
  TREE_LEVELS = 7,
  ROOT_WIDTH = 8,
  IRRADIANCE_LEVEL = 3,
  IRRADIANCE_CELLS = (ROOT_WIDTH << IRRADIANCE_LEVEL) * (ROOT_WIDTH << IRRADIANCE_LEVEL) / 2,
  IRRADIANCE_WIDTH = 128,
  NARROWEST = 256,
  WIDEST = 2048
};
#define OPENING 0.33F  // a patch is split while it is wider than this share of its distance from the lobe's peak

static const int layer_widths[ENVIRONMENT_ROUGHNESSES] = {WIDEST, 512, 256, 128, 128, 64, 64, 64, 64};

// A patch of the sphere. Its light is taken to come from its own centre of brightness, which places a sun exactly.
typedef struct Patch {
  float energy[3], solid_angle;
  float middle[3], brightest[3];
} Patch;

typedef struct Sums {
  Vec3 energy, middle, toward[3];  // toward[c] is the sum of direction × energy in channel c
  double solid_angle;
} Sums;

// Level l of the tree is ROOT_WIDTH << l patches wide.
typedef struct Tree {
  Patch *levels[TREE_LEVELS];
  int depth;
  float toward[3][3][IRRADIANCE_CELLS];  // Sums.toward at IRRADIANCE_LEVEL: by channel, axis and cell
  Vec3 harmonics[9];
} Tree;

static double band_height(double top, double bottom) { return cos(top * M_PI) - cos(bottom * M_PI); }

// Averages by solid angle over exactly the area that each new pixel covers.
static Image *resample(const Image *source, int width, Error *error) {
  Image *image = image_new(width, width / 2, 3, PIXELS_F32, error);
  g_autofree Vec3 *line = g_new(Vec3, source->width);
  for (int y = 0; image && y < image->height; y++) {
    double top = (double)y / image->height, bottom = (y + 1.0) / image->height,
           step = (double)source->width / width;
    for (int x = 0; x < source->width; x++) line[x] = v3_all(0);
    for (int row = (int)(top * source->height); row < source->height && row < bottom * source->height; row++) {
      double share =
          band_height(greater(top, (double)row / source->height), lesser(bottom, (row + 1.0) / source->height)) /
          band_height(top, bottom);
      for (int x = 0; x < source->width; x++)
        line[x] = v3_step(line[x], v3_from_floats(image_at(source, x, row)), share);
    }
    for (int x = 0; x < width; x++) {
      Vec3 sum = v3_all(0);
      for (int column = (int)(x * step); column < source->width && column < (x + 1) * step; column++)
        sum = v3_step(sum, line[column], (lesser((x + 1) * step, column + 1) - greater(x * step, column)) / step);
      v3_store(sum, image_at(image, x, y));
    }
  }
  return image;
}

static void add_sums(Sums *sums, const Sums *part) {
  sums->energy = v3_add(sums->energy, part->energy);
  sums->middle = v3_add(sums->middle, part->middle);
  sums->solid_angle += part->solid_angle;
  for (int c = 0; c < 3; c++) sums->toward[c] = v3_add(sums->toward[c], part->toward[c]);
}

static Sums *sum_pixels(const Image *image, int width) {
  Sums *sums = g_new0(Sums, (size_t)width * (size_t)width / 2);
  g_autofree Vec3 *around = g_new(Vec3, image->width);
  int step = image->width / width;
  for (int x = 0; x < image->width; x++) around[x] = panorama_direction((x + 0.5) / image->width, 0.5);
  for (int y = 0; y < image->height; y++) {
    double solid_angle =
        band_height((double)y / image->height, (y + 1.0) / image->height) * 2 * M_PI / image->width;
    Vec3 down = panorama_direction(0.5, (y + 0.5) / image->height);
    for (int x = 0; x < image->width; x++) {
      Vec3 direction = v3(around[x].x * down.x, down.y, around[x].z * down.x),
           energy = v3_scale(v3_from_floats(image_at(image, x, y)), solid_angle);
      Sums pixel = {
          .energy = energy,
          .middle = v3_scale(direction, solid_angle),
          .toward = {v3_scale(direction, energy.x), v3_scale(direction, energy.y), v3_scale(direction, energy.z)},
          .solid_angle = solid_angle};
      add_sums(&sums[y / step * width + x / step], &pixel);
    }
  }
  return sums;
}

static Patch patch_of(const Sums *sums) {
  Patch patch = {.solid_angle = (float)sums->solid_angle};
  v3_store(sums->energy, patch.energy);
  v3_store(v3_normalize(sums->middle), patch.middle);
  v3_store(v3_normalize(v3_add(v3_add(sums->toward[0], sums->toward[1]), sums->toward[2])), patch.brightest);
  return patch;
}

// The first nine real spherical harmonics.
static void harmonics_at(Vec3 d, double values[9]) {
  const double all[9] = {0.282095,
                         0.488603 * d.y,
                         0.488603 * d.z,
                         0.488603 * d.x,
                         1.092548 * d.x * d.y,
                         1.092548 * d.y * d.z,
                         0.315392 * (3 * d.z * d.z - 1),
                         1.092548 * d.x * d.z,
                         0.546274 * (d.x * d.x - d.y * d.y)};
  for (int i = 0; i < 9; i++) values[i] = all[i];
}

static void project_harmonics(Tree *tree) {
  int width = ROOT_WIDTH << (tree->depth - 1);
  for (const Patch *patch = tree->levels[tree->depth - 1];
       patch < tree->levels[tree->depth - 1] + width * width / 2; patch++) {
    double values[9];
    harmonics_at(v3_from_floats(patch->brightest), values);
    for (int i = 0; i < 9; i++)
      tree->harmonics[i] = v3_step(tree->harmonics[i], v3_from_floats(patch->energy), values[i]);
  }
}

static Tree build_tree(const Image *image) {
  Tree tree = {.depth = TREE_LEVELS};
  while (ROOT_WIDTH << (tree.depth - 1) > image->width) tree.depth--;
  Sums *sums = sum_pixels(image, ROOT_WIDTH << (tree.depth - 1));
  for (int level = tree.depth - 1; level >= 0; level--) {
    int width = ROOT_WIDTH << level, count = width * width / 2;
    Sums *coarser = g_new0(Sums, count / 4);
    tree.levels[level] = g_new(Patch, count);
    for (int i = 0; i < count; i++) {
      tree.levels[level][i] = patch_of(&sums[i]);
      add_sums(&coarser[i / width / 2 * (width / 2) + i % width / 2], &sums[i]);
    }
    for (int i = 0; level == IRRADIANCE_LEVEL && i < 9 * count; i++)
      tree.toward[i % 9 / 3][i % 3][i / 9] = (float)sums[i / 9].toward[i % 9 / 3].at[i % 3];
    g_free(sums);
    sums = coarser;
  }
  g_free(sums);
  project_harmonics(&tree);
  return tree;
}

// A square of neighbouring pixels walks the tree together. Each of its rows is one vector.
enum { BLOCK_SIDE = 4 };
typedef float Lanes __attribute__((vector_size(BLOCK_SIDE * sizeof(float))));
typedef int32_t LaneMask __attribute__((vector_size(sizeof(Lanes))));

typedef struct BlockRow {
  Lanes direction[3], light[3], weight;
} BlockRow;

typedef struct Gather {
  const Tree *tree;
  BlockRow rows[BLOCK_SIDE];
  float alpha_squared;
} Gather;

static Lanes cosine_to(const BlockRow *row, const float *direction) {
  return row->direction[0] * direction[0] + row->direction[1] * direction[1] + row->direction[2] * direction[2];
}

static Lanes larger(Lanes a, Lanes b) { return (Lanes)(((LaneMask)a & (a > b)) | ((LaneMask)b & (a <= b))); }

// D(H)·(N·L) with N = V (Karis 2013), up to a constant.
static Lanes lobe(Lanes cosine, float alpha_squared) {
  Lanes spread = (1 - cosine) + (1 + cosine) * alpha_squared;
  return (Lanes)((LaneMask)cosine & (cosine > 0)) / (spread * spread);
}

static void gather_patch(Gather *gather, int level, int x, int y) {
  const Patch *patch = &gather->tree->levels[level][y * (ROOT_WIDTH << level) + x];
  Lanes cosines[BLOCK_SIDE], largest = {-1, -1, -1, -1};
  for (int i = 0; i < BLOCK_SIDE; i++)
    largest = larger(largest, cosines[i] = cosine_to(&gather->rows[i], patch->middle));
  float nearest = MAX(MAX(largest[0], largest[1]), MAX(largest[2], largest[3])),
        size = 2 * (float)M_PI / (float)(ROOT_WIDTH << level);
  if (nearest < -size) return;
  float distance_squared = MIN(2 * (1 - nearest) + 2 * gather->alpha_squared, 1);
  if (level + 1 < gather->tree->depth && size * size > OPENING * OPENING * distance_squared) {
    for (int i = 0; i < 4; i++) gather_patch(gather, level + 1, 2 * x + i % 2, 2 * y + i / 2);
    return;
  }
  for (int i = 0; i < BLOCK_SIDE; i++) {
    BlockRow *row = &gather->rows[i];
    Lanes weight = lobe(cosine_to(row, patch->brightest), gather->alpha_squared);
    for (int c = 0; c < 3; c++) row->light[c] += weight * patch->energy[c];
    row->weight += lobe(cosines[i], gather->alpha_squared) * patch->solid_angle;
  }
}

static Vec3 direction_of_pixel(const Image *image, int x, int y) {
  return panorama_direction((x + 0.5) / image->width, (y + 0.5) / image->height);
}

static void fill_reflections(const Tree *tree, double roughness, Image *image, int left, int top) {
  Gather gather = {.tree = tree, .alpha_squared = (float)pow(roughness, 4)};
  for (int i = 0; i < BLOCK_SIDE * BLOCK_SIDE; i++) {
    int x = i % BLOCK_SIDE, y = i / BLOCK_SIDE;
    Vec3 direction = direction_of_pixel(image, left + x, top + y);
    for (int axis = 0; axis < 3; axis++) gather.rows[y].direction[axis][x] = (float)direction.at[axis];
  }
  for (int i = 0; i < ROOT_WIDTH * ROOT_WIDTH / 2; i++) gather_patch(&gather, 0, i % ROOT_WIDTH, i / ROOT_WIDTH);
  for (int i = 0; i < BLOCK_SIDE * BLOCK_SIDE; i++) {
    int x = i % BLOCK_SIDE, y = i / BLOCK_SIDE;
    float *pixel = image_at(image, left + x, top + y);
    for (int c = 0; c < 3; c++) pixel[c] = gather.rows[y].light[c][x] / gather.rows[y].weight[x];
  }
}

// The cosine is linear in direction, so a cell's vector sum is exact unless the horizon cuts the cell.
static Vec3 exact_irradiance(const Tree *tree, Vec3 normal) {
  enum { LANES = 8 };  // sums side by side, which the compiler can keep in vectors
  const float x = (float)normal.x, y = (float)normal.y, z = (float)normal.z;
  Vec3 irradiance = v3_all(0);
  for (int c = 0; c < 3; c++) {
    const float(*toward)[IRRADIANCE_CELLS] = tree->toward[c];
    float sums[LANES] = {0};
    for (int first = 0; first < IRRADIANCE_CELLS; first += LANES) {
      for (int i = 0; i < LANES; i++) {
        float along = toward[0][first + i] * x + toward[1][first + i] * y + toward[2][first + i] * z;
        sums[i] += along + fabsf(along);
      }
    }
    for (int i = 0; i < LANES; i++) irradiance.at[c] += sums[i] * (0.5 / M_PI);
  }
  return irradiance;
}

// Ramamoorthi and Hanrahan 2001. Under a sun it rings below zero, where it is cut off.
static Vec3 harmonic_irradiance(const Tree *tree, Vec3 normal) {
  double values[9];
  harmonics_at(normal, values);
  Vec3 sum = v3_all(0);
  for (int i = 0; i < 9; i++)
    sum = v3_step(sum, tree->harmonics[i], values[i] * (i == 0 ? 1 : i < 4 ? 2.0 / 3 : 0.25));
  return v3_max(sum, v3_all(0));
}

typedef struct LayerJob {
  const Tree *tree;
  int layer;
  Image *image;
} LayerJob;

static void fill_reflection_rows(void *user, int first, int end) {
  const LayerJob *job = user;
  for (int y = first; y < end; y += BLOCK_SIDE)
    for (int x = 0; x < job->image->width; x += BLOCK_SIDE)
      fill_reflections(job->tree, job->layer / (ENVIRONMENT_ROUGHNESSES - 1.0), job->image, x, y);
}

static void fill_irradiance_rows(void *user, int first, int end) {
  const LayerJob *job = user;
  Vec3 (*irradiance)(const Tree *, Vec3) =
      job->layer == LAYER_EXACT_IRRADIANCE ? exact_irradiance : harmonic_irradiance;
  for (int y = first; y < end; y++)
    for (int x = 0; x < job->image->width; x++)
      v3_store(irradiance(job->tree, direction_of_pixel(job->image, x, y)), image_at(job->image, x, y));
}

bool panorama_filter(const Image *linear, PanoramaLayers *layers, Error *error) {
  int width = NARROWEST;
  while (width < WIDEST && width < linear->width) width *= 2;
  for (int i = 0; i < PANORAMA_LAYERS; i++) {
    int side = i >= ENVIRONMENT_ROUGHNESSES ? IRRADIANCE_WIDTH : MIN(layer_widths[i], width / 2);
    layers->images[i] = i ? image_new(side, side / 2, 3, PIXELS_F32, error) : resample(linear, width, error);
    if (!layers->images[i]) return false;
  }
  Tree tree = build_tree(layers->images[0]);
  for (int i = 1; i < PANORAMA_LAYERS; i++)
    parallel_ranges(layers->images[i]->height, BLOCK_SIDE,
                    i < ENVIRONMENT_ROUGHNESSES ? fill_reflection_rows : fill_irradiance_rows,
                    &(LayerJob){.tree = &tree, .layer = i, .image = layers->images[i]});
  for (int level = 0; level < tree.depth; level++) g_free(tree.levels[level]);
  return true;
}

void panorama_layers_clear(PanoramaLayers *layers) {
  for (int i = 0; i < PANORAMA_LAYERS; i++) resource_unref(layers->images[i]);
}
