#include "trace/estimate/lamp_shadow.h"

#include "base/cancel.h"
#include "base/golden.h"
#include "base/hash.h"
#include "trace/estimate/fine_shadows.h"
#include "trace/estimate/gloss.h"
#include "trace/estimate/lamp_rays.h"
#include "trace/estimate/pattern.h"

// A share is packed as LampShadow has it. Before the end, it may instead say that its surfel needs no rays, or that
// its first ray told nothing.
enum { UNREACHED = 1 << 30, UNSURE = UNREACHED | 1 };
enum { MAX_RAYS = 256, FILTER_TOP = 3, FULL_SUM = 3 * 1023 };

// The first shares in a block of cells, each as the sum of its three codes.
typedef struct Spectrum {
  uint16_t min, greatest;
  uint32_t sum, count;
} Spectrum;

typedef struct Job {
  const Work *work;
  const Level *level;
  LampRays lamp;
  bool is_soft, is_in_glass;
  int block_shift, block_columns, block_rows;
  Spectrum *blocks;
  uint8_t *tiles;       // a TileUse
  uint32_t *shares[2];  // of the matte lobe, and the glossy one
  RatioSums *sums[2];
  vec4 *ratios;
  _Atomic bool has_gloss;  // that differs from the matte
  int lobe;                // that is being stored
} Job;

static inline uint32_t pack_share(vec3 share) {
  LaneMask codes =
      __builtin_convertvector(lanes_sqrt(lanes_min(lanes_max(share, splat(0)), splat(1))) * 1023 + 0.5F, LaneMask);
  return (uint32_t)(codes[0] | codes[1] << 10 | codes[2] << 20);
}

static inline vec3 unpack_share(uint32_t share) {
  vec3 root = vec((float)(share & 1023), (float)(share >> 10 & 1023), (float)(share >> 20 & 1023)) * (1 / 1023.0F);
  return root * root;
}

static inline Spectrum *block_of(const Job *job, const Surfel *surfel) {
  return &job->blocks[(surfel->y >> job->block_shift) * job->block_columns + (surfel->x >> job->block_shift)];
}

static inline void note_share(const Job *job, uint32_t index, uint32_t share) {
  job->shares[0][index] = share;
  if (share == UNREACHED) return;
  Spectrum *block = block_of(job, &job->level->surfels[index]);
  uint16_t sum = (uint16_t)((share & 1023) + (share >> 10 & 1023) + (share >> 20 & 1023));
  block->min = share == UNSURE ? 0 : MIN(block->min, sum);
  block->greatest = share == UNSURE ? UINT16_MAX : MAX(block->greatest, sum);
  block->sum += sum;
  block->count += share != UNSURE;
}

static bool tile_is_reached(const Job *job, int tile) {
  const TileBounds *bounds = &job->work->surfels->tile_bounds[tile];
  return job->level->tiles[tile].count && lamp_may_reach(&job->lamp.lamp, tile_middle(bounds), bounds->radius);
}

// Its blocks count as full, which the tile's own are unless it lies at an outline.
static void note_clear_tile(const Job *job, int tile) {
  int side = SURFEL_TILE >> job->block_shift, columns = job->work->pyramid->columns;
  uint32_t cells = 1U << 2 * job->block_shift;
  EACH_IN_SPAN (i, job->level->tiles[tile]) job->shares[0][i] = pack_share(splat(1));
  for (int y = tile / columns * side; y < (tile / columns + 1) * side; y++)
    for (int x = tile % columns * side; x < (tile % columns + 1) * side; x++)
      job->blocks[y * job->block_columns + x] = (Spectrum){FULL_SUM, FULL_SUM, FULL_SUM * cells, cells};
}

