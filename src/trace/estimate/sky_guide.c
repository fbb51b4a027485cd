#include "trace/estimate/sky_guide.h"

// What a tile's first rays found. Each row of bins is a word.
typedef struct Findings {
  uint16_t open[SKY_ROWS], closed[SKY_ROWS];
  float passed, weight;
} Findings;

typedef struct Scouting {
  const Work *work;
  const SkyDirections *table;
  Findings *findings;
  TileGuide *guides;
} Scouting;

static void note_rays(const Scouting *job, const Ray *rays, const uint32_t *points, const float *weights, int count,
                      Findings *findings) {
  vec3 passing[MAX_BATCH_RAYS];
  sky_rays_cast(job->work, rays, count, ALL_PASSES, passing);
  for (int i = 0; i < count; i++) {
    int bin = job->table->bins[points[i]];
    float share = total(passing[i]) / 3;
    findings->open[bin / SKY_COLUMNS] |= (uint16_t)((share > 0) << bin % SKY_COLUMNS);
    findings->closed[bin / SKY_COLUMNS] |= (uint16_t)((share < 1) << bin % SKY_COLUMNS);
    findings->passed += share * weights[i];
    findings->weight += weights[i];
  }
}

static void scout_tile(void *user, int tile) {
  const Scouting *job = user;
  const Level *level = job->work->pyramid->levels;
  Findings *findings = memset(&job->findings[tile], 0, sizeof *findings);
  int each = samples_for(1, job->work->effort, 1, 8), count = 0;
  Ray rays[MAX_BATCH_RAYS];
  uint32_t points[MAX_BATCH_RAYS];
  float weights[MAX_BATCH_RAYS];
  bool is_halved = job->work->effort <= 0 && job->work->pyramid->is_sheet[tile];
  EACH_IN_SPAN (i, level->tiles[tile]) {
    const Surfel *surfel = &level->surfels[i];
    if (is_halved && surfel->y % 2) continue;
    uint32_t first = pattern_start(surfel->x, surfel->y, each, job->work->round + 1);
    for (uint32_t point = first;
         surfel_is_matte(surfel, surfel_material(job->work, i)) && point < first + (uint32_t)each; point++) {
      float cosine = dot(job->table->directions[point], surfel->normal);
      if (cosine <= 0) continue;
      rays[count] = sky_ray(job->work, i, surfel->position, job->table->directions[point]);
      weights[count] = job->table->weights[point][3] * cosine;
      points[count++] = point;
      if (count == MAX_BATCH_RAYS) note_rays(job, rays, points, weights, count, findings);
      count %= MAX_BATCH_RAYS;
    }
  }
  note_rays(job, rays, points, weights, count, findings);
}

static Findings findings_around(const Scouting *job, int tile) {
  const Pyramid *pyramid = job->work->pyramid;
  int column = tile % pyramid->columns, row = tile / pyramid->columns;
  Findings all = {0};
  for (int y = MAX(row - 1, 0); y <= MIN(row + 1, pyramid->rows - 1); y++) {
    for (int x = MAX(column - 1, 0); x <= MIN(column + 1, pyramid->columns - 1); x++) {
      const Findings *more = &job->findings[y * pyramid->columns + x];
      for (int i = 0; i < SKY_ROWS; i++) {
        all.open[i] |= more->open[i];
        all.closed[i] |= more->closed[i];
      }
      all.passed += more->passed;
      all.weight += more->weight;
    }
  }
  return all;
}

// With the bins beside each, where an outline may reach in unseen.
static unsigned widened(const uint16_t rows[SKY_ROWS], int row) {
  unsigned own = rows[row], ring = own << SKY_COLUMNS | own;
  return ring | ring >> 1 | ring >> (SKY_COLUMNS - 1) | rows[MAX(row - 1, 0)] | rows[MIN(row + 1, SKY_ROWS - 1)];
}

