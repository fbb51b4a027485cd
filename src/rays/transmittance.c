#include "rays/transmittance.h"

#include "rays/packet.h"
#include "scene/slab.h"

enum { MAX_EDGE_HITS = 8, MAX_FACES = 8 };

// What a ray has gone through so far. Its hits come in any order.
typedef struct Passage {
  vec3 passing;     // what the surfaces let through
  vec3 depth;       // each face of solid glass adds or takes its absorption times its distance
  vec3 absorption;  // of the glass that has been entered and not left
  vec4 turn;        // the sum of glass_turn
  float turning;    // the chance that the glass is there to turn it
  float last_turn;  // how far along the ray that is
  float fog_depth;  // each face of a body takes away or adds that of the fog before it, since a body has none
  int bodies;       // that it has entered and not left
  int edge_hit_count;
  struct {
    unsigned object;
    float distance;
  } edge_hits[MAX_EDGE_HITS];
} Passage;

typedef struct Query {
  EmbreeQuery embree;
  const World *world;
  const RayBatch *batch;
  const Shadowing *shadowings;
  Passage passages[MAX_BATCH_RAYS];
} Query;

static const Shadowing *shadowing_of(const Query *query, unsigned ray) {
  return &query->shadowings[query->batch->shares_rule ? 0 : ray];
}

static vec3 transmitted_share(const World *world, Surface *s) {
  s->multiscatter = world->stage->settings->multiscatter;
  formula_prepare_microfacets(s);
  return s->transmitted_share;
}

vec3 glass_transmitted_share(const World *world, const Point *point, vec3 V) {
  Surface s;
  point_surface(point, V, &s);
  return transmitted_share(world, &s);
}

// Fitted to path-traced slabs, to within about 0.03.
float frost_passing(const World *world, const Point *point, const StageLight *lamp, vec3 direction) {
  if (point->side > 0 || !point->material->is_solid_glass || !world->stage->is_indirect ||
      (lamp && lamp->shape == LIGHT_SHAPE_POINT))
    return 1;
  const MaterialRow *row = &point->material->staged->row;
  float cosine = fabsf(dot(direction, point->smooth)),
        spread = square(square(row->roughness) * minf(2 * (row->ior - 1), 1));
  return 1 - 0.38F * spread / (spread + 0.4F * cosine * cosine * cosine + 1e-9F);
}

vec4 glass_turn(const World *world, const Point *point, vec3 direction) {
  const Box *box = &world->geometry.boxes[point->hit.object];
  vec3 outward = point->smooth * point->side;
  float lead = dot(point->position - box->centre, direction) / maxf(box_radius(box), 1e-30F);
  vec3 turn =
      (outward - direction * dot(outward, direction)) * (point->material->is_solid_glass ? 1 + lead / 2 : 0);
  return with_last(turn,
                   square(point->material->staged->row.roughness) * (point->material->is_solid_glass ? 1 : 2));
}

vec4 glass_body_turn(const World *world, Point point, vec3 to_source) {
  vec4 turn = glass_turn(world, &point, to_source);
  for (int faces = 1; faces < MAX_FACES && point.side > 0 && point.material->is_solid_glass; faces++) {
    Ray ray = {point.position - point.face * point.margin, -to_source, INFINITY};
    Hit hit;
    if (!rays_first_hit(world, &ray, &(HitFilter){.min_opacity = 1e-30F}, &hit) ||
        !world_material(world, hit.object)->is_solid_glass)
      break;
    point_of_hit(world, &ray, &hit, &point);
    turn += glass_turn(world, &point, to_source);
  }
  return turn;
}

bool glass_bends_glow(const World *world, const Point *point, const Ray *to_glow) {
  const StageObject *glass = &world->stage->objects[point->hit.object];
  Vec3 end = v3_add(vec_to_doubles(to_glow->origin + to_glow->direction * to_glow->length), world->geometry.origin);
  return !box_contains(glass->mesh->bounds, &glass->world, end);
}

