// A photon starts on a caster, at a point that a shadow ray finds lit. So none is wasted, whatever the shapes are.
#include "trace/indirect/photons.h"

#include "base/golden.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "trace/estimate/lamp_rays.h"
#include "trace/indirect/albedos.h"
#include "trace/indirect/cache.h"
#include "trace/path_state.h"

enum { SCOUTS = 128, PHOTONS_IN_RUN = 256, TYPICAL_PHOTONS = 100000, MAX_TURNS = 12 };

typedef struct Job {
  const Work *work;
  const SkyDirections *sky;
  GArray *casters;
  SourceKind kind;
  const Lamp *lamp;  // NULL unless it is ONE_LAMP
  float flux;        // about how much they bring, in all channels together
  float landing;     // the share of them that land, or light the fog
  int count;         // of this source's photons
  Splat *photons;
  GArray **flights;  // of each run of them; each is NULL in clear air
} Job;

// What its caster must do with a photon. The far face of a pane reflects as much as the near one.
typedef enum Way { REFRACTED, REFLECTED, REFLECTED_WITHIN } Way;

// The light that comes to a caster.
typedef struct Arrival {
  Ray to_source;
  vec3 illuminance;  // head-on, if it is not blocked
  const Lamp *lamp;  // NULL for other light
  bool is_glow;
} Arrival;

// Of many lamps, one is picked for each photon. But those would rarely start within a narrow beam.
static bool has_own_photons(const Lamps *lamps, const Lamp *lamp) {
  enum { MAX_SPOTS = 128 };
  return lamps->count <= MAX_LAMPS_SAMPLED_EACH || (lamp->staged->reach < 60 && lamp < lamps->all + MAX_SPOTS);
}

static bool arrive_from_glow(const LitWorld *lit, vec3 position, vec2 random, float choice, Arrival *arrival) {
  LightSample sample;
  if (!glow_sample_around(&lit->glow, &lit->world, position, choice, random, &sample)) return false;
  *arrival = (Arrival){{position, sample.direction, sample.distance * SHORT_OF_A_LAMP},
                       sample.light / sample.density,
                       .is_glow = true};
  return true;
}

static bool arrive(const Job *job, vec3 position, vec2 random, float choice, Arrival *arrival) {
  const Lamps *lamps = &job->work->lit->lamps;
  if (job->kind == GLOW) return arrive_from_glow(job->work->lit, position, random, choice, arrival);
  if (job->kind == SKY_PEAKS) {
    PeakSample peak = sky_sample_peak(job->sky, random[0]);
    *arrival = (Arrival){{position, peak.direction, INFINITY}, peak.light * job->work->lit->sky.color, NULL};
    return true;
  }
  LightPick pick = {.receiver.position = position, .random = choice, .chance = 1};
  if (job->kind != ONE_LAMP) (job->kind == NEARBY_LAMPS ? lamps_pick_nearby : lamps_pick_distant)(lamps, &pick, 1);
  const Lamp *lamp = job->kind == ONE_LAMP ? job->lamp : &lamps->all[MAX(pick.source, 0)];
  LightSample sample;
  if (pick.source < 0 || (job->kind != ONE_LAMP && has_own_photons(lamps, lamp)) ||
      !lamp_sample(lamp, position, random, &sample))
    return false;
  *arrival = (Arrival){{position, sample.direction, sample.distance * SHORT_OF_A_LAMP},
                       lamp->specular * sample.light / (pick.chance * (sample.density > 0 ? sample.density : 1)),
                       lamp};
  return true;
}

// Of the light that would go straight on through this body of glass.
static float bent_share_beyond(const World *world, Point point, const Arrival *arrival) {
  if (arrival->is_glow && !glass_bends_glow(world, &point, &arrival->to_source)) return 0;
  vec4 turns = glass_body_turn(world, point, arrival->to_source.direction);
  return glass_bent_share(turns, arrival->is_glow ? INFINITY
                                                  : lamp_breadth(arrival->lamp ? arrival->lamp->staged : NULL,
                                                                 arrival->to_source.length));
}