// The shadow of a wire may pass between the middles of the cells. On a flat sheet, the first rays start all over
// them, on the line to the cell across the corner. Any that disagree then bring more.
static vec3 first_origin(const Job *job, int tile, uint32_t index) {
  const Surfel *surfel = &job->level->surfels[index];
  if (!job->work->antialiases || !job->work->pyramid->is_sheet[tile] || !surfel_is_flat(surfel))
    return surfel->position;
  const Surfel *across =
      &job->level->surfels[job->level->cells[(surfel->y ^ 1) * job->level->width + (surfel->x ^ 1)].first];
  if (across->kind != surfel->kind) return surfel->position;
  return surfel->position +
         (across->position - surfel->position) * (golden_fraction(surfel->x + 8U * surfel->y) - 0.5F);
}

// A point of the lamp that is below the horizon tells nothing, so others are tried.
static bool aim_first_ray(const Job *job, uint32_t index, vec3 origin, Ray *ray) {
  enum { TRIES = 4 };
  const Surfel *surfel = &job->level->surfels[index];
  if (!job->is_soft) return lamp_rays_aim(&job->lamp, index, origin, splat(0), ray) > 0;
  uint32_t first = pattern_start(surfel->x, surfel->y, 1, job->work->round);
  for (uint32_t i = 0; i < TRIES; i++)
    if (lamp_rays_aim(&job->lamp, index, origin, job->work->points[first ^ 2 * i], ray) > 0) return true;
  return false;
}

// Of the light that glass has bent, the share that the surfel's glossy lobe gets in a straight line; see
// light_is_in_glass. Chains find it for sharp lobes.
static inline float gloss_part_of_bent(const Job *job, uint32_t index, vec4 passing) {
  if (!job->is_in_glass || passing[3] == 1 || !(total(passing) > 0)) return 0;
  const StageMaterial *material = surfel_material(job->work, index);
  if (!surfel_reflects(&job->level->surfels[index], material)) return 0;
  GlossLobe lobe = gloss_of_surfel(job->work->world, job->work->surfels, index);
  return gloss_own_share(material, &lobe);
}

static void cast_first_rays(void *user, int tile) {
  const Job *job = user;
  if (!tile_is_reached(job, tile)) return;
  if (!light_has_ray_shadow(job->lamp.lamp.staged) ||
      lamp_rays_are_clear(&job->lamp, &job->work->surfels->tile_bounds[tile]))
    return note_clear_tile(job, tile);
  Span span = job->level->tiles[tile];
  for (uint32_t next = span.first; next < span.first + span.count;) {
    Ray rays[MAX_BATCH_RAYS];
    vec3 passing[MAX_BATCH_RAYS];
    uint32_t owners[MAX_BATCH_RAYS];
    int count = 0;
    for (; next < span.first + span.count && count < MAX_BATCH_RAYS; next++) {
      if (!lamp_rays_reach(&job->lamp, next))
        note_share(job, next, UNREACHED);
      else if (!aim_first_ray(job, next, first_origin(job, tile, next), &rays[count]))
        note_share(job, next, job->is_soft ? UNSURE : UNREACHED);
      else
        owners[count++] = next;
    }
    lamp_rays_cast(&job->lamp, rays, owners, count, passing);
    for (int i = 0; i < count; i++)
      note_share(
          job, owners[i],
          gloss_part_of_bent(job, owners[i], passing[i]) > 0 ? UNSURE : pack_share(passing[i] * passing[i][3]));
  }
}

// For a soft shadow that changes by this much from block to block. A steep edge is smoothed over few cells, so it
// needs more rays in each.
static int rays_for_step(const Job *job, float step) {
  return samples_for(step > 0.7F ? 32 : step > 0.4F ? 16 : step > 0.3F ? 8 : 4, job->work->effort, 2, MAX_RAYS);
}