// How much the share of the light that gets through differs among the tiles around, over what chance would give.
static float contrast_around(const Scouting *job, int tile) {
  const Pyramid *pyramid = job->work->pyramid;
  int column = tile % pyramid->columns, row = tile / pyramid->columns;
  float min = 1, greatest = 0;
  for (int y = MAX(row - 1, 0); y <= MIN(row + 1, pyramid->rows - 1); y++) {
    for (int x = MAX(column - 1, 0); x <= MIN(column + 1, pyramid->columns - 1); x++) {
      const Findings *own = &job->findings[y * pyramid->columns + x];
      if (!(own->weight > 0) || !job->work->pyramid->is_sheet[y * pyramid->columns + x]) continue;
      min = minf(min, own->passed / own->weight);
      greatest = maxf(greatest, own->passed / own->weight);
    }
  }
  return (greatest - min) / maxf(greatest, 1e-3F);
}

typedef struct Doubt {
  float share;     // of the directions that are unsure
  float peak;      // the greatest share of one such bin; a small, bright light has sharp shadows
  float contrast;  // of the shadow here
  float passing;   // the share of the light that gets through
} Doubt;

// The relative noise grows with the share of the directions that are unsure, and as less light gets through. Where
// the shadow is smooth, more cells share their rays.
static int count_directions(const Work *work, Doubt doubt) {
  enum { MAX_RAYS = 40 };  // at an effort of 0; where light is scarce, a small picture needs as many in all
  float scale = exp2f((float)MAX(work->effort, 0));
  float detail = minf(maxf(maxf(2 * doubt.contrast, 8 * doubt.peak), 0.2F), 1);
  float base = 48 - 24 * minf(doubt.passing * 1.5F, 1);  // half as many in an open place, where noise shows less
  float wanted = minf(base * detail * sqrtf(doubt.share) / maxf(doubt.passing, 0.01F), 512 * scale);
  float affordable = MAX_RAYS * scale / maxf(doubt.share, 1e-3F);
  int effort = doubt.passing > OPEN_SHARE ? work_eased(*work).effort : work->effort;
  return samples_for(1 << (int)lroundf(log2f(maxf(minf(wanted, affordable), 2))), effort, 2, MAX_DIRECTIONS);
}

// Few directions mean a smooth shadow, unless one small light casts much of it.
static Sparseness sparseness_for(int directions, Doubt doubt) {
  return directions >= 64 || doubt.peak > 0.2F   ? EACH_CELL
         : directions > 16 || doubt.peak > 0.04F ? ONE_IN_4_CELLS
                                                 : ONE_IN_16_CELLS;
}

static void guide_tile(void *user, int tile) {
  const Scouting *job = user;
  TileGuide *guide = &job->guides[tile];
  guide->sparseness = EACH_CELL;
  if (!job->work->pyramid->levels->tiles[tile].count) return;
  Findings all = findings_around(job, tile);
  Doubt doubt = {.passing = all.passed / maxf(all.weight, 1e-30F),
                 .contrast = job->work->pyramid->is_sheet[tile] ? contrast_around(job, tile) : 1};
  for (int row = 0; row < SKY_ROWS; row++) {
    unsigned open = all.open[row] & ~widened(all.closed, row), closed = all.closed[row] & ~widened(all.open, row);
    for (int column = 0, bin = row * SKY_COLUMNS; column < SKY_COLUMNS; column++, bin++) {
      guide->states[bin] = open >> column & 1 ? SKY_OPEN : closed >> column & 1 ? SKY_CLOSED : SKY_UNSURE;
      if (guide->states[bin] != SKY_UNSURE || !((all.open[row] | all.closed[row]) >> column & 1)) continue;
      doubt.share += job->table->bin_shares[bin];
      if ((all.open[row] & all.closed[row]) >> column & 1)
        doubt.peak = maxf(doubt.peak, job->table->spot_shares[bin]);
    }
  }
  guide->directions = count_directions(job->work, doubt);
  if (job->work->pyramid->is_sheet[tile]) guide->sparseness = sparseness_for(guide->directions, doubt);
}

bool sky_guides_find(const Work *work, const SkyDirections *directions, TileGuide *guides, Error *error) {
  Scouting job = {.work = work, .table = directions, .guides = guides};
  job.findings =
      scratch_reserve(&work->space->flags[0], (size_t)pyramid_tile_count(work->pyramid), sizeof(Findings), error);
  if (!job.findings) return false;
  pyramid_each_tile(work->pyramid, scout_tile, &job);
  pyramid_each_tile(work->pyramid, guide_tile, &job);
  return true;
}