static vec3 passing_to(const World *world, const Point *point, const Arrival *arrival) {
  const Lamp *lamp = arrival->lamp;
  Shadowing shadowing = {.lamp = lamp ? lamp->staged : NULL,
                         .takes_mean = true,
                         .passes_backdrops = !lamp,
                         .passes_glass = true,
                         .leaves_bent_light = !lamp || lamp->can_be_met};
  if (arrival->is_glow) shadowing = glow_shadowing(true);
  Ray ray = arrival->to_source;
  ray.origin = point->position + point->face * point->margin;
  return rays_transmittance(world, &ray, &shadowing);
}

// Only a share of the photons stop at a see-through surface, but all of them light it.
static Splat splat_at(const Work *work, const Point *point, vec3 direction, vec3 flux) {
  vec3 position = point->position + point->face * point->margin;
  float reach = 1.5F * widest_splat(work) * work_cell_size(work, position, 0);
  if (point->material->may_be_missed) flux /= maxf(point_opacity(point), 0.01F);
  return (Splat){position,   point->smooth,
                 -direction, flux,
                 1,          surface_clearance(work->world, position, point->face, reach, false)};
}

// False if it ends.
static bool turn(Vertex *vertex, Way way) {
  Path *path = vertex->path;
  Surface *s = &vertex->surface;
  bool is_first = path->step == 0, is_boundary = !vertex->bsdf.surface, reflects = way == REFLECTED;
  bool is_at_far_face = way == REFLECTED_WITHIN && path->step == 1;
  if (is_at_far_face && !is_boundary) return false;
  if (((is_first && reflects) || is_at_far_face) && is_boundary) {
    path_turn_sharply(vertex, reflect(s->V, s->N),
                      splat(boundary_reflectance(vertex->bsdf.boundary, maxf(dot(s->V, s->N), 0))));
    return true;
  }
  if (is_first ? reflects : !vertex->point.material->is_glass) bsdf_keep_gloss(&vertex->bsdf, s);
  if (!vertex->bsdf.lobe_count) return false;
  vec4 random = path_random(path, FOR_BSDF);
  BsdfSample sample = bsdf_sample(&vertex->bsdf, random);
  return path_scatter(vertex, &sample, random[3]) && !(is_first && !reflects && path->was_turned_back);
}

// Glass with a matte part stops every other photon, and lets the rest through.
static bool lands_on(Vertex *vertex, Outcome outcome) {
  const RayMaterial *material = vertex->point.material;
  if (material->is_mirror || !material->is_glass) return !material->is_mirror;
  unsigned lobes = outcome == SCATTERS ? bsdf_lobe_bits(&vertex->bsdf) : 0;
  bool is_matte =
      outcome == ENDS || lobes & (LOBE_BIT(LOBE_MATTE) | LOBE_BIT(LOBE_TRANSLUCENT) | LOBE_BIT(LOBE_SUBSURFACE));
  if (!is_matte || !(lobes & GLASS_LOBES)) return is_matte;
  vertex->path->weight *= 2;
  bsdf_keep_glass(&vertex->bsdf);
  return path_random(vertex->path, FOR_ESCAPE)[0] < 0.5F;
}

// `end` is NULL if the ray leaves the scene.
static void add_flight(GArray *flights, const Fogs *fogs, Ray ray, vec3 flux, const Point *end) {
  if (end) ray.length = end->hit.distance;
  Segment segment = fogs_segment(fogs, &ray);
  if (segment_is_empty(segment)) return;
  Flight flight = {ray.origin + ray.direction * segment.start, ray.origin + ray.direction * segment.end, flux};
  g_array_append_val(flights, flight);
}