// 0 where the first rays agree, in the block and around it.
static int rays_for_block(const Job *job, int column, int row) {
  enum { TOLERANCE = 24 };  // light through a pane varies a little with its angle
  Spectrum all = {.min = UINT16_MAX};
  float darkest = 1, brightest = 0;
  for (int y = MAX(row - 1, 0); y <= MIN(row + 1, job->block_rows - 1); y++) {
    for (int x = MAX(column - 1, 0); x <= MIN(column + 1, job->block_columns - 1); x++) {
      const Spectrum *block = &job->blocks[y * job->block_columns + x];
      all.min = MIN(all.min, block->min);
      all.greatest = MAX(all.greatest, block->greatest);
      if (!job->is_soft || block->count < 8) continue;
      darkest = minf(darkest, (float)block->sum / (float)(FULL_SUM * block->count));
      brightest = maxf(brightest, (float)block->sum / (float)(FULL_SUM * block->count));
    }
  }
  if (all.greatest <= all.min + TOLERANCE) return 0;
  return job->is_soft ? rays_for_step(job, brightest - darkest) : 8;
}

// The last weighs all of the lamp alike.
typedef enum GlossWidth { NARROWER_THAN_LAMP, NEAR_LAMPS_WIDTH, FAR_WIDER_THAN_LAMP } GlossWidth;

// The narrower of a surface's glossy lobes; but a coat's is widened, since the base shares its shadow.
static GlossWidth find_gloss(const Job *job, uint32_t index, GlossLobe *lobe) {
  const Work *work = job->work;
  float breadth = lamp_rays_breadth(&job->lamp, job->level->surfels[index].position);
  if (breadth < 0.02F || !job->lamp.lamp.can_be_met) return FAR_WIDER_THAN_LAMP;
  *lobe = gloss_of_surfel(work->world, work->surfels, index);
  const StageMaterial *material = surfel_material(work, index);
  if (material->features & FEATURE_CLEARCOAT)
    lobe->alpha = minf(lobe->alpha, maxf(square(material->row.clearcoat_roughness), breadth / 6));
  if (lobe->alpha < minf(breadth, 0.5F)) {
    // Far out in its tail it is as smooth as a wide one, and its own rays would miss the lamp.
    vec3 to_lamp = lamp_ray_to_centre(&job->lamp.lamp, job->level->surfels[index].position).direction;
    return length(reflect(lobe->view, lobe->normal) - to_lamp) > 2 * (breadth + 2 * lobe->alpha)
               ? NEAR_LAMPS_WIDTH
               : NARROWER_THAN_LAMP;
  }
  // At a slant it is narrower from side to side. On a metal, no matte light hides a small difference.
  float width =
      lobe->alpha * maxf(dot(lobe->normal, lobe->view), 0.3F) * (material_is_metallic(material) ? 0.3F : 1);
  return width < breadth && material->reflects ? NEAR_LAMPS_WIDTH : FAR_WIDER_THAN_LAMP;
}

static inline RatioSums with_whole_of_one(RatioSums sums) {
  float scale = sums.whole[0] > 0 ? 1 / sums.whole[0] : 0;
  return (RatioSums){sums.part * scale, sums.whole * scale};
}

enum { MAX_LOBE_RAYS = 8, QUEUE_LENGTH = MAX_BATCH_RAYS + MAX_RAYS + MAX_LOBE_RAYS };

// The further rays of some surfels, which wait to be cast together. Those of one surfel follow each other.
typedef struct Queue {
  Ray rays[QUEUE_LENGTH];
  vec3 passing[QUEUE_LENGTH];
  float weights[2][QUEUE_LENGTH];  // for the matte lobe, and the glossy one
  uint32_t owners[QUEUE_LENGTH];
  int count;
} Queue;