// What glass lets through in a straight line.
static vec3 through_glass(Query *query, unsigned ray, const Point *point) {
  Surface s;
  point_surface(point, -query->batch->rays[ray].direction, &s);
  const Shadowing *shadowing = shadowing_of(query, ray);
  if ((!shadowing->passes_glass || shadowing->stops_at_rough_glass) && s.roughness > MIN_ROUGHNESS) return splat(0);
  query->passages[ray].depth -= point->material->absorption * (point->side * point->hit.distance);
  query->passages[ray].absorption += point->material->absorption * point->side;
  if (shadowing->leaves_bent_light && !point->material->is_clear_sheet &&
      (!shadowing->ends_at_glow || glass_bends_glow(query->world, point, &query->batch->rays[ray]))) {
    query->passages[ray].turn += glass_turn(query->world, point, query->batch->rays[ray].direction);
    query->passages[ray].last_turn = maxf(query->passages[ray].last_turn, point->hit.distance);
    query->passages[ray].turning =
        maxf(query->passages[ray].turning, point->material->may_be_missed ? point_opacity(point) : 1);
  }
  if (query->world->fogs.count && point->material->is_volume) {
    query->passages[ray].fog_depth +=
        point->side * fogs_depth(&query->world->fogs, &query->batch->rays[ray], point->hit.distance);
    query->passages[ray].bodies += (int)point->side;
  }
  float frost = shadowing->takes_mean
                    ? frost_passing(query->world, point, shadowing->lamp, query->batch->rays[ray].direction)
                    : 1;
  return transmitted_share(query->world, &s) * frost;
}

// Embree reports a ray through an edge once for each triangle that shares the edge.
static bool is_repeated(Passage *passage, const Hit *hit) {
  if (minf(minf(hit->u, hit->v), 1 - hit->u - hit->v) > 1e-6F) return false;
  for (int i = 0; i < passage->edge_hit_count; i++)
    if (passage->edge_hits[i].object == hit->object &&
        fabsf(passage->edge_hits[i].distance - hit->distance) <= 1e-5F * hit->distance)
      return true;
  if (passage->edge_hit_count == MAX_EDGE_HITS) return false;
  passage->edge_hits[passage->edge_hit_count].object = hit->object;
  passage->edge_hits[passage->edge_hit_count++].distance = hit->distance;
  return false;
}

// A body fades as a whole, so its two faces share its opacity.
static float opacity_of_face(const Shadowing *shadowing, const Point *point) {
  float opacity = point_opacity(point);
  if (!point->material->has_inside) return opacity;
  return shadowing->takes_mean ? 1 - sqrtf(1 - opacity) : !point_is_missed(&shadowing->sampler, 0, point, opacity);
}

static bool lets_by(void *user, unsigned ray, const Hit *hit) {
  Query *query = user;
  const World *world = query->world;
  const Shadowing *shadowing = shadowing_of(query, ray);
  if (shadowing->lamp && shadowing_ignores(world, shadowing, hit->object)) return true;
  if (shadowing->passes_backdrops && world_lets_sky_by(world, hit->object) &&
      sky_passes_backdrops(query->batch->rays[ray].direction, shadowing->is_line_of_sight))
    return true;
  const RayMaterial *material = world_material(world, hit->object);
  bool is_passed = material->is_clear_sheet || (shadowing->passes_glass && material->is_glass);
  if (!is_passed && !material->may_be_missed) return false;
  Passage *passage = &query->passages[ray];
  Point point;
  point_of_hit(world, &query->batch->rays[ray], hit, &point);
  if ((point.side < 0 && hit_is_twin(world, hit)) || is_repeated(passage, hit)) return true;
  float opacity = opacity_of_face(shadowing, &point);
  if (opacity > 0 && hit->distance < 1.0001F * shadowing->clear_for) opacity = 1;  // the path has met it
  passage->passing *=
      1 - opacity + (is_passed && opacity > 0 ? through_glass(query, ray, &point) * opacity : splat(0));
  return largest(passage->passing) > 0;
}

static void dim(const struct RTCFilterFunctionNArguments *arguments) { reject_hits(arguments, lets_by); }

// What lies in the same place as the surface that the path has met still blocks.
static float start_of(const Query *query, unsigned ray) { return 0.9999F * shadowing_of(query, ray)->clear_for; }

// In a studio most shadow rays meet only the backdrop, which Embree takes long to find out.
static inline bool meets_only_backdrops(const Query *query, int index) {
  const Shadowing *shadowing = shadowing_of(query, (unsigned)index);
  const Ray *ray = &query->batch->rays[index];
  bool passes = shadowing->lamp ||
                (shadowing->passes_backdrops && sky_passes_backdrops(ray->direction, shadowing->is_line_of_sight));
  return passes && ray_misses_blockers(query->world, ray);
}

