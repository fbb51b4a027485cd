// Decides which surfels have chains. Most of a mirror's picture is smooth, so in a large picture a fifth of the
// cells go first. They form a lattice that has a cell in every row and column, and beside every other cell. Where
// the picture runs evenly from one to the nearest four, the cells beside it only take a glance, and if that shows
// nothing new, their light is interpolated.
#include <stdatomic.h>

#include "base/cancel.h"
#include "trace/indirect/indirect.h"

#define NO_SURFEL 0xffffffffU
// These two are shares of the light, from one cell of the lattice to the next.
#define UNSEEN_STEP 0.04F
#define STEEPEST_RAMP 0.2F  // that is even enough to interpolate

// What a surfel's chains show, as far as that is known before their leaves have their bounced light.
typedef struct Outlook {
  float light[3], noise;
  float albedo[3];  // of the leaves, by their weights
  float facing;     // changes with their normals
  Glance glance;
} Outlook;

typedef struct Job {
  Indirect *indirect;
  const Work *work;
  const Level *level;
  ChainSums *sums;
  uint32_t *starts;   // see Indirect.chain_starts
  Outlook *outlooks;  // as the sums; NULL if there is no lattice
  atomic_uint used;   // of those two
} Job;

static inline int tile_of(const Job *job, const Surfel *surfel) {
  return surfel->y / SURFEL_TILE * job->work->pyramid->columns + surfel->x / SURFEL_TILE;
}

// Among the sums, for a surfel of a tile that has chains.
static inline uint32_t place_of(const Job *job, uint32_t index) {
  int tile = tile_of(job, &job->level->surfels[index]);
  return job->starts[tile] + (index - job->level->tiles[tile].first);
}

static inline ChainSums *sums_of(const Job *job, uint32_t index) { return &job->sums[place_of(job, index)]; }
static inline Outlook *outlook_at(const Job *job, uint32_t index) { return &job->outlooks[place_of(job, index)]; }

static int phase_of(const Surfel *surfel) { return (surfel->x + 2 * surfel->y) % 5; }

static bool find_start(const Work *work, uint32_t index, ChainStart *start) {
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  const StageMaterial *material = surfel_material(work, index);
  bool refracts = material->is_traced_glass && surfel_role(surfel) == SURFEL_BEHIND;
  if (!refracts && !surfel_reflects(surfel, material)) return false;
  *start = (ChainStart){index, gloss_of_surfel(work->world, work->surfels, index)};
  return refracts || gloss_needs_chains(material, &start->lobe);
}

static Outlook outlook_of(const ChainSums *sums, const Leaf *leaves, guint count) {
  vec3 light = sums->met.part + sums->sure, albedo = splat(0),
       scale = 1 / lanes_max(sums->met.whole, splat(1e-30F));
  float noise = 0, facing = 0;
  for (const Leaf *leaf = leaves; leaf != leaves + count; leaf++) {
    albedo += leaf->albedo * leaf->weight;
    facing += dot(leaf->surfel.normal, vec(0.3F, 0.5F, 0.8F)) * total(leaf->albedo * leaf->weight);
    light += leaf->lamps * leaf->weight;
    noise += fabsf(leaf->lamps[3]) * largest(leaf->weight * scale);
  }
  light *= scale;
  albedo *= scale;
  return (Outlook){{light[0], light[1], light[2]}, noise, {albedo[0], albedo[1], albedo[2]}, facing * scale[1]};
}

// For three values in a row: about by how much interpolating between them could be off.
static inline float unevenness(vec3 before, vec3 middle, vec3 after) {
  return maxf(total(lanes_abs(before + after - 2 * middle)),
              total(lanes_abs(after - before)) * (UNSEEN_STEP / (2 * STEEPEST_RAMP)));
}

// Of a cell of the lattice and the four around it, in turn. The noise of one may seem small by chance.
static bool outlooks_are_smooth(const Outlook *own, const Outlook *const around[4]) {
  float noise = own->noise;
  for (int i = 0; i < 4; i++) noise += around[i]->noise;
  for (int i = 0; i < 2; i++) {
    const Outlook *a = around[i], *b = around[i + 2];
    float light = unevenness(vec_at(a->light), vec_at(own->light), vec_at(b->light));
    float albedo = unevenness(vec_at(a->albedo), vec_at(own->albedo), vec_at(b->albedo)) +
                   fabsf(a->facing + b->facing - 2 * own->facing) / 2;
    if (!(light <= UNSEEN_STEP * total(vec_at(own->light)) + noise &&
          albedo <= UNSEEN_STEP * total(vec_at(own->albedo))))
      return false;
  }
  return true;
}

// On the lattice, the pattern's points are given out by the lattice's own rows and columns, to keep them even.
static void follow(const Job *job, int tile, ChainStart start) {
  const Surfel *surfel = &job->level->surfels[start.surfel];
  GArray *leaves = leaves_of_tile(&job->indirect->leaves, tile);
  guint before = leaves->len;
  start.share = gloss_share(job->work, start.surfel, &start.lobe, EACH_CELL, 1);
  start.is_on_lattice = job->outlooks && phase_of(surfel) == 0 && gloss_is_sharp(&start.lobe);
  if (start.is_on_lattice)
    start.share.first = pattern_start((2 * surfel->x - surfel->y) / 5, (surfel->x + 2 * surfel->y) / 5,
                                      start.share.count, job->work->round);
  ChainSums *sums = sums_of(job, start.surfel);
  *sums = chains_follow(job->work, &job->indirect->photons, &start, leaves);
  guint count = leaves->len - before;
  if (!start.is_on_lattice) return;
  Outlook *outlook = outlook_at(job, start.surfel);
  *outlook = outlook_of(sums, count ? &g_array_index(leaves, Leaf, before) : NULL, count);
  outlook->glance = chains_glance(job->work, &start);
}

