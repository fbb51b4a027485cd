#include "trace/indirect/walks.h"

#include "trace/subsurface.h"

enum { TYPICAL_WALKS = 60000, MAX_PER_BLOCK = 256, LOCAL_CELLS = 3 };

int walks_per_block(const Work *work) {
  const Level *level = work->pyramid->levels;
  size_t insides = 0;
  for (size_t i = 0; work->world->materials.any_subsurface && i < level->count; i++)
    insides += surfel_role(&level->surfels[i]) == SURFEL_INSIDE;
  float wanted = 4 * TYPICAL_WALKS * work_ray_scale(work) / (float)MAX(insides, 1);
  return insides ? 1 << (int)minf(maxf(log2f(wanted) + 0.5F, 0), log2f(MAX_PER_BLOCK)) : 0;
}

static WalkEnd walk(const Work *work, const Point *start, const Surface *s, Sampler sampler) {
  WalkEnd end = {.point = *start};
  subsurface_walk(work->lit, s, sampler, 0, &(Media){0}, &end);
  end.point.side = start->side;
  return end;
}

static void land_walk(Beams *beams, Point end, float size, float half, vec3 weight, uint32_t to) {
  Landing landing = landing_of(beams->work->world, &end, size, half);
  landing.key |= KEY_WHITE;
  Transfer transfer = {{weight[0], weight[1], weight[2]}, to, UNSETTLED};
  g_array_append_val(beams->landings->at, landing);
  g_array_append_val(beams->landings->transfers, transfer);
}

int walks_per_site(const Work *work, const Cache *cache) {
  size_t sunk = 0;
  for (uint32_t i = 0; work->world->materials.any_subsurface && i < cache_count(cache); i++)
    sunk += (stage_material(work->world->stage, cache_site(cache, i)->landing.object)->features &
             FEATURE_SUBSURFACE) != 0;
  return 1 << (int)minf(maxf(log2f(TYPICAL_WALKS / 2.0F * work_ray_scale(work) / (float)MAX(sunk, 1)), 0), 4);
}

vec3 walks_glow(const Work *work, const Point *start, uint32_t number, int count) {
  Surface s;
  vec3 sum = splat(0);
  point_surface(start, start->smooth, &s);
  for (uint32_t i = 0; i < (uint32_t)count && largest(s.subsurface) > 0; i++)
    sum += walk(work, start, &s, (Sampler){.index = number * (uint32_t)count + i}).glow;
  return sum / (float)count;
}

vec3 walks_from_site(const Site *site, uint32_t index, int count, Albedos *albedos, Beams *beams) {
  const Work *work = beams->work;
  Point start;
  Surface s;
  site_point(work->world, &site->landing, &start);
  start.position -= start.face * start.margin;
  point_surface(&start, start.smooth, &s);
  albedos->near = lanes_max(albedos->near - albedos->sunk * s.base_color, albedos->thrown);
  vec3 scale = albedos->sunk / (float)count, glow = splat(0);
  for (uint32_t i = 0; i < (uint32_t)count; i++) {
    WalkEnd end = walk(work, &start, &s,
                       (Sampler){.seed = site_half(site) < 0, .index = site->pattern * (uint32_t)count + i});
    glow += end.glow * scale;
    if (largest(end.passing) > 0)
      land_walk(beams, end.point, site->landing.size, site_half(site), end.passing * scale, index);
  }
  return glow;
}

void walks_take(const Work *work, uint32_t index, int per_block, Beams *beams, RatioSums *local) {
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  Sparseness sparseness = per_block < 4 ? ONE_IN_4_CELLS : EACH_CELL;
  *local = (RatioSums){0};
  if (surfel_role(surfel) != SURFEL_INSIDE || !pattern_picks(surfel->x, surfel->y, sparseness)) return;
  Point start;
  Surface s;
  surfel_point(work->world, work->surfels, index, &start);
  point_surface(&start, vec_at(work->surfels->hits[index].view), &s);
  Share share = share_of_block(work, surfel, per_block, sparseness);
  vec3 scale = 1 / (lanes_max(s.base_color, splat(1e-3F)) * (float)share.count);
  for (uint32_t point = share.first; point < share.first + (uint32_t)share.count; point++) {
    WalkEnd end = walk(work, &start, &s, (Sampler){.seed = point % 2, .index = point / 2});
    float half = pattern_half(point);
    vec4 whole = in_half(splat(1 / (float)share.count), half);
    vec3 weight = end.passing * scale;
    bool is_local = length(end.point.position - start.position) < LOCAL_CELLS * surfel->cell_size &&
                    dot(end.point.smooth, start.smooth) > 0.7F;
    sums_add(local, (RatioSums){in_half(weight * (float)is_local, half), whole});
    sums_add(&beams->sums[index], (RatioSums){in_half(end.glow * scale, half), whole});
    if (is_local || !(largest(weight) > 0)) continue;
    land_walk(beams, end.point, 2 * LOCAL_CELLS * surfel->cell_size, half, weight, index);
  }
}