// A narrow lobe sees only a part of the lamp, so it sends rays of its own. Those and the `count` before are weighed
// together, by the balance heuristic (Veach 1997).
static void aim_along_lobe(const Job *job, uint32_t index, const GlossLobe *lobe, int count, Queue *queue) {
  const Surfel *surfel = &job->level->surfels[index];
  int first = queue->count - count, more = CLAMP(count / 2, 2, MAX_LOBE_RAYS);
  Share share = {pattern_start(surfel->x, surfel->y, more, job->work->round), more};
  GlossSampler sampler = gloss_sampler(job->work, index, lobe, share);
  for (int i = 0; i < more; i++) {
    queue->rays[queue->count] = gloss_sample(&sampler, i);
    queue->weights[0][queue->count] = 0;
    queue->owners[queue->count++] = index;
  }
  for (int i = first; i < queue->count; i++) {
    Ray *ray = &queue->rays[i];
    LightSample met;
    float density = ray->length > 0 ? gathering_density(lobe, surfel->normal, ray->direction) : 0;
    bool meets = density > 0 && lamp_meet(&job->lamp.lamp, ray->origin, ray->direction, &met);
    queue->weights[1][i] = meets ? density / ((float)more * density + (float)count * met.density) : 0;
    if (i >= first + count) ray->length = meets ? met.distance * SHORT_OF_A_LAMP : 0;
  }
}

// A wider one needs none, but still sees one side of the lamp better than the other.
static void weigh_by_lobe(const GlossLobe *lobe, vec3 normal, int count, Queue *queue) {
  for (int i = queue->count - count; i < queue->count; i++)
    if (queue->weights[1][i] > 0)
      queue->weights[1][i] *=
          gloss_density(lobe, queue->rays[i].direction) / maxf(dot(queue->rays[i].direction, normal), 0.05F);
}

static void aim_more_rays(const Job *job, uint32_t index, int count, Queue *queue) {
  const Surfel *surfel = &job->level->surfels[index];
  if (surfel_role(surfel) == SURFEL_INSIDE) count = samples_for(2, job->work->effort, 2, count);  // it is smooth
  const vec4 *points = job->work->points + pattern_start(surfel->x, surfel->y, count, job->work->round);
  vec3 steps[4] = {0};
  if (job->work->antialiases) {
    Neighbours neighbours = surfel_neighbours(job->work->surfels, index);
    surfel_position_steps(job->work->surfels, index, &neighbours, steps);
  }
  for (int i = 0; i < count; i++) {
    vec4 random = job->is_soft ? points[i] : even_point_in_cell(i, count);
    vec3 origin = surfel->position + change_within_cell(steps, random[2], random[3]);
    queue->weights[0][queue->count] = queue->weights[1][queue->count] =
        lamp_rays_aim(&job->lamp, index, origin, random, &queue->rays[queue->count]);
    queue->owners[queue->count++] = index;
  }
  GlossLobe lobe;
  GlossWidth width = find_gloss(job, index, &lobe);
  if (width == NARROWER_THAN_LAMP) aim_along_lobe(job, index, &lobe, count, queue);
  if (width == NEAR_LAMPS_WIDTH) weigh_by_lobe(&lobe, surfel->normal, count, queue);
}

static void sum_rays(Job *job, const Queue *queue, int first, int count) {
  uint32_t index = queue->owners[first];
  const vec3 *passing = queue->passing + first;
  float bent_part = 0;
  for (int i = 0; i < count && bent_part == 0; i++) bent_part = gloss_part_of_bent(job, index, passing[i]);
  bool has_gloss = bent_part > 0;
  for (int i = first; i < first + count; i++) has_gloss |= queue->weights[1][i] != queue->weights[0][i];
  if (has_gloss && !job->has_gloss) job->has_gloss = true;
  RatioSums sums[2];
  for (int lobe = 0; lobe <= has_gloss; lobe++) {
    RatioSums sum = {0};
    for (int i = 0; i < count; i++) {
      float weight = queue->weights[lobe][first + i];
      float share = passing[i][3] + (1 - passing[i][3]) * (lobe ? bent_part : 0);
      sum.part += in_half(passing[i] * (share * weight), pattern_half((uint32_t)i));
      sum.whole += in_half(splat(weight), pattern_half((uint32_t)i));
    }
    sums[lobe] = sums[1] = with_whole_of_one(sum);
  }
  job->shares[0][index] = job->is_soft ? UNSURE : pack_share(sums[0].part);
  for (int lobe = 0; job->is_soft && lobe < 2; lobe++) job->sums[lobe][index] = sums[lobe];
}