static void follow_first(void *user, int tile) {
  Job *job = user;
  Span span = job->level->tiles[tile];
  job->starts[tile] = NO_CHAINS;
  if (tile_has_dull_gloss(job->work, tile)) return;
  EACH_IN_SPAN (i, span) {
    bool waits = job->outlooks && phase_of(&job->level->surfels[i]) != 0, is_begun = job->starts[tile] != NO_CHAINS;
    ChainStart start;
    if ((waits && is_begun) || !find_start(job->work, i, &start)) continue;
    if (!is_begun) {
      job->starts[tile] = atomic_fetch_add(&job->used, span.count);
      memset(job->sums + job->starts[tile], 0, span.count * sizeof *job->sums);
    }
    if (!waits) follow(job, tile, start);
  }
}

// The surfel of the same surface and role in a cell of the lattice, if its chains are exact.
static uint32_t exact_neighbour(const Job *job, uint32_t index, const int step[2]) {
  const Surfel *surfel = &job->level->surfels[index];
  int x = surfel->x + step[0], y = surfel->y + step[1];
  Span own = level_cell(job->level, surfel->x, surfel->y), cell = level_cell(job->level, x, y);
  uint32_t other = cell.first + (index - own.first);
  const SurfelHit *hits = job->work->surfels->hits;
  bool is_like = cell.count == own.count && hits[other].hit.object == hits[index].hit.object &&
                 surfels_likeness(surfel, &job->level->surfels[other], 1) > 0.7F;
  bool has_chains = is_like && job->starts[tile_of(job, &job->level->surfels[other])] != NO_CHAINS;
  return has_chains && sums_of(job, other)->is_exact ? other : NO_SURFEL;
}

// Something small may lie between the cells of the lattice.
static bool glances_agree(Glance a, Glance b) {
  return a.route == b.route && fabsf(a.light - b.light) <= UNSEEN_STEP * a.light &&
         fabsf(a.albedo - b.albedo) <= UNSEEN_STEP * a.albedo;
}

// False unless all is smooth around it. The sources are the corners of the lattice's triangle that holds it.
static bool interpolate(const Job *job, const ChainStart *start) {
  static const int along_lattice[4][2] = {{1, 2}, {2, -1}, {-1, -2}, {-2, 1}};
  static const struct {
    int to_nearest[2], sides[2];
  } phases[5] = {[1] = {{-1, 0}, {1, 0}}, {{0, -1}, {0, 3}}, {{0, 1}, {2, 1}}, {{1, 0}, {3, 2}}};
  int phase = phase_of(&job->level->surfels[start->surfel]);
  uint32_t nearest = exact_neighbour(job, start->surfel, phases[phase].to_nearest), next[4];
  if (nearest == NO_SURFEL) return false;
  const Outlook *around[4];
  for (int i = 0; i < 4; i++) {
    next[i] = exact_neighbour(job, nearest, along_lattice[i]);
    if (next[i] == NO_SURFEL || sums_of(job, next[i])->route != sums_of(job, nearest)->route) return false;
    around[i] = outlook_at(job, next[i]);
  }
  if (!outlooks_are_smooth(outlook_at(job, nearest), around) ||
      !glances_agree(outlook_at(job, nearest)->glance, chains_glance(job->work, start)))
    return false;
  *sums_of(job, start->surfel) = (ChainSums){
      .sources = {nearest, next[phases[phase].sides[0]], next[phases[phase].sides[1]]}, .is_interpolated = true};
  return true;
}

static void follow_rest(void *user, int tile) {
  const Job *job = user;
  if (!job->outlooks || job->starts[tile] == NO_CHAINS) return;
  EACH_IN_SPAN (i, job->level->tiles[tile]) {
    ChainStart start;
    if (phase_of(&job->level->surfels[i]) == 0 || !find_start(job->work, i, &start)) continue;
    if (!gloss_is_sharp(&start.lobe) || !interpolate(job, &start)) follow(job, tile, start);
  }
}

bool indirect_follow_chains(Indirect *indirect, const Work *work, Error *error) {
  size_t count = work_surfel_count(work);
  int tiles = pyramid_tile_count(work->pyramid);
  Job job = {indirect, work, work->pyramid->levels};
  if (!(job.sums = scratch_reserve(&indirect->chain_sums, count, sizeof(ChainSums), error)) ||
      !(job.starts = scratch_reserve(&indirect->chain_starts, (size_t)tiles, sizeof(uint32_t), error)) ||
      (work->effort < 0 && !(job.outlooks = scratch_reserve(&work->space->sums[1], count, sizeof(Outlook), error))))
    return false;

  leaves_reset(&indirect->leaves, tiles);
  pyramid_each_tile(work->pyramid, follow_first, &job);
  pyramid_each_tile(work->pyramid, follow_rest, &job);
  return cancel_check(error) && leaves_index(&indirect->leaves, work, error);
}
