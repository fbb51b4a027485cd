#include "base/hash.h"
#include "rays/transmittance.h"
#include "trace/bsdf.h"
#include "trace/estimate/gloss.h"
#include "trace/indirect/cache.h"
#include "trace/indirect/casters.h"

enum { MAX_PANES = 16 };

#define MIRROR_BIN 0.4F  // the width of a bin of directions, in radians

void landing_lists_reset(LandingLists *lists, int count) {
  if (count > lists->capacity) lists->lists = g_renew(Landings, lists->lists, count);
  for (; lists->capacity < count; lists->capacity++)
    lists->lists[lists->capacity] =
        (Landings){g_array_new(false, false, sizeof(Landing)), g_array_new(false, false, sizeof(Transfer))};
  for (int i = 0; i < count; i++) {
    g_array_set_size(lists->lists[i].at, 0);
    g_array_set_size(lists->lists[i].transfers, 0);
  }
  lists->count = count;
}

void landing_lists_drop_places(const LandingLists *lists) {
  for (int i = 0; i < lists->count; i++) g_free(g_array_steal(lists->lists[i].at, NULL));
}

void landing_lists_clear(LandingLists *lists) {
  for (int i = 0; i < lists->capacity; i++) {
    g_array_unref(lists->lists[i].at);
    g_array_unref(lists->lists[i].transfers);
  }
  g_free(lists->lists);
  *lists = (LandingLists){0};
}

// A grid is fixed in the world, so that its sites stay where they are through a film. It is set off from round
// numbers, where walls tend to lie, and each half has its own.
Landing landing_of(const World *world, const Point *point, float size, float half) {
  union {
    float value;
    uint32_t bits;
  } side = {minf(maxf(size, 1e-30F), 1e30F)};
  side.bits &= 0x7f800000;  // the power of two below it
  vec3 position = point->position + point->face * point->margin;
  LaneMask facing = __builtin_convertvector(point->face * 1.4F + 1.5F, LaneMask);
  uint64_t key =
      side.bits | (uint64_t)point->hit.object << 32 | (uint64_t)(facing[0] | facing[1] << 2 | facing[2] << 4);
  double scale = 1 / side.value, shift = half > 0 ? 0.31 : 0.81, squared = 0;
  for (int axis = 0; axis < 3; axis++) {
    double place = clamp((position[axis] + world->geometry.origin.at[axis]) * scale + shift, -1e15, 1e15);
    int64_t cell = (int64_t)place - (place < 0);
    squared += (place - (double)cell - 0.5) * (place - (double)cell - 0.5);
    key = key * 0x9e3779b97f4a7c15U + (uint64_t)cell;
  }
  return (Landing){.position = {position[0], position[1], position[2]},
                   .size = size,
                   .object = point->hit.object,
                   .triangle = point->hit.triangle,
                   .u = point->hit.u,
                   .v = point->hit.v,
                   .key = hash_word(0, key) << KEY_FLAG_BITS | (half < 0 ? KEY_SECOND_HALF : 0) |
                          (point->side < 0 ? KEY_BACK_SIDE : 0),
                   .off_centre = (uint32_t)(squared * 65536)};
}

Landing landing_on_mirror(const World *world, const Point *point, vec3 direction, float size, float half) {
  Landing landing = landing_of(world, point, size * MIRROR_CELL_SCALE, half);
  vec3 bin = reflect(-direction, point->smooth) / MIRROR_BIN + (half > 0 ? 8.31F : 8.81F);
  landing_rekey(&landing, (uint64_t)bin[0] | (uint64_t)bin[1] << 4 | (uint64_t)bin[2] << 8);
  landing.key |= KEY_MIRROR;
  landing.view = direction_pack(-direction);
  return landing;
}