// It goes as a path would, from just before the caster, until it meets something matte. `flights` may be NULL.
static Splat follow(const Work *work, const Point *start, vec3 direction, Way way, Sampler sampler,
                    GArray *flights) {
  PixelSums unused = {0};
  Path path = path_of(work->lit, GATHER_LIGHT, sampler, &unused);
  path.ray = (Ray){start->position + start->face * start->margin, direction, INFINITY};
  path.media = (Media){0};
  path.has_guides = true;
  if (work->world->materials.any_dispersion) path.hue = path_random(&path, FOR_HUE)[0];
  for (; path.step < MAX_TURNS && path.scatterings <= work->world->stage->settings->bounces; path.step++) {
    Vertex vertex;
    vertex.point.material = NULL;
    Ray ray = path.ray;
    vec3 flux = path.weight;
    bool is_thrown = path.step > (way == REFLECTED_WITHIN), is_in_air = !path.media.count;
    Outcome outcome = path_meet(&path, path_cast(&path), &vertex, NULL);
    const RayMaterial *material = vertex.point.material;
    if (flights && is_thrown && is_in_air)
      add_flight(flights, &work->world->fogs, ray, flux, material ? &vertex.point : NULL);
    if (!material || (path.step == 0 && material != start->material)) break;
    if (outcome == GOES_STRAIGHT_ON) continue;
    if (is_thrown && lands_on(&vertex, outcome)) return splat_at(work, &vertex.point, ray.direction, path.weight);
    if (outcome == ENDS || !turn(&vertex, way)) break;
  }
  return (Splat){0};
}

// `share` gets the part of the light that photons carry that way, over its chance. From within, total reflection
// can be most of the light. Of bent light, the refracted photons have the far face's reflection too.
static Way choose_way(const World *world, const Point *point, const Arrival *arrival, float random, float *share) {
  bool may_bend = object_refracts_photons(world, point->hit.object, arrival->lamp),
       is_solid = point->material->is_solid_glass;
  float bent = may_bend ? bent_share_beyond(world, *point, arrival) : 0;
  *share = bent;
  if (arrival->is_glow) return REFRACTED;
  float refracted = !point->material->throws_photons ? 1 : bent * (is_solid && point->side < 0 ? 0.5F : 0.8F);
  float within = is_solid && point->side > 0 ? (1 - refracted) * (1 - bent) / 2 : 0;
  Way way = random < refracted ? REFRACTED : random < refracted + within ? REFLECTED_WITHIN : REFLECTED;
  *share = way == REFRACTED   ? bent / refracted
           : way == REFLECTED ? 1 / (1 - refracted - within)
                              : (1 - bent) / within;
  return way;
}

// Those from `first` on have been followed with a flux of 1.
static void scale_flights(GArray *flights, guint first, vec3 flux) {
  guint kept = first;
  for (guint i = first; i < flights->len; i++) {
    Flight flight = g_array_index(flights, Flight, i);
    flight.flux = if_finite(flight.flux * flux);
    if (total(flight.flux) > 0) g_array_index(flights, Flight, kept++) = flight;
  }
  g_array_set_size(flights, kept);
}

// The rays of glossy lobes find glints and glowing things by themselves, and more steadily.
static bool is_for_gloss(const Stage *stage, const Point *caster, const Arrival *arrival, Way way) {
  if (way != REFRACTED) return !point_glints(caster);
  return !arrival->is_glow &&
         !(arrival->lamp && glass_holds_light(stage, &stage->objects[caster->hit.object], arrival->lamp->staged));
}

