// Light that comes straight from a source. Each kind of source gets a sample of its own, since which of them is
// blocked cannot be known: a bright sky would else starve the lamps of a closed room.
#include "trace/path_state.h"

// One vertex's sample of one source.
typedef struct Connection {
  LightSample sample;
  Lobes light;  // that it adds to the pixel, unless it is blocked
  const Vertex *vertex;
  const Lamp *lamp;  // NULL for other light
  vec2 random;       // that chose the point of the lamp
  float chance;      // with which the lamp was picked
  bool is_alone;     // no ray will go on, to meet the lamp
} Connection;

static bool continues_line_of_sight(const Vertex *vertex, vec3 direction) {
  return !vertex->path->was_turned_back && vertex->point.material->is_glass &&
         dot(direction, vertex->point.smooth) < 0;
}

// A batch of shadow rays.
typedef struct Shadows {
  Ray rays[BUNDLE];
  Shadowing rules[BUNDLE];
  Connection *connections[BUNDLE];
  vec3 passing[BUNDLE];
  int count;
} Shadows;

static void aim(Shadows *shadows, Connection *connection, bool passes_glass) {
  const Vertex *vertex = connection->vertex;
  const LightSample *sample = &connection->sample;
  Ray *ray = &shadows->rays[shadows->count];
  ray->origin = rays_start(vertex->path->world, &vertex->point, sample->direction);
  ray->direction = sample->direction;
  ray->length = INFINITY;
  if (connection->lamp && connection->lamp->disc_height > 0 && sample->distance < INFINITY) {
    vec3 normal = vertex->point.smooth * copysignf(1, dot(sample->direction, vertex->point.smooth));
    lamp_shadow_ray(connection->lamp, ray->origin, normal, connection->random, ray);
    ray->origin = rays_start(vertex->path->world, &vertex->point, ray->direction);
  } else if (sample->distance < INFINITY) {
    vec3 between = sample->end - ray->origin;
    float distance = length(between);
    ray->direction = between / distance;
    ray->length = distance * (connection->lamp ? SHORT_OF_A_LAMP : SHORT_OF_A_GLOW);
  }
  shadows->connections[shadows->count] = connection;
  shadows->rules[shadows->count++] =
      (Shadowing){.absorption = media_absorption(media_towards(vertex, sample->direction)),
                  .lamp = connection->lamp ? connection->lamp->staged : NULL,
                  .sampler = vertex->path->sampler,
                  .passes_backdrops = !connection->lamp && sample->distance == INFINITY,
                  .passes_glass = passes_glass,
                  .leaves_bent_light = connection->lamp && connection->lamp->can_be_met && connection->is_alone,
                  .is_in_body = media_towards(vertex, sample->direction)->count > 0,
                  .is_line_of_sight = continues_line_of_sight(vertex, sample->direction)};
}

// Light from beyond glass is squeezed by the medium that it is in, not by the path's.
static float eta_scale_towards(const Vertex *vertex, vec3 direction) {
  return vertex->parts_media ? eta_scale_in(vertex->path, media_towards(vertex, direction))
                             : vertex->path->eta_scale;
}

static void add_light(Path *path, const Lamp *lamp, Lobes light, bool is_straight) {
  if (!is_straight) return path_add_rest(path, light.diffuse + light.specular);
  path->light += total(light.diffuse + light.specular);
  path->sums->terms[lamp ? TERM_DIFFUSE : TERM_REST_MATTE] += light.diffuse;
  path->sums->terms[lamp ? TERM_SPECULAR : TERM_REST_GLOSS] += light.specular;
  if (!lamp || !path->sums->lamps) return;
  Lobes *own = &path->sums->lamps[lamp->staged - path->world->stage->lights];
  own->diffuse += light.diffuse;
  own->specular += light.specular;
}