static void cast_queue(Job *job, Queue *queue) {
  lamp_rays_cast(&job->lamp, queue->rays, queue->owners, queue->count, queue->passing);
  for (int first = 0, end = 0; first < queue->count; first = end) {
    while (end < queue->count && queue->owners[end] == queue->owners[first]) end++;
    sum_rays(job, queue, first, end - first);
  }
  queue->count = 0;
}

static int block_in_tile(const Job *job, uint32_t index) {
  const Surfel *surfel = &job->level->surfels[index];
  return (surfel->y % SURFEL_TILE >> job->block_shift) * (SURFEL_TILE >> job->block_shift) +
         (surfel->x % SURFEL_TILE >> job->block_shift);
}

// `rays` has the number for each cell of each of the tile's blocks.
static void cast_more_rays(Job *job, int tile, const int *rays) {
  Queue queue;
  queue.count = 0;
  EACH_IN_SPAN (i, job->level->tiles[tile]) {
    int count = rays[block_in_tile(job, i)];
    if (job->shares[0][i] != UNREACHED && count) aim_more_rays(job, i, count, &queue);
    if (queue.count >= MAX_BATCH_RAYS) cast_queue(job, &queue);
  }
  cast_queue(job, &queue);
}

static void refine_tile(void *user, int tile) {
  Job *job = user;
  if (!tile_is_reached(job, tile)) return;
  int side = SURFEL_TILE >> job->block_shift, columns = job->work->pyramid->columns;
  int rays[SURFEL_TILE * SURFEL_TILE] = {0}, any = 0;
  for (int i = 0; i < side * side; i++)
    any |= rays[i] = rays_for_block(job, tile % columns * side + i % side, tile / columns * side + i / side);
  if (!any) return;
  job->tiles[tile] = TILE_USED;
  if (!job->is_soft) return cast_more_rays(job, tile, rays);
  EACH_IN_SPAN (i, job->level->tiles[tile]) {
    uint32_t share = job->shares[0][i];
    job->sums[0][i] = job->sums[1][i] =
        share == UNREACHED ? (RatioSums){0} : (RatioSums){in_half(unpack_share(share), 0), vec(1, 1, 1)};
  }
  cast_more_rays(job, tile, rays);
  int most = rays_for_step(job, 1);
  unsigned blocks = 0;
  for (int i = 0; i < side * side; i++) {
    rays[i] = rays[i] && rays[i] < most / 2 ? most : 0;
    blocks |= (unsigned)(rays[i] > 0) << i;
  }
  if (tile_has_fine_shadows(job->level, tile, job->sums[0], blocks)) cast_more_rays(job, tile, rays);
}

static void mark_borders(const Job *job) {
  const Pyramid *pyramid = job->work->pyramid;
  for (int tile = 0; tile < pyramid_tile_count(pyramid); tile++) {
    int column = tile % pyramid->columns, row = tile / pyramid->columns;
    for (int i = 0; job->tiles[tile] == TILE_USED && i < 9; i++) {
      int x = CLAMP(column + i % 3 - 1, 0, pyramid->columns - 1), y = CLAMP(row + i / 3 - 1, 0, pyramid->rows - 1);
      job->tiles[y * pyramid->columns + x] = MAX(job->tiles[y * pyramid->columns + x], TILE_BORDERS);
    }
  }
}

