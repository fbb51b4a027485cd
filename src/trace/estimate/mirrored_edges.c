#include "trace/estimate/mirrored_edges.h"

#include "rays/cast.h"
#include "trace/estimate/gloss.h"

enum { NOT_ASKED, OPEN_SKY };  // any other sight is a hash

typedef struct Job {
  const Work *work;
  uint32_t *sights;  // what each surfel's mirrored ray meets
  bool *edges;
} Job;

// Metals have several rays anyway, and a map's reflections have no straight outlines.
static bool is_polished(const StageMaterial *material, bool is_coat) {
  unsigned maps = is_coat ? 1U << MAP_CLEARCOAT_NORMAL : 1U << MAP_NORMAL;
  float roughness = is_coat ? material->row.clearcoat_roughness : material->row.roughness;
  return material->reflects && material->shading >= SHADING_COOK_TORRANCE && !(material->map_roles & maps) &&
         (is_coat ? material->features & FEATURE_CLEARCOAT : !material_is_metallic(material)) &&
         square(roughness) <= GLOSS_SHARP_ALPHA;
}

bool mirrored_edges_matter(const Work *work) {
  const Stage *stage = work->world->stage;
  bool any = false;
  for (const StageMaterial *m = stage->materials; m < stage->materials + stage->material_count; m++)
    any |= is_polished(m, false) || is_polished(m, true);
  return any && work->antialiases;
}

// Flat faces that meet at a crease differ too.
static uint32_t sight_of(const World *world, const Ray *ray, const Hit *hit, Point *last) {
  if (hit->object == NO_OBJECT) return OPEN_SKY;
  point_move_to_hit(world, ray, hit, last);
  uint32_t facing = last->is_flat ? (uint32_t)(dot(last->face, vec(7.1F, 11.3F, 17.9F)) + 30.5F) : 0;
  return mix_bits(hit->object * 64 + facing) | 2;
}

static void look_from(const Job *job, const uint32_t *surfels, int count) {
  const Work *work = job->work;
  Ray rays[MAX_BATCH_RAYS];
  Hit hits[MAX_BATCH_RAYS];
  for (int i = 0; i < count; i++) {
    const Surfel *surfel = &work->pyramid->levels->surfels[surfels[i]];
    rays[i] =
        (Ray){surfel->position, reflect(vec_at(work->surfels->hits[surfels[i]].view), surfel->normal), INFINITY};
  }
  RayBatch batch = {.rays = rays, .count = count, .spread = RAYS_COHERENT, .shares_rule = true};
  rays_first_hits(work->world, &batch, &(HitFilter){.min_opacity = 0.5F}, hits);
  Point last = {.hit.object = NO_OBJECT};
  for (int i = 0; i < count; i++) job->sights[surfels[i]] = sight_of(work->world, &rays[i], &hits[i], &last);
}

static void look_from_tile(void *user, int tile) {
  const Job *job = user;
  const Level *level = job->work->pyramid->levels;
  uint32_t waiting[MAX_BATCH_RAYS];
  int count = 0;
  EACH_IN_SPAN (i, level->tiles[tile]) {
    const StageMaterial *material = surfel_material(job->work, i);
    job->sights[i] = NOT_ASKED;
    if (surfel_reflects(&level->surfels[i], material) &&
        is_polished(material, surfel_role(&level->surfels[i]) == SURFEL_COAT))
      waiting[count++] = i;
    if (count == MAX_BATCH_RAYS) look_from(job, waiting, count);
    count %= MAX_BATCH_RAYS;
  }
  if (count) look_from(job, waiting, count);
}

static void compare_in_tile(void *user, int tile) {
  const Job *job = user;
  EACH_IN_SPAN (i, job->work->pyramid->levels->tiles[tile]) {
    job->edges[i] = false;
    if (job->sights[i] == NOT_ASKED) continue;
    Neighbours neighbours = surfel_neighbours(job->work->surfels, i);
    for (int side = 0; side < 4; side++) job->edges[i] |= job->sights[neighbours.of[side]] != job->sights[i];
  }
}

bool mirrored_edges_find(const Work *work, Scratch *edges, Error *error) {
  Job job = {.work = work};
  if (!(job.sights = scratch_reserve(&work->space->words[0], work_surfel_count(work), sizeof(uint32_t), error)) ||
      !(job.edges = scratch_reserve(edges, work_surfel_count(work), sizeof(bool), error)))
    return false;
  pyramid_each_tile(work->pyramid, look_from_tile, &job);
  pyramid_each_tile(work->pyramid, compare_in_tile, &job);
  return true;
}