// A lamp that no ray can meet shines straight through glass, so its light must not be refracted as well. Only glass
// that the camera looks into, where no shadow ray has yet gone straight, is lit by its own lobe from behind.
// Returns whether the shadow ray passes glass.
static bool settle_glass(const Connection *connection, Lobes *lobes) {
  const Vertex *vertex = connection->vertex;
  bool passes_glass = !(connection->sample.density > 0) || connection->is_alone;
  // Within glass, a straight ray is too slanted, and would be totally reflected though it has passed already.
  if (passes_glass && vertex->path->was_turned_back && !vertex->bsdf.surface) lobes->specular = splat(0);
  if (!vertex->bsdf.reaches_behind || dot(connection->sample.direction, vertex->point.smooth) >= 0)
    return passes_glass;
  const StageObject *object = &vertex->path->world->stage->objects[vertex->point.hit.object];
  if (vertex->path->was_turned_back && (passes_glass || !stage_blocks_light(object, connection->lamp->staged)))
    lobes->specular = splat(0);
  if (vertex->path->counted.holds)
    lobes->specular *= glass_bent_share(path_glass_turn(vertex->path, &vertex->point),
                                        lamp_breadth(connection->lamp->staged, connection->sample.distance));
  return passes_glass && !(largest(lobes->specular) > 0);
}

static void cast_shadows(Shadows *shadows) {
  if (!shadows->count) return;
  const Connection *first = shadows->connections[0];
  RayBatch batch = {.rays = shadows->rays, .count = shadows->count, .spread = path_spread(first->vertex->path, 1)};
  rays_transmittances(first->vertex->path->world, &batch, shadows->rules, shadows->passing);
}

// Aims its ray too, unless it can add no light.
static void weigh_lamp(Connection *connection, Shadows *shadows) {
  const Vertex *vertex = connection->vertex;
  const LightSample *sample = &connection->sample;
  const Lamp *lamp = connection->lamp;
  Path *path = vertex->path;
  Scattering scattering;
  bsdf_evaluate(&vertex->bsdf, sample->direction, &scattering);
  Lobes lobes = scattering.of_lamps;
  if ((path->mirrors_lamps && lamp->can_be_met) || vertex_has_photon_beams(vertex)) lobes.specular = splat(0);
  bool passes_glass = settle_glass(connection, &lobes);
  if (!(largest(lobes.diffuse + lobes.specular) > 0)) return;
  float density = connection->chance * sample->density;
  float share = density <= 0 ? 1 / connection->chance
                : path->gather == GATHER_SHADOW || connection->is_alone
                    ? 1 / density
                    : power_heuristic(density, scattering.density) / density;
  if (vertex_has_lamps_apart(vertex))
    share *= 1 - path->apart.lamps.share(path->apart.lamps.user, &path->lit->lamps, lamp, &vertex->point);
  vec3 factor = path->weight * sample->light * (share * eta_scale_towards(vertex, sample->direction));
  connection->light = (Lobes){lobes.diffuse * lamp->diffuse * factor, lobes.specular * lamp->specular * factor};
  if (path->gather == GATHER_SHADOW)
    path->sums->terms[TERM_UNSHADOWED] += connection->light.diffuse + connection->light.specular;
  aim(shadows, connection, passes_glass);
}

// Most of the sky is hidden indoors, and so is most of a glowing thing. Their rays are cast before any other work.
static void aim_if_faced(Shadows *shadows, Connection *connection) {
  const Vertex *vertex = connection->vertex;
  if (vertex->bsdf.reaches_behind || dot(connection->sample.direction, vertex->point.smooth) > 0)
    aim(shadows, connection, false);
}

static void add_rest(const Connection *connection, vec3 passing) {
  const Vertex *vertex = connection->vertex;
  const LightSample *sample = &connection->sample;
  Scattering scattering;
  bsdf_evaluate(&vertex->bsdf, sample->direction, &scattering);
  float eta_scale = sample->distance < INFINITY
                        ? eta_scale_towards(vertex, sample->direction)
                        : eta_scale_of_sky(vertex->path, media_towards(vertex, sample->direction));
  vec3 factor = vertex->path->weight * sample->light * passing *
                (eta_scale * power_heuristic(sample->density, scattering.density) / sample->density);
  add_light(vertex->path, NULL, (Lobes){scattering.of_rest.diffuse * factor, scattering.of_rest.specular * factor},
            vertex->path->order == 0);
}

// The vertices that sample one kind of source, and their random numbers.
typedef struct Batch {
  const Vertex *vertices[BUNDLE];
  vec4 randoms[BUNDLE];
  LightPick picks[BUNDLE];
  int count;
  bool is_alone;
} Batch;