// One of those that show to the ray.
static vec3 facet_met(const Point *point, vec3 direction, uint32_t *random) {
  Basis basis = basis_about(point->smooth);
  GlossLobe lobe = {point->smooth, -direction, .alpha = square(point->material->staged->row.roughness)};
  if (gloss_is_sharp(&lobe)) return point->smooth;
  Facets facets = gloss_facets(&lobe, &basis);
  vec2 place = {next_random(random)};
  place[1] = next_random(random);
  return basis_out(&basis, normalize(ggx_sample(&facets, place) + facets.V));
}

// Returns the direction beyond a face of solid glass, or 0 at total reflection.
static vec3 refracted(const Point *point, vec3 direction, uint32_t *random) {
  float ior = point->material->staged->row.ior;
  Boundary boundary = {.eta = point->side > 0 ? ior : 1 / ior};
  vec3 normal = facet_met(point, direction, random);
  if (!(dot(direction, normal) < 0)) normal = point->face;
  if (boundary_reflectance(boundary, -dot(direction, normal)) >= 1) return splat(0);
  vec3 beyond = normalize(boundary_refract(boundary, -direction, normal));
  return beyond - point->face * (2 * maxf(dot(beyond, point->face), 0));
}

// False if the ray lands on the glass instead. A face passes as much either way, so it is asked from outside.
static bool cross_glass(const World *world, const Point *point, uint32_t *random, Journey *journey) {
  Ray *ray = &journey->ray;
  bool bends = journey->is_bent && point->material->is_solid_glass, is_within = point->side < 0;
  vec3 beyond = bends ? refracted(point, ray->direction, random) : ray->direction;
  vec3 outside = is_within ? beyond : ray->direction, share = splat(0);
  if (is_within) journey->passing *= exp_minus(point->material->absorption * point->hit.distance);
  if (dot(beyond, beyond) > 0) share = glass_transmitted_share(world, point, -outside);
  if (!bends) share *= frost_passing(world, point, journey->lamp, outside);
  if (next_random(random) < largest(share)) {
    journey->passing *= share / largest(share);
    *ray = (Ray){point->position - point->face * point->margin, beyond, INFINITY};
    return true;
  }
  if (!bends || !is_within) return false;
  *ray = (Ray){point->position + point->face * point->margin, reflect(-ray->direction, point->face), INFINITY};
  return true;
}

bool land(const World *world, Journey *journey, Hit hit, Point *point) {
  uint32_t random = mix_bits(journey->number);
  Ray *ray = &journey->ray;
  for (uint32_t pane = 1; hit.object != NO_OBJECT; pane++) {
    point_move_to_hit(world, ray, &hit, point);
    const RayMaterial *material = point->material;
    if (point->side > 0 || !material->is_volume) journey->passing *= fogs_passing(&world->fogs, ray, hit.distance);
    bool blocks = !journey->lamp || stage_blocks_light(&world->stage->objects[hit.object], journey->lamp);
    if ((blocks && !material->is_glass) || pane > MAX_PANES) return true;
    if (journey->may_bend && !journey->is_bent && point->side > 0 && !material->is_clear_sheet)
      journey->is_bent =
          next_random(&random) < glass_bent_share(glass_body_turn(world, *point, -ray->direction), 0);
    if (!blocks) ray->origin = point->position - point->face * point->margin;
    if (blocks && !cross_glass(world, point, &random, journey)) return true;
    HitFilter filter = landing_filter(journey->number, pane);
    rays_first_hit(world, ray, &filter, &hit);
  }
  return false;
}

void site_point(const World *world, const Landing *landing, Point *point) {
  point_on_triangle(
      world, &(Hit){.u = landing->u, .v = landing->v, .object = landing->object, .triangle = landing->triangle},
      point);
  point->position = vec_at(landing->position);
  if (landing->key & KEY_BACK_SIDE) point_turn_over(point);
}

vec3 site_far_side(const World *world, const Site *site) {
  Point point;
  site_point(world, &site->landing, &point);
  return site->position - site->face * (3 * point.margin);
}