// The glossy lobe comes first, while the matte one's shares still say which surfels had more rays.
static void store_filtered(void *user, int tile) {
  const Job *job = user;
  if (job->tiles[tile] != TILE_USED) return;
  EACH_IN_SPAN (i, job->level->tiles[tile])
    job->shares[job->lobe][i] = job->shares[0][i] == UNSURE ? pack_share(job->ratios[i]) : job->shares[0][i];
}

static bool filter_shares(Job *job, Error *error) {
  const Work *work = job->work;
  mark_borders(job);
  if (!pyramid_provide(work->pyramid, job->tiles, error)) return false;
  for (job->lobe = job->has_gloss; job->lobe >= 0; job->lobe--) {
    FilterJob filter = {.pyramid = work->pyramid,
                        .memory = &work->space->filter,
                        .sums = job->sums[job->lobe],
                        .ratios = job->ratios,
                        .top = FILTER_TOP,
                        .tiles = job->tiles};
    if (!filter_ratios(&filter, error)) return false;
    pyramid_each_tile(work->pyramid, store_filtered, job);
  }
  return true;
}

// By the way to the lamp's centre; or to several of its points, if the fog is dense enough to tell them apart.
static float passing_through_fog(const Job *job, const Surfel *surfel, float densest) {
  enum { POINTS = 8 };
  const Lamp *lamp = &job->lamp.lamp;
  const Fogs *fogs = &job->work->world->fogs;
  float sum = 0, weights = 0;
  for (int i = 0; i < POINTS && densest * maxf(lamp->row.half_size[0], lamp->row.half_size[1]) > 0.2F; i++) {
    vec4 place = even_point_in_cell(i, POINTS);
    Ray ray;
    float weight = lamp_shadow_ray(lamp, surfel->position, surfel->normal, (vec2){place[2], place[3]}, &ray);
    sum += weight * fogs_passing(fogs, &ray, ray.length);
    weights += weight;
  }
  Ray ray = lamp_ray_to_centre(lamp, surfel->position);
  return weights > 0 ? sum / weights : fogs_passing(fogs, &ray, ray.length);
}

// Surfels that lie too close together for the fog to tell apart share one value.
static void dim_by_fog(void *user, int tile) {
  const Job *job = user;
  const Fogs *fogs = &job->work->world->fogs;
  if (!tile_is_reached(job, tile)) return;
  float densest = 0, passing = 1;
  for (int i = 0; i < fogs->count; i++) densest += fogs->all[i].medium.extinction[0];
  vec3 last = splat(INFINITY);
  int lobes = job->has_gloss && job->tiles[tile] == TILE_USED ? 2 : 1;
  EACH_IN_SPAN (i, job->level->tiles[tile]) {
    if (!(job->shares[0][i] & ~UNSURE) && lobes == 1) continue;
    vec3 position = job->level->surfels[i].position;
    if (!(length(position - last) * densest < 0.003F)) {
      last = position;
      passing = passing_through_fog(job, &job->level->surfels[i], densest);
    }
    for (int lobe = 0; lobe < lobes; lobe++)
      job->shares[lobe][i] = pack_share(unpack_share(job->shares[lobe][i]) * passing);
  }
}

// Returns the tile's word. A surfel that the lamp does not reach is dark.
static uint32_t add_tile(GArray *words, const uint32_t *shares, Span span) {
  uint32_t differences = 0;
  EACH_IN_SPAN (i, span) differences |= shares[i] ^ shares[span.first];
  if (!(differences & ~UNREACHED)) return SHADOW_IS_EVEN | shares[span.first];
  g_array_append_vals(words, shares + span.first, span.count);
  return words->len - span.count - span.first + SHADOW_BIAS;
}