static Splat send(const Job *job, uint32_t which, GArray *flights) {
  const World *world = job->work->world;
  PhotonStart start = casters_start(job->casters, which);
  uint32_t number = start.seed + start.number;
  Sampler sampler = {.seed = mix_bits(start.seed + number % 2 + 2 * (uint32_t)job->work->round),
                     .index = start.number / 2};
  vec4 random = sampler_point(sampler.seed, sampler.index);
  Hit place = patch_place(&start.caster->patch, random[0], random[1]);
  Point point;
  point_on_triangle(world, &place, &point);
  Arrival arrival;
  float choice = (float)mix_bits(number) * 0x1p-32F * BELOW_ONE;
  if (!arrive(job, point.position, (vec2){random[2], random[3]}, choice, &arrival)) return (Splat){0};
  float cosine = dot(arrival.to_source.direction, point.face);
  if (cosine < 0) point_turn_over(&point);
  vec3 passing = passing_to(world, &point, &arrival);
  if (!(largest(passing) > 0)) return (Splat){0};
  float share = 0;
  Way way = choose_way(world, &point, &arrival, golden_fraction(number), &share);
  if (!(share > 0)) return (Splat){0};
  guint first_flight = flights ? flights->len : 0;
  Splat photon =
      follow(job->work, &point, -arrival.to_source.direction, way, sampler, arrival.lamp ? flights : NULL);
  photon.is_mirrored = way != REFRACTED;
  photon.is_for_gloss = is_for_gloss(world->stage, &point, &arrival, way);
  vec3 flux = arrival.illuminance * passing * (share * fabsf(cosine) * start.caster->stands_for);
  photon.flux = in_half(photon.flux * flux, pattern_half(number));
  if (flights) scale_flights(flights, first_flight, flux);
  return photon;
}

static GArray *flights_new(const Work *work) {
  return work->world->fogs.count ? g_array_new(false, false, sizeof(Flight)) : NULL;
}

static void send_runs(void *user, int first, int end) {
  const Job *job = user;
  for (int run = first; run < end; run++) {
    job->flights[run] = flights_new(job->work);
    for (int i = run * PHOTONS_IN_RUN; i < MIN((run + 1) * PHOTONS_IN_RUN, job->count); i++)
      job->photons[i] = send(job, (uint32_t)i, job->flights[run]);
  }
}

// A job for each source.
static GArray *find_sources(Job job) {
  const Lamps *lamps = &job.work->lit->lamps;
  GArray *jobs = g_array_new(false, false, sizeof(Job));
  bool has[] = {[SKY_PEAKS] = sky_sends_photons(job.sky), [GLOW] = job.work->glow_field != NULL};
  for (job.lamp = lamps->all; job.lamp < lamps->all + lamps->count; job.lamp++) {
    if (has_own_photons(lamps, job.lamp))
      g_array_append_val(jobs, job);
    else
      has[job.lamp->staged->is_distant ? DISTANT_LAMPS : NEARBY_LAMPS] = true;
  }
  job.lamp = NULL;
  for (job.kind = NEARBY_LAMPS; job.kind <= GLOW; job.kind++)
    if (has[job.kind]) g_array_append_val(jobs, job);
  return jobs;
}

// A small picture still shows all of a scene's light, unless it is a draft.
static float budget_of(const Work *work) {
  return TYPICAL_PHOTONS * maxf(work_ray_scale(work), work->effort > 0 ? 0.3F : 0);
}

// A few photons tell how much light each source throws.
static void scout_sources(void *user, int first, int end) {
  GArray *jobs = user;
  for (Job *job = &g_array_index(jobs, Job, first); job < &g_array_index(jobs, Job, end); job++) {
    job->casters = casters_find(job->work, job->kind, job->lamp, budget_of(job->work));
    job->count = casters_allot(job->casters, SCOUTS);
    g_autoptr(GArray) flights = flights_new(job->work);
    for (int i = 0; i < job->count; i++) {
      Splat photon = send(job, (uint32_t)i, flights);
      bool has_flown = flights && flights->len;
      job->flux += minf(total(has_flown ? g_array_index(flights, Flight, 0).flux : photon.flux), 1e30F);
      job->landing += (has_flown ? 1 : photon.count) / SCOUTS;
      if (has_flown) g_array_set_size(flights, 0);
    }
  }
}

