// Decides which rays leave each surfel.
#include "base/cancel.h"
#include "trace/indirect/indirect.h"
#include "trace/indirect/walks.h"
#include "trace/lobes/cosine.h"

// For each 2 × 2 cells, at an effort of 0.
enum { RAYS_IN_THE_OPEN = 4, RAYS_ON_A_SHEET = 16, RAYS_ELSEWHERE = 32, MAX_RAYS = 2048 };

typedef struct Job {
  Indirect *indirect;
  const Work *work;
  Gathering *gathering;
  int walks;  // for each 2 × 2 cells that have any
  const SkyDirections *sky;
} Job;

static Beam beam_from(const Work *work, uint32_t index, Share share) {
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  return (Beam){.origin = surfel->position,
                .normal = surfel->normal,
                .face = vec_at(work->surfels->hits[index].face),
                .weight = splat(share.area),
                .share = share,
                .min_cell = min_cell_for(work, surfel),
                .to = index};
}

static Span begin_tile(const Job *job, const Work *work, int tile, Sparseness sparseness, Beams *beams) {
  Span span = work->pyramid->levels->tiles[tile];
  RatioSums *sums = job->gathering->sums.data;
  EACH_PICKED (i, span, sparseness) sums[i] = (RatioSums){0};
  ((Sparseness *)job->gathering->sparseness.data)[tile] = sparseness;
  beams_start(beams, work, sums, &job->gathering->landings.lists[tile], job->sky);
  if (work->glow_field) beams->glows = job->gathering->glow.found.data;
  return span;
}

// What a few of a tile's rays have met.
typedef struct Surroundings {
  float nearness;  // the mean of the picture's side over their lengths
  bool is_open;    // many find the sky, so little of the light has bounced
} Surroundings;

static Surroundings scout_tile(const Work *work, int tile) {
  enum { SCOUTS = 32 };
  const Level *level = work->pyramid->levels;
  const Surfel *surfels = &level->surfels[level->tiles[tile].first];
  if (!level->tiles[tile].count) return (Surroundings){0};
  Ray rays[SCOUTS];
  Hit hits[SCOUTS];
  for (uint32_t i = 0; i < SCOUTS; i++) {
    const Surfel *from = &surfels[i * level->tiles[tile].count / SCOUTS];
    Basis basis = basis_about(from->normal);
    rays[i] = (Ray){from->position, basis_out(&basis, cosine_sample(work->points[2 * i])), INFINITY};
  }
  rays_first_hits(work->world,
                  &(RayBatch){.rays = rays, .count = SCOUTS, .spread = RAYS_LOOSE, .shares_rule = true},
                  &(HitFilter){.min_opacity = 1e-30F}, hits);
  float shown = surfels->cell_size * sqrtf((float)level->width * (float)level->height), nearness = 0;
  int open = 0;
  for (int i = 0; i < SCOUTS; i++) {
    bool is_open = hits[i].object == NO_OBJECT || (world_lets_sky_by(work->world, hits[i].object) &&
                                                   sky_passes_backdrops(rays[i].direction, false));
    nearness += is_open ? 0 : minf(shown / hits[i].distance, 16) / SCOUTS;
    open += is_open;
  }
  return (Surroundings){nearness, (float)open > OPEN_SHARE * SCOUTS};
}

// Light changes over about the distance to the surfaces that give it (Ward et al. 1988). Where those are far away
// beside what the picture shows, or there are none, more cells share their rays.
static int rays_for_tile(Surroundings around, bool is_sheet) {
  if (!is_sheet) return around.is_open ? RAYS_ELSEWHERE / 2 : RAYS_ELSEWHERE;
  return around.nearness < 1.2F   ? RAYS_IN_THE_OPEN
         : around.nearness < 2.4F ? 2 * RAYS_IN_THE_OPEN
                                  : RAYS_ON_A_SHEET;
}

static void gather_matte(void *user, int tile) {
  const Job *job = user;
  Surroundings around = scout_tile(job->work, tile);
  const Work eased = work_eased(*job->work), *work = around.is_open ? &eased : job->work;
  GlowSlopes *slopes = work->glow_field ? job->indirect->glow_slopes.data : NULL;
  bool is_sheet = work->pyramid->is_sheet[tile];
  int count = samples_for(rays_for_tile(around, is_sheet), work->effort, 1, MAX_RAYS);
  Sparseness sparseness = !is_sheet ? EACH_CELL : count > 2 ? ONE_IN_4_CELLS : ONE_IN_16_CELLS;
  Beams beams;
  Span span = begin_tile(job, work, tile, sparseness, &beams);
  EACH_PICKED (i, span, sparseness) {
    const Surfel *surfel = &work->pyramid->levels->surfels[i];
    const StageMaterial *material = surfel_material(work, i);
    if (slopes) slopes[i] = (GlowSlopes){0};
    if (!surfel_is_matte(surfel, material)) continue;
    Beam beam = beam_from(
        work, i,
        share_of_block(work, surfel, MAX(matte_rays_for(material, count), work->effort < 0 ? 1 : 2), sparseness));
    GlossLobe sheen;
    beam.lobe = matte_lobe(work, i, &sheen);
    beam.has_photons = true;
    if (slopes) beam.slopes = &slopes[i];
    beams_add(&beams, &beam);
  }
  beams_flush(&beams);
}