static void draw_randoms(Batch *batch, uint32_t purpose) {
  Draws draws;
  for (int i = 0; i < batch->count; i++) draws_add_path(&draws, i, batch->vertices[i]->path, purpose);
  sampler_draw(&draws, batch->count, batch->randoms);
}

static void draw(Batch *batch, uint32_t purpose, int for_picking) {
  draw_randoms(batch, purpose);
  for (int i = 0; i < batch->count; i++)
    batch->picks[i] = (LightPick){
        .receiver = batch->vertices[i]->path->last.receiver, .random = batch->randoms[i][for_picking], .chance = 1};
}

// `passing` says which are open; NULL means all.
static void foresee(Connection *const *connections, const vec3 *passing, int count) {
  if (count < 2 || !connections[0]->vertex->path->world->materials.any_shader) return;
  const Bsdf *bsdfs[BUNDLE];
  vec3 directions[BUNDLE];
  int open = 0;
  for (int i = 0; i < count; i++) {
    bsdfs[open] = &connections[i]->vertex->bsdf;
    directions[open] = connections[i]->sample.direction;
    open += !passing || largest(passing[i]) > 0;
  }
  bsdfs_foresee(bsdfs, directions, open);
}

static void connect_lamps(const Lamps *lamps, const Batch *batch) {
  Connection connections[BUNDLE], *next = connections;
  for (int i = 0; i < batch->count; i++) {
    if (batch->picks[i].source < 0) continue;
    next->vertex = batch->vertices[i];
    next->lamp = &lamps->all[batch->picks[i].source];
    next->chance = batch->picks[i].chance;
    next->random = batch->randoms[i];
    next->is_alone = batch->is_alone || vertex_takes_lamps_alone(next->vertex);
    next += lamp_sample(next->lamp, next->vertex->point.position, batch->randoms[i], &next->sample);
  }
  Shadows shadows;
  shadows.count = 0;
  for (int i = 0; i < next - connections; i++) shadows.connections[i] = &connections[i];
  foresee(shadows.connections, NULL, (int)(next - connections));
  for (Connection *connection = connections; connection < next; connection++) weigh_lamp(connection, &shadows);
  cast_shadows(&shadows);
  for (int i = 0; i < shadows.count; i++) {
    const Connection *open = shadows.connections[i];
    add_light(open->vertex->path, open->lamp,
              (Lobes){open->light.diffuse * shadows.passing[i], open->light.specular * shadows.passing[i]},
              open->vertex->path->order == 0);
  }
}

static void gather_each_lamp(const Lamps *lamps, Batch *batch) {
  for (int lamp = 0; batch->count && lamp < lamps->count; lamp++) {
    draw(batch, FOR_LAMP + (uint32_t)lamp, 0);
    for (int i = 0; i < batch->count; i++) batch->picks[i].source = lamp;
    connect_lamps(lamps, batch);
  }
}

static void gather_picked_lamps(const Lamps *lamps, Batch *batch) {
  if (lamps->nearby_count) {
    draw(batch, FOR_NEARBY, 2);
    lamps_pick_nearby(lamps, batch->picks, batch->count);
    connect_lamps(lamps, batch);
  }
  if (lamps->count > lamps->nearby_count) {
    draw(batch, FOR_DISTANT, 2);
    lamps_pick_distant(lamps, batch->picks, batch->count);
    connect_lamps(lamps, batch);
  }
}

static bool is_sampled_apart(const Connection *connection) {
  const Vertex *vertex = connection->vertex;
  SampledApart apart = vertex->path->apart;
  if (vertex->path->scatterings + 1 == apart.scatterings) return true;
  return apart.passes_glass && vertex->path->scatterings == apart.scatterings && vertex->point.material &&
         vertex->point.material->is_glass && dot(connection->sample.direction, vertex->point.smooth) < 0;
}