// One that starts in a shadow costs little, so where most do, as under a sun indoors, more are sent.
static void share_budget(GArray *jobs) {
  Job *all = (Job *)(void *)jobs->data;
  float sum = 0;
  for (guint i = 0; i < jobs->len; i++) sum += sqrtf(all[i].flux + 1e-30F);
  for (Job *job = all; job < all + jobs->len; job++) {
    float share = maxf(sqrtf(job->flux + 1e-30F) / sum, 1 / (float)MAX(jobs->len, 32));
    double wanted =
        lesser(greater(casters_photons(job->casters), budget_of(job->work) / 5), budget_of(job->work) * share);
    if (job->landing > 0) wanted /= lesser(0.12 + 2 * job->landing, 1);
    if (job->count) job->count = 2 << (int)log2(greater(wanted, SCOUTS) / 1.5);
  }
}

// What one source has thrown.
typedef struct Thrown {
  uint64_t key;
  GArray *landed, *flights;
} Thrown;

static void thrown_free(void *data) {
  Thrown *thrown = data;
  g_array_unref(thrown->landed);
  g_array_unref(thrown->flights);
  g_free(thrown);
}

static Thrown *throw_from_source(Job *job, uint64_t key) {
  Thrown thrown = {key, g_array_new(false, false, sizeof(Splat)), g_array_new(false, false, sizeof(Flight))};
  job->count = casters_allot(job->casters, job->count);
  int runs = (job->count + PHOTONS_IN_RUN - 1) / PHOTONS_IN_RUN;
  g_autofree Splat *photons = job->photons = g_new(Splat, job->count);
  g_autofree GArray **flown = job->flights = g_new(GArray *, runs);
  parallel_ranges(runs, 1, send_runs, job);
  for (const Splat *photon = photons; photon < photons + job->count; photon++)
    if (total(photon->flux) > 0 && total(photon->flux) < 1e30F) g_array_append_vals(thrown.landed, photon, 1);
  for (int run = 0; run < runs && flown[run]; run++) {
    g_array_append_vals(thrown.flights, flown[run]->data, flown[run]->len);
    g_array_unref(flown[run]);
  }
  return g_memdup2(&thrown, sizeof thrown);
}

// A lamp without a size makes mirrors rougher for all photons.
static uint64_t key_of(const Job *job, uint64_t scene_key) {
  const LitWorld *lit = job->work->lit;
  const uint64_t parts[] = {job->kind, (uint64_t)job->count, lit->lamps.any_cannot_be_met,
                            job->lamp ? stage_light_key(job->lamp->staged) : lit->world.stage->keys[KEY_LAMPS]};
  return hash_bytes(scene_key, parts, sizeof parts);
}

static const Thrown *provide_thrown(Job *job, KeptPhotons *kept, GHashTable *earlier) {
  uint64_t key = key_of(job, kept->scene_key);
  Thrown *thrown = g_hash_table_lookup(kept->by_key, &key);
  if (thrown) return thrown;
  if (!earlier || !g_hash_table_steal_extended(earlier, &key, NULL, (void **)&thrown))
    thrown = throw_from_source(job, key);
  g_hash_table_insert(kept->by_key, &thrown->key, thrown);
  return thrown;
}

GArray *photons_throw(const Work *work, const SkyDirections *sky, KeptPhotons *kept, GArray *flights) {
  g_autoptr(GArray) jobs = find_sources((Job){.work = work, .sky = sky});
  g_autoptr(GHashTable) earlier = kept->by_key;
  kept->by_key = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, thrown_free);
  GArray *photons = g_array_new(false, false, sizeof(Splat));
  parallel_ranges((int)jobs->len, 1, scout_sources, jobs);
  share_budget(jobs);
  for (guint i = 0; i < jobs->len; i++) {
    Job *job = &g_array_index(jobs, Job, i);
    const Thrown *thrown = job->count ? provide_thrown(job, kept, earlier) : NULL;
    if (thrown) g_array_append_vals(photons, thrown->landed->data, thrown->landed->len);
    if (thrown) g_array_append_vals(flights, thrown->flights->data, thrown->flights->len);
    g_array_unref(job->casters);
  }
  return photons;
}
