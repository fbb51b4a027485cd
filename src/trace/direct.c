// Light that comes straight from a source. Each kind of source gets a sample of its own, since which of them is
// blocked cannot be known: a bright sky would else starve the lamps of a closed room.
#include "trace/path_state.h"

enum { MOST_LAMPS_SAMPLED_EACH = 8 };  // at the first surface

#define SHORT_OF_THE_END 0.9999F

typedef struct Lit {
  Path *path;
  const Point *point;
  const Bsdf *bsdf;
} Lit;

static vec3 transmittance(const Lit *lit, const Arrival *arrival, const StageLight *lamp, bool passes_glass) {
  const Point *point = lit->point;
  Ray ray = {.from = point_start(point, arrival->way), .way = arrival->way, .length = INFINITY};
  if (arrival->distance < INFINITY) {
    vec3 between = arrival->end - ray.from;
    float distance = length(between);
    ray.way = between / distance;
    ray.length = distance * SHORT_OF_THE_END;
  }
  Shadowing shadowing = {
      .absorption = media_absorption(&lit->path->media), .lamp = lamp, .passes_glass = passes_glass};
  if (point->material->is_solid_glass && dot(arrival->way, point->smooth) < 0)
    shadowing.absorption = point->side > 0 ? point->material->absorption : splat(0);
  return rays_transmittance(lit->path->world, &ray, &shadowing);
}

// Light from beyond glass is squeezed by the medium that it is in, not by the path's.
static float squeeze_towards(const Lit *lit, vec3 way) {
  bool is_refracted = lit->point->material->is_solid_glass && dot(way, lit->point->smooth) < 0;
  return is_refracted ? lit->path->squeeze / square(lit->bsdf->boundary.eta) : lit->path->squeeze;
}

static void add_lamp_light(Path *path, const Lamp *lamp, Lobes light, bool is_straight) {
  if (!is_straight) return path_add_rest(path, light.diffuse + light.specular);
  path->tally->terms[TERM_DIFFUSE] += light.diffuse;
  path->tally->terms[TERM_SPECULAR] += light.specular;
  if (!path->tally->lamps) return;
  Lobes *own = &path->tally->lamps[lamp->staged - path->world->stage->lights];
  own->diffuse += light.diffuse;
  own->specular += light.specular;
}

// Glass that does not block a lamp has let its light through already.
static bool was_seen_through_glass(const Path *path, const Lamp *lamp) {
  return path->last_glass && !stage_blocks_light(path->last_glass, lamp->staged);
}

// A lamp that no ray can meet shines straight through glass, so its light must not be refracted as well. Only glass
// that the camera looks into, where no shadow ray has yet gone straight, is lit by its own lobe from behind.
static bool settle_glass(const Lit *lit, const Lamp *lamp, const Arrival *arrival, Lobes *lobes) {
  bool passes_glass = !(arrival->density > 0);
  if (!lit->bsdf->reaches_behind || dot(arrival->way, lit->point->smooth) >= 0) return passes_glass;
  const StageObject *object = &lit->path->world->stage->objects[lit->point->hit.object];
  if (lit->path->was_turned_back && (passes_glass || !stage_blocks_light(object, lamp->staged)))
    lobes->specular = splat(0);
  return passes_glass && !(largest(lobes->specular) > 0);
}

static void gather_lamp(const Lit *lit, int index, float chance, vec2 random) {
  Path *path = lit->path;
  Arrival arrival;
  if (index < 0) return;
  const Lamp *lamp = &path->world->lamps.all[index];
  if (was_seen_through_glass(path, lamp) || !lamp_sample(lamp, lit->point->place, random, &arrival)) return;
  Scattering scattering;
  bsdf_evaluate(lit->bsdf, arrival.way, &scattering);
  Lobes light = scattering.of_lamps;
  bool passes_glass = settle_glass(lit, lamp, &arrival, &light);
  if (!(largest(light.diffuse + light.specular) > 0)) return;
  float density = chance * arrival.density;
  float share = density <= 0                    ? 1 / chance
                : path->gather == GATHER_SHADOW ? 1 / density
                                                : share_of(density, scattering.density) / density;
  vec3 factor = path->weight * arrival.light * (share * squeeze_towards(lit, arrival.way));
  light = (Lobes){light.diffuse * lamp->diffuse * factor, light.specular * lamp->specular * factor};
  if (path->gather == GATHER_SHADOW) path->tally->terms[TERM_UNSHADOWED] += light.diffuse + light.specular;
  vec3 passing = transmittance(lit, &arrival, lamp->staged, passes_glass);
  add_lamp_light(path, lamp, (Lobes){light.diffuse * passing, light.specular * passing}, path->order == 0);
}