static void gather_glow(const LitWorld *lit, Batch *batch) {
  Connection connections[BUNDLE], *next = connections;
  draw(batch, FOR_GLOW, 0);
  light_tree_pick(&lit->glow.tree, batch->picks, batch->count);
  for (int i = 0; i < batch->count; i++) {
    next->vertex = batch->vertices[i];
    next->lamp = NULL;
    next += glow_sample(&lit->glow, &lit->world, &batch->picks[i],
                        (vec2){batch->randoms[i][1], batch->randoms[i][2]}, &next->sample);
  }
  Shadows shadows;
  shadows.count = 0;
  for (Connection *connection = connections; connection < next; connection++)
    if (!is_sampled_apart(connection)) aim_if_faced(&shadows, connection);
  cast_shadows(&shadows);
  foresee(shadows.connections, shadows.passing, shadows.count);
  for (int i = 0; i < shadows.count; i++)
    if (largest(shadows.passing[i]) > 0) add_rest(shadows.connections[i], shadows.passing[i]);
}

// Leaves in the batch those that take a sample, each with its rarity as its chance's inverse.
static void thin_out(const SkySight *sight, Batch *batch) {
  int kept = 0;
  for (int i = 0; i < batch->count; i++) {
    const Path *path = batch->vertices[i]->path;
    float rarity =
        path->scatterings && path->uses_sky_sight ? sky_sight_rarity(sight, batch->vertices[i]->point.position) : 1;
    batch->vertices[kept] = batch->vertices[i];
    batch->picks[kept].chance = 1 / rarity;
    kept +=
        (float)(mix_bits(sampler_seed(&path->sampler, path->step, FOR_SKY) + path->sampler.index) >> 8) * rarity <
        0x1p24F;
  }
  batch->count = kept;
}

static void gather_sky(const LitWorld *lit, Batch *batch) {
  const Sky *sky = &lit->sky;
  Connection connections[BUNDLE];
  SkySample samples[BUNDLE];
  Shadows shadows;
  shadows.count = 0;
  thin_out(&lit->sight, batch);
  draw_randoms(batch, FOR_SKY);
  sky_sample(sky, batch->randoms, samples, batch->count);
  for (int i = 0; i < batch->count; i++) {
    connections[i].vertex = batch->vertices[i];
    connections[i].lamp = NULL;
    connections[i].sample = (LightSample){.direction = samples[i].direction, .distance = INFINITY};
    aim_if_faced(&shadows, &connections[i]);
  }
  cast_shadows(&shadows);
  for (int i = 0; i < shadows.count; i++)
    if (largest(shadows.passing[i]) > 0) sky_prefetch(sky, &samples[shadows.connections[i] - connections]);
  foresee(shadows.connections, shadows.passing, shadows.count);
  for (int i = 0; i < shadows.count; i++) {
    Connection *open = shadows.connections[i];
    if (!(largest(shadows.passing[i]) > 0)) continue;
    open->sample.light = sky_light_of(sky, &samples[open - connections], &open->sample.density);
    if (path_leaves_out_peak(open->vertex->path, open->sample.light) && is_sampled_apart(open)) continue;
    add_rest(open, shadows.passing[i] / batch->picks[open - connections].chance);
  }
}

void gather_direct(Vertex *vertices, int count, Sampling sampling) {
  if (!count) return;
  const LitWorld *lit = vertices->path->lit;
  Batch each_lamp, picked_lamps, rest;
  each_lamp.count = picked_lamps.count = rest.count = 0;
  each_lamp.is_alone = picked_lamps.is_alone = sampling == SAMPLE_LAMPS_ALONE;
  for (const Vertex *vertex = vertices; vertex < vertices + count; vertex++) {
    LastScattering *last = &vertex->path->last;
    last->receiver = (Receiver){.position = vertex->point.position,
                                .normal = vertex->bsdf.reaches_behind ? splat(0) : vertex->point.smooth};
    last->sampled_each_lamp = (vertex->path->scatterings == 0 || sampling == SAMPLE_LAMPS_ALONE) &&
                              lit->lamps.count <= MAX_LAMPS_SAMPLED_EACH;
    last->sampled_rest = sampling & SAMPLE_REST && !vertex->bsdf.is_sharp && vertex->path->gather != GATHER_SHADOW;
    Batch *lamps = last->sampled_each_lamp ? &each_lamp : &picked_lamps;
    if (sampling & SAMPLE_LAMPS) lamps->vertices[lamps->count++] = vertex;
    if (last->sampled_rest) rest.vertices[rest.count++] = vertex;
  }
  gather_each_lamp(&lit->lamps, &each_lamp);
  gather_picked_lamps(&lit->lamps, &picked_lamps);
  if (lit->glow.count) gather_glow(lit, &rest);
  if (lit->sky.table) gather_sky(lit, &rest);
}