static void gather_words(const Job *job, LampShadow *shadow) {
  guint tiles = (guint)pyramid_tile_count(job->work->pyramid);
  GArray *words = g_array_set_size(g_array_sized_new(false, false, sizeof(uint32_t), 64 * tiles), 2 * tiles);
  for (guint tile = 0; tile < tiles; tile++) {
    Span span = job->level->tiles[tile];
    uint32_t matte = tile_is_reached(job, (int)tile) ? add_tile(words, job->shares[0], span) : SHADOW_IS_EVEN;
    uint32_t gloss =
        job->has_gloss && job->tiles[tile] == TILE_USED ? add_tile(words, job->shares[1], span) : matte;
    g_array_index(words, uint32_t, 2 * tile) = matte;
    g_array_index(words, uint32_t, 2 * tile + 1) = gloss;
  }
  shadow->count = words->len;
  shadow->words = g_realloc(g_array_free(words, false), shadow->count * sizeof(uint32_t));
}

static bool reserve(Job *job, Error *error) {
  Workspace *space = job->work->space;
  size_t count = work_surfel_count(job->work), soft_count = job->is_soft ? count : 0;
  size_t blocks = (size_t)job->block_columns * (size_t)job->block_rows,
         tiles = (size_t)pyramid_tile_count(job->work->pyramid);
  for (int lobe = 0; lobe < 2; lobe++)
    if (!(job->shares[lobe] = scratch_reserve(&space->words[lobe], count, sizeof(uint32_t), error)) ||
        !(job->sums[lobe] = scratch_reserve(&space->sums[lobe], soft_count, sizeof(RatioSums), error)))
      return false;
  if (!(job->ratios = scratch_reserve(&space->ratios, soft_count, sizeof(vec4), error)) ||
      !(job->blocks = scratch_reserve(&space->flags[0], blocks, sizeof(Spectrum), error)) ||
      !(job->tiles = scratch_reserve(&space->flags[1], tiles, 1, error)))
    return false;
  for (size_t i = 0; i < blocks; i++) job->blocks[i] = (Spectrum){.min = UINT16_MAX};
  memset(job->tiles, TILE_UNUSED, tiles);
  return true;
}

static bool is_soft(const Stage *stage, const StageLight *light) {
  bool is_soft = light->shape != LIGHT_SHAPE_POINT || light->softness > 0;
  for (guint i = 0; i < stage->material_count; i++)
    is_soft |= stage->materials[i].features & FEATURE_SUBSURFACE && !stage->is_indirect;
  return is_soft;
}

bool lamp_shadow_cast(const Work *work, const StageLight *light, LampShadow *shadow, Error *error) {
  Job job = {.work = work,
             .level = work->pyramid->levels,
             .lamp = lamp_rays_of(work, light),
             .is_in_glass = light_is_in_glass(work->world->stage, light),
             .is_soft = light_has_ray_shadow(light) && is_soft(work->world->stage, light)};
  // In the faint end of a penumbra few rays are blocked, so more of them must agree.
  job.block_shift = job.is_soft ? FINE_BLOCK_SHIFT : 1;
  job.block_columns = work->pyramid->columns * SURFEL_TILE >> job.block_shift;
  job.block_rows = work->pyramid->rows * SURFEL_TILE >> job.block_shift;
  if (!reserve(&job, error)) return false;
  pyramid_each_tile(work->pyramid, cast_first_rays, &job);
  if (job.is_soft || work->antialiases) pyramid_each_tile(work->pyramid, refine_tile, &job);
  if (job.is_soft && !filter_shares(&job, error)) return false;
  if (work->world->fogs.count) pyramid_each_tile(work->pyramid, dim_by_fog, &job);
  if (!cancel_check(error)) return false;
  gather_words(&job, shadow);
  return true;
}

uint64_t lamp_shadow_key(const StageLight *light) {
  const double traits[] = {light->shape,
                           light_has_ray_shadow(light),
                           light->is_distant,
                           light->is_sized,
                           light->range,
                           light->reach,
                           light->softness,
                           light->row.half_size[0],
                           light->row.half_size[1],
                           light->parent_number,
                           light->parent_model_id};
  return hash_bytes(hash_bytes(0, &light->frame, sizeof light->frame), traits, sizeof traits);
}
