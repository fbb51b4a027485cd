#include "rays/cast.h"

#include "rays/packet.h"

typedef struct Query {
  EmbreeQuery embree;
  const World *world;
  const RayBatch *batch;
  const HitFilter *filters;
} Query;

// A thing with an inside is there or not for a whole path, since a path that entered it must also find its way out.
bool point_is_missed(const Sampler *sampler, uint32_t step, const Point *point, float opacity) {
  if (opacity <= 0 || opacity >= 1) return opacity <= 0;
  bool is_whole = point->material->has_inside;
  uint32_t seed = mix_bits(sampler_seed(sampler, is_whole ? 0 : step, FOR_OPACITY) + point->hit.object);
  return sampler_point(mix_bits(seed + (is_whole ? 0 : point->hit.triangle)), sampler->index)[0] >= opacity;
}

static bool is_filtered_out(void *user, unsigned ray, const Hit *hit) {
  const Query *query = user;
  const HitFilter *filter = &query->filters[query->batch->shares_rule ? 0 : ray];
  const RayMaterial *material = world_material(query->world, hit->object);
  if (filter->skips_object && hit->object == filter->object) return true;
  bool culls = (filter->culls_backs && !material->staged->double_sided && !material->is_volume) ||
               hit_is_twin(query->world, hit);
  if (!culls && !material->may_be_missed) return false;
  if (material->may_be_missed && hit->distance <= filter->passed) return true;
  Point point;
  point_of_hit(query->world, &query->batch->rays[ray], hit, &point);
  if (culls && point.side < 0) return true;
  float opacity = point_opacity(&point);
  return filter->min_opacity > 0 ? opacity < filter->min_opacity
                                 : point_is_missed(&filter->sampler, filter->step, &point, opacity);
}

static void filter_hits(const struct RTCFilterFunctionNArguments *arguments) {
  reject_hits(arguments, is_filtered_out);
}

static void hit_one(Query *query, int index, Hit *hit) {
  const Ray *ray = &query->batch->rays[index];
  struct RTCRayHit cast = {.ray = embree_ray(ray, 0, (unsigned)index),
                           .hit = {.geomID = NO_OBJECT, .instID = {RTC_INVALID_GEOMETRY_ID}}};
  if (is_castable(ray)) embree_intersect(&query->embree, &cast);
  *hit = hit_in_lane(&cast.hit, 1, 0, cast.ray.tfar);
}

static void hit_packet(Query *query, int first, Hit *hits) {
  const RayBatch *batch = query->batch;
  struct RTCRayHit8 cast;
  PacketMask valid = fill_packet(&cast.ray, batch->rays, first, batch->count);
  memset(cast.hit.geomID, 0xff, sizeof cast.hit.geomID);
  memset(cast.hit.instID, 0xff, sizeof cast.hit.instID);
  embree_intersect_packet(&query->embree, valid.of, &cast);
  for (int lane = 0; lane < MIN(PACKET, batch->count - first); lane++)
    hits[first + lane] = hit_in_lane(&cast.hit, PACKET, (unsigned)lane, cast.ray.tfar[lane]);
}

void rays_first_hits(const World *world, const RayBatch *batch, const HitFilter *filters, Hit *hits) {
  const Materials *materials = &world->materials;
  bool filters_any = materials->any_missed || materials->any_twins;
  for (int i = 0; i < (batch->shares_rule ? 1 : batch->count); i++)
    filters_any |= filters[i].skips_object || (filters[i].culls_backs && materials->any_single_sided);
  Query query = {.embree = {.scene = world->geometry.scene,
                            .filter = filters_any ? filter_hits : NULL,
                            .is_coherent = batch->spread == RAYS_COHERENT},
                 .world = world,
                 .batch = batch,
                 .filters = filters};
  int done = 0;
  for (; batch->spread != RAYS_SCATTERED && batch->count - done > 2; done += PACKET) hit_packet(&query, done, hits);
  for (; done < batch->count; done++) hit_one(&query, done, &hits[done]);
}

vec3 rays_lifted(const World *world, const Point *point, vec3 start) {
  if (!point->mesh) return start;  // it is in mid air
  vec3 lift = point_lift(point);
  float height = length(lift);
  if (!(height > point->margin)) return start;
  Ray ray = {.origin = start, .direction = lift / height, .length = height + 4 * point->margin};
  Hit hit;
  return rays_first_hit(world, &ray, &(HitFilter){.min_opacity = 0.5F}, &hit) ? start : start + lift;
}

bool rays_touching(const World *world, const HitFilter *filter, Point *point, Point *other) {
  if (!contact_holds(&world->contacts[point->hit.object], point->position)) return false;
  float reach = 4 * point->margin;
  Ray ray = {.origin = point->position + point->face * reach, .direction = -point->face, .length = 2 * reach};
  HitFilter others = *filter;
  others.skips_object = true;
  others.object = point->hit.object;
  Hit hit;
  if (!rays_first_hit(world, &ray, &others, &hit)) return false;
  point_of_hit(world, &ray, &hit, other);
  other->hit.distance = point->hit.distance;
  point->margin = other->margin = 2 * reach + other->margin;
  return true;
}