static void occlude_one(Query *query, int index, vec3 *passing) {
  const Ray *ray = &query->batch->rays[index];
  struct RTCRay cast = embree_ray(ray, start_of(query, (unsigned)index), (unsigned)index);
  if (is_castable(ray) && !(query->world->has_backdrop && meets_only_backdrops(query, index)))
    embree_occlude(&query->embree, &cast);
  *passing = splat((float)(cast.tfar != -INFINITY));
}

static void occlude_packet(Query *query, int first, vec3 *passing) {
  struct RTCRay8 cast;
  PacketMask valid = fill_packet(&cast, query->batch->rays, first, query->batch->count);
  int any = !query->world->has_backdrop;
  for (int lane = 0; query->world->has_backdrop && lane < PACKET; lane++)
    any |= valid.of[lane] = valid.of[lane] && !meets_only_backdrops(query, first + lane) ? -1 : 0;
  if (any) embree_occlude_packet(&query->embree, valid.of, &cast);
  for (int lane = 0; lane < MIN(PACKET, query->batch->count - first); lane++)
    passing[first + lane] = splat((float)(cast.tfar[lane] != -INFINITY));
}

static bool may_be_dimmed(const World *world, const Shadowing *shadowing) {
  const Materials *materials = &world->materials;
  return materials->any_missed || materials->any_clear_sheet || materials->any_volume ||
         (shadowing->passes_glass && materials->any_glass) ||
         ((shadowing->lamp || shadowing->passes_backdrops) && world->any_lets_lamps_by);
}

static vec3 left_after(const Passage *passage, const Shadowing *shadowing, float length) {
  vec3 depth = passage->depth + (isfinite(length) ? lanes_max(passage->absorption, splat(0)) * length : splat(0));
  vec3 passing = largest(depth) > 0 ? passage->passing * exp_minus(lanes_max(depth, splat(0))) : passage->passing;
  float breadth = shadowing->ends_at_glow ? INFINITY : lamp_breadth(shadowing->lamp, length - passage->last_turn);
  float unbent = 1 - passage->turning * glass_bent_share(passage->turn, breadth);
  return shadowing->marks_bent_light ? with_last(passing, unbent) : passing * unbent;
}

static void dim_by_fog(const Query *query, bool has_passages, vec3 *passing) {
  for (int i = 0; i < query->batch->count; i++) {
    const Shadowing *shadowing = shadowing_of(query, (unsigned)i);
    const Ray *ray = &query->batch->rays[i];
    if (shadowing->ignores_fog || !(largest(passing[i]) > 0)) continue;
    float depth = has_passages ? query->passages[i].fog_depth : 0;
    if (shadowing->is_in_body + (has_passages ? query->passages[i].bodies : 0) <= 0)
      depth += fogs_depth(&query->world->fogs, ray, ray->length);
    passing[i] *= expf(-maxf(depth, 0));
  }
}

void rays_transmittances(const World *world, const RayBatch *batch, const Shadowing *shadowings, vec3 *passing) {
  bool dims = false;
  for (int i = 0; i < (batch->shares_rule ? 1 : batch->count); i++) dims |= may_be_dimmed(world, &shadowings[i]);
  Query query;  // an initialiser would also clear the passages, which takes time
  query.embree = (EmbreeQuery){
      .scene = world->geometry.scene, .filter = dims ? dim : NULL, .is_coherent = batch->spread == RAYS_COHERENT};
  query.world = world;
  query.batch = batch;
  query.shadowings = shadowings;
  for (int i = 0; dims && i < batch->count; i++) {
    query.passages[i].passing = splat(1);
    query.passages[i].depth = query.passages[i].turn = splat(0);
    query.passages[i].absorption = shadowing_of(&query, (unsigned)i)->absorption;
    query.passages[i].fog_depth = query.passages[i].turning = query.passages[i].last_turn = 0;
    query.passages[i].bodies = query.passages[i].edge_hit_count = 0;
  }
  int done = 0;
  for (; batch->spread != RAYS_SCATTERED && batch->count - done > 2; done += PACKET)
    occlude_packet(&query, done, passing);
  for (; done < batch->count; done++) occlude_one(&query, done, &passing[done]);
  for (int i = 0; dims && i < batch->count; i++)
    if (passing[i][0] > 0)
      passing[i] = left_after(&query.passages[i], shadowing_of(&query, (unsigned)i), batch->rays[i].length);
  if (world->fogs.count) dim_by_fog(&query, dims, passing);
}