static void gather_lamps(const Lit *lit) {
  Path *path = lit->path;
  const Lamps *lamps = &path->world->lamps;
  path->last.sampled_each_lamp = path->scatterings == 0 && lamps->count <= MOST_LAMPS_SAMPLED_EACH;
  if (path->last.sampled_each_lamp) {
    for (int i = 0; i < lamps->count; i++) gather_lamp(lit, i, 1, path_random(path, FOR_LAMP + (uint32_t)i));
    return;
  }
  float chance = 0;
  if (lamps->nearby_count) {
    vec4 random = path_random(path, FOR_NEARBY);
    int index = lamps_pick_nearby(lamps, &path->last.receiver, random[2], &chance);
    gather_lamp(lit, index, chance, random);
  }
  if (lamps->count > lamps->nearby_count) {
    vec4 random = path_random(path, FOR_DISTANT);
    int index = lamps_pick_distant(lamps, random[2], &chance);
    gather_lamp(lit, index, chance, random);
  }
}

static void gather_rest(const Lit *lit, const Arrival *arrival, float squeeze) {
  Path *path = lit->path;
  Scattering scattering;
  bsdf_evaluate(lit->bsdf, arrival->way, &scattering);
  Lobes lobes = scattering.of_rest;
  if (!(largest((lobes.diffuse + lobes.specular) * arrival->light) > 0)) return;
  vec3 light = path->weight * arrival->light * transmittance(lit, arrival, NULL, false) *
               (squeeze * share_of(arrival->density, scattering.density) / arrival->density);
  if (path->order > 0) return path_add_rest(path, light * (lobes.diffuse + lobes.specular));
  path->tally->terms[TERM_REST_MATTE] += light * lobes.diffuse;
  path->tally->terms[TERM_REST_GLOSS] += light * lobes.specular;
}

void gather_direct(Path *path, const Point *point, const Bsdf *bsdf) {
  const World *world = path->world;
  const Lit lit = {.path = path, .point = point, .bsdf = bsdf};
  Arrival arrival;
  path->last.receiver =
      (Receiver){.place = point->place, .normal = bsdf->reaches_behind ? splat(0) : point->smooth};
  path->last.sampled_rest = !bsdf->is_sharp && path->gather != GATHER_SHADOW;
  gather_lamps(&lit);
  if (!path->last.sampled_rest) return;
  if (world->glow.count && glow_sample(world, &path->last.receiver, path_random(path, FOR_GLOW), &arrival))
    gather_rest(&lit, &arrival, squeeze_towards(&lit, arrival.way));
  if (world->sky.table && sky_sample(&world->sky, path_random(path, FOR_SKY), &arrival))
    gather_rest(&lit, &arrival, 1);
}

typedef struct Passing {
  Path *path;
  const Hit *hit;
} Passing;

static void meet_lamp(void *user, int index) {
  Path *path = ((Passing *)user)->path;
  const Hit *hit = ((Passing *)user)->hit;
  const World *world = path->world;
  const Lamp *lamp = &world->lamps.all[index];
  const LastScattering *last = &path->last;
  Arrival arrival;
  if (!lamp_meet(lamp, last->receiver.place, path->ray.way, &arrival) || was_seen_through_glass(path, lamp)) return;
  Ray ray = path->ray;
  ray.length = arrival.distance * SHORT_OF_THE_END - last->travelled;
  if (ray.length < 0) return;
  vec3 light = arrival.light * path->squeeze;
  Shadowing shadowing = {.absorption = media_absorption(&path->media), .lamp = lamp->staged};
  if (hit && hit->distance < ray.length) {
    // If the path goes on through a clear sheet, the lamp is met on that ray.
    if (stage_blocks_light(&world->stage->objects[hit->object], lamp->staged)) return;
    light *= rays_transmittance(world, &ray, &shadowing);
  } else if (path->media.count && ray.length < INFINITY) {
    light *= decayed(shadowing.absorption * ray.length);
  }
  float chance = last->sampled_each_lamp ? 1 : lamps_chance(&world->lamps, &last->receiver, index);
  light *= share_of(last->density, chance * arrival.density);
  Lobes lit = {last->lamp_weight.diffuse * lamp->diffuse * light,
               last->lamp_weight.specular * lamp->specular * light};
  add_lamp_light(path, lamp, lit, path->order == 1);
}

void gather_lamps_met(Path *path, const Hit *hit) {
  const Lamps *lamps = &path->world->lamps;
  Passing passing = {.path = path, .hit = hit};
  light_tree_along(&lamps->tree, &path->ray, meet_lamp, &passing);
  for (int i = lamps->nearby_count; i < lamps->count; i++) meet_lamp(&passing, i);
}