// Returns whether it needs a light of its own. Any other takes that of its matte lobe.
static bool add_gloss_beam(const Work *work, uint32_t index, Sparseness sparseness, Beams *beams) {
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  const StageMaterial *material = surfel_material(work, index);
  if (!surfel_reflects(surfel, material)) return material->is_traced_glass || surfel_role(surfel) == SURFEL_INSIDE;
  GlossLobe lobe = gloss_of_surfel(work->world, work->surfels, index);
  if (gloss_own_share(material, &lobe) > 0) {
    Beam beam = beam_from(work, index, gloss_share(work, index, &lobe, sparseness, sparseness ? 2 : 1));
    beam.lobe = &lobe;
    beams_add(beams, &beam);
  }
  return lobe.matte_part < 1 || material_is_mostly_gloss(material);
}

static void gather_gloss(void *user, int tile) {
  const Job *job = user;
  const Work *work = job->work;
  Sparseness sparseness = tile_has_dull_gloss(work, tile) ? ONE_IN_4_CELLS : EACH_CELL;
  Beams beams;
  Span span = begin_tile(job, work, tile, sparseness, &beams);
  for (uint32_t i = span.first; job->walks && i < span.first + span.count; i++)
    walks_take(work, i, job->walks, &beams, (RatioSums *)job->indirect->local_sums.data + i);
  bool has_gloss = false;
  EACH_PICKED (i, span, sparseness) has_gloss |= add_gloss_beam(work, i, sparseness, &beams);
  beams_flush(&beams);
  if (!has_gloss) ((Sparseness *)job->gathering->sparseness.data)[tile] = NO_CELLS;
}

static bool gather(Job job, GlowLobe lobe, void (*gather_tile)(void *user, int tile), Error *error) {
  int tiles = pyramid_tile_count(job.work->pyramid);
  if (!scratch_reserve(&job.gathering->sums, work_surfel_count(job.work), sizeof(RatioSums), error) ||
      !scratch_reserve(&job.gathering->sparseness, (size_t)tiles, sizeof(Sparseness), error) ||
      (job.work->glow_field && !glow_light_begin(&job.gathering->glow, job.work, lobe, error)))
    return false;
  landing_lists_reset(&job.gathering->landings, tiles);
  pyramid_each_tile(job.work->pyramid, gather_tile, &job);
  return cache_settle(&job.indirect->sites.cache, job.work->world, &job.gathering->landings, error);
}

static float mean_reach(const Indirect *indirect, const Work *work) {
  enum { STRIDE = 61 };
  double sum = 0, count = 0;
  for (int tile = 0; tile < indirect->matte.landings.count; tile++) {
    const Landings *own = &indirect->matte.landings.lists[tile];
    for (guint i = 0; i < own->at->len; i += STRIDE, count++) {
      const Surfel *from = &work->pyramid->levels->surfels[g_array_index(own->transfers, Transfer, i).to];
      sum +=
          logf(maxf(length(vec_at(g_array_index(own->at, Landing, i).position) - from->position), from->cell_size));
    }
  }
  return count > 0 ? (float)exp(sum / count) : 0;
}

bool indirect_gather_matte(Indirect *indirect, const Work *work, Error *error) {
  if (!cache_truncate(&indirect->sites.cache, 0, error) ||
      (work->glow_field &&
       !scratch_reserve(&indirect->glow_slopes, work_surfel_count(work), sizeof(GlowSlopes), error)) ||
      !gather((Job){indirect, work, &indirect->matte}, GLOW_ON_MATTE, gather_matte, error))
    return false;
  indirect->reach = mean_reach(indirect, work);
  landing_lists_drop_places(&indirect->matte.landings);
  indirect->matte_sites = cache_count(&indirect->sites.cache);
  return true;
}

bool indirect_connect(Indirect *indirect, const Work *work, const SkyDirections *sky, Error *error) {
  int walks = walks_per_block(work);
  indirect->has_walks = walks > 0;
  if ((walks && !scratch_reserve(&indirect->local_sums, work_surfel_count(work), sizeof(RatioSums), error)) ||
      !cache_truncate(&indirect->sites.cache, indirect->matte_sites, error) ||
      !gather((Job){indirect, work, &indirect->gloss, walks, sky}, GLOW_ON_GLOSS, gather_gloss, error))
    return false;
  landing_lists_drop_places(&indirect->gloss.landings);
  leaves_add_sites(&indirect->leaves, work, &indirect->sites);
  return sites_connect(&indirect->sites, work, sky, error);
}

static void gathering_clear(Gathering *gathering) {
  landing_lists_clear(&gathering->landings);
  scratch_clear(&gathering->sums);
  glow_light_clear(&gathering->glow);
  scratch_clear(&gathering->sparseness);
}

void indirect_clear(Indirect *indirect) {
  gathering_clear(&indirect->matte);
  gathering_clear(&indirect->gloss);
  scratch_clear(&indirect->chain_sums);
  scratch_clear(&indirect->chain_starts);
  scratch_clear(&indirect->local_sums);
  scratch_clear(&indirect->glow_slopes);
  photon_map_clear(&indirect->photons);
  leaves_clear(&indirect->leaves);
  sites_clear(&indirect->sites);
}