// Glass that does not block a lamp has let its light through already.
static bool was_seen_through_glass(const Path *path, const Lamp *lamp) {
  return path->last_glass && !stage_blocks_light(path->last_glass, lamp->staged);
}

typedef struct Passing {
  Path *path;
  const Hit *hit;
} Passing;

static void meet_lamp(void *user, int index) {
  Path *path = ((Passing *)user)->path;
  const Hit *hit = ((Passing *)user)->hit;
  const World *world = path->world;
  const Lamp *lamp = &path->lit->lamps.all[index];
  const LastScattering *last = &path->last;
  LightSample sample;
  if (!lamp_meet(lamp, last->receiver.position, path->ray.direction, &sample) || was_seen_through_glass(path, lamp))
    return;
  Ray ray = path->ray;
  ray.length = sample.distance * SHORT_OF_A_LAMP - last->travelled;
  if (ray.length < 0) return;
  vec3 light = sample.light * path->eta_scale;
  Shadowing shadowing = {.absorption = media_absorption(&path->media),
                         .lamp = lamp->staged,
                         .sampler = path->sampler,
                         .is_in_body = path->media.count > 0,
                         .is_line_of_sight = !path->was_turned_back};
  if (hit && hit->distance < ray.length) {
    if (!world_material(world, hit->object)->is_clear_sheet && !shadowing_ignores(world, &shadowing, hit->object))
      return;
    shadowing.clear_for = hit->distance;
    light *= rays_transmittance(world, &ray, &shadowing);
  } else if (path->media.count && ray.length < INFINITY) {
    light *= exp_minus(shadowing.absorption * ray.length);
  } else if (!path->media.count) {
    light *= fogs_passing(&world->fogs, &ray, ray.length);
  }
  float chance = last->is_behind_glass     ? 0
                 : last->sampled_each_lamp ? 1
                                           : lamps_chance(&path->lit->lamps, &last->receiver, index);
  light *= power_heuristic(last->density, chance * sample.density);
  if (path->counted.holds)
    light *= glass_bent_share(path->counted.turn, lamp_breadth(lamp->staged, sample.distance));
  Lobes lit = {last->lamp_weight.diffuse * lamp->diffuse * light,
               last->lamp_weight.specular * lamp->specular * light};
  add_light(path, lamp, lit, path->order == 1);
}

// A lamp that is small beside the ray's cell would sparkle. It gets its share of the cell instead.
static void meet_lamp_in_cell(Passing passing, int index) {
  const Path *path = passing.path;
  const Lamp *lamp = &path->lit->lamps.all[index];
  if (!lamp->can_be_met) return;
  vec3 from = path->last.receiver.position;
  Ray to_centre = lamp_ray_to_centre(lamp, from);
  Differentials cell = differentials_at(path->differentials, path->ray.direction, to_centre.length);
  LightSample sample;
  if (!lamp_meet(lamp, from, to_centre.direction, &sample) ||
      PI * square(differentials_width(&cell)) * sample.density < 1)
    return meet_lamp(&passing, index);
  float share = differentials_share(&cell, path->ray.direction, to_centre.direction, 1 / sample.density);
  if (!(share > 1e-6F)) return;
  Path aimed = *path;
  aimed.ray.direction = to_centre.direction;
  path_dim(&aimed, splat(share));
  meet_lamp(&(Passing){&aimed, passing.hit}, index);
}

void gather_lamps_met(Path *path, const Hit *hit) {
  const Lamps *lamps = &path->lit->lamps;
  Passing passing = {.path = path, .hit = hit};
  if (path->differentials && !path->media.count && lamps->count <= MAX_LAMPS_SAMPLED_EACH) {
    for (int i = 0; i < lamps->count; i++) meet_lamp_in_cell(passing, i);
    return;
  }
  light_tree_along(&lamps->tree, &path->ray, meet_lamp, &passing);
  for (int i = lamps->nearby_count; i < lamps->count; i++) meet_lamp(&passing, i);
}
