// Decides which surfels have chains. Most of a mirror's picture is smooth, so in a large picture a fifth of the
// cells go first. They form a lattice that has a cell in every row and column, and beside every other cell. Where
// one shows the same as the nearest four do, the cells beside it only take a glance, and if that shows nothing new,
// their light is interpolated.
#include "base/cancel.h"
#include "trace/indirect/indirect.h"

#define NO_SURFEL 0xffffffffU
#define UNSEEN_STEP 0.04F  // as a share of the light, from one cell of the lattice to the next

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
  bool *has_chains;   // for each tile
  Outlook *outlooks;  // NULL if there is no lattice
} Job;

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

static bool outlooks_agree(const Outlook *a, const Outlook *b) {
  float light = total(vec_at(a->light)), albedo = total(vec_at(a->albedo));
  return total(lanes_abs(vec_at(a->light) - vec_at(b->light))) <= UNSEEN_STEP * light + a->noise + b->noise &&
         total(lanes_abs(vec_at(a->albedo) - vec_at(b->albedo))) + fabsf(a->facing - b->facing) / 2 <=
             UNSEEN_STEP * albedo;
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
  job->sums[start.surfel] = chains_follow(job->work, &job->indirect->photons, &start, leaves);
  guint count = leaves->len - before;
  if (!start.is_on_lattice) return;
  job->outlooks[start.surfel] =
      outlook_of(&job->sums[start.surfel], count ? &g_array_index(leaves, Leaf, before) : NULL, count);
  job->outlooks[start.surfel].glance = chains_glance(job->work, &start);
}

static void follow_first(void *user, int tile) {
  const Job *job = user;
  Span span = job->level->tiles[tile];
  job->has_chains[tile] = false;
  if (tile_has_dull_gloss(job->work, tile)) return;
  EACH_IN_SPAN (i, span) {
    bool waits = job->outlooks && phase_of(&job->level->surfels[i]) != 0;
    ChainStart start;
    if ((waits && job->has_chains[tile]) || !find_start(job->work, i, &start)) continue;
    if (!job->has_chains[tile]) memset(job->sums + span.first, 0, span.count * sizeof *job->sums);
    job->has_chains[tile] = true;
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
  return is_like && job->has_chains[y / SURFEL_TILE * job->work->pyramid->columns + x / SURFEL_TILE] &&
                 job->sums[other].is_exact
             ? other
             : NO_SURFEL;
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
  for (int i = 0; i < 4; i++) {
    next[i] = exact_neighbour(job, nearest, along_lattice[i]);
    if (next[i] == NO_SURFEL || job->sums[next[i]].route != job->sums[nearest].route ||
        !outlooks_agree(&job->outlooks[nearest], &job->outlooks[next[i]]))
      return false;
  }
  if (!glances_agree(job->outlooks[nearest].glance, chains_glance(job->work, start))) return false;
  job->sums[start->surfel] = (ChainSums){
      .sources = {nearest, next[phases[phase].sides[0]], next[phases[phase].sides[1]]}, .is_interpolated = true};
  return true;
}

static void follow_rest(void *user, int tile) {
  const Job *job = user;
  if (!job->outlooks || !job->has_chains[tile]) return;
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
      !(job.has_chains = scratch_reserve(&indirect->has_chains, (size_t)tiles, sizeof(bool), error)) ||
      (work->effort < 0 && !(job.outlooks = scratch_reserve(&work->space->sums[1], count, sizeof(Outlook), error))))
    return false;

  leaves_reset(&indirect->leaves, tiles);
  pyramid_each_tile(work->pyramid, follow_first, &job);
  pyramid_each_tile(work->pyramid, follow_rest, &job);
  return cancel_check(error) && leaves_index(&indirect->leaves, work, error);
}
