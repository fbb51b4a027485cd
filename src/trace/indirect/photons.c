// A photon starts on a caster, at a point that a shadow ray finds lit. So none is wasted, whatever the shapes are.
#include "trace/indirect/photons.h"

#include "base/parallel.h"
#include "trace/indirect/cache.h"
#include "trace/path_state.h"

enum { MIN_PHOTONS = 4096, TYPICAL_PHOTONS = 1 << 17, MAX_TURNS = 12, MAX_FACES = 8 };

#define SHARP_ALPHA 0.005F  // a rougher mirror throws a blurred patch, for which fewer photons are enough

// A triangle of a mirror, or of solid glass.
typedef struct Caster {
  unsigned object, triangle;
  float cell_area;  // of a cell of the picture on it, or of as many as share a photon
  double end;       // its area in those, with that of all before it
} Caster;

// As for a site: each of a few lamps, or one that is picked from many.
typedef enum SourceKind { ONE_LAMP, NEARBY_LAMPS, DISTANT_LAMPS, SKY_PEAKS } SourceKind;

typedef struct Job {
  const Work *work;
  const SkyDirections *sky;
  const GArray *casters;
  SourceKind kind;
  const Lamp *lamp;
  int count;  // of this source's photons
  Splat *photons;
} Job;

// The light that comes to a caster.
typedef struct Arrival {
  Ray to_source;
  vec3 illuminance;  // head-on, if it is not blocked
  const Lamp *lamp;  // NULL for the environment
} Arrival;

static GArray *find_casters(const Work *work) {
  const World *world = work->world;
  GArray *casters = g_array_new(false, false, sizeof(Caster));
  double sum = 0;
  for (unsigned object = 0; object < world->stage->object_count; object++) {
    const RayMaterial *material = world_material(world, object);
    if (!material->is_solid_glass && !material_throws_photons(material->staged)) continue;
    const Box *box = &world->geometry.boxes[object];
    float blur = material->is_solid_glass ? 1 : maxf(square(material->staged->row.roughness) / SHARP_ALPHA, 1);
    float cell_area = square(work_cell_size(work, box->centre, box_radius(box))) * blur;
    for (unsigned triangle = 0; triangle < world->stage->objects[object].mesh->index_count / 3; triangle++) {
      Point point;
      point_on_triangle(world, &(Hit){.object = object, .triangle = triangle}, &point);
      Caster caster = {object, triangle, cell_area, sum += point_triangle_area(&point) / cell_area};
      g_array_append_val(casters, caster);
    }
  }
  return casters;
}

static double all_cells(const GArray *casters) {
  return casters->len ? g_array_index(casters, Caster, casters->len - 1).end : 0;
}

static const Caster *caster_at(const GArray *casters, double share) {
  guint low = 0, high = casters->len - 1;
  while (low < high) {
    guint middle = (low + high) / 2;
    if (g_array_index(casters, Caster, middle).end > share * all_cells(casters)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return &g_array_index(casters, Caster, low);
}

static bool arrive(const Job *job, vec3 position, vec2 random, float choice, Arrival *arrival) {
  const Lamps *lamps = &job->work->lit->lamps;
  if (job->kind == SKY_PEAKS) {
    PeakSample peak = sky_sample_peak(job->sky, random[0]);
    *arrival = (Arrival){{position, peak.direction, INFINITY}, peak.light * job->work->lit->sky.color, NULL};
    return true;
  }
  LightPick pick = {.receiver.position = position, .random = choice, .chance = 1};
  if (job->kind != ONE_LAMP) (job->kind == NEARBY_LAMPS ? lamps_pick_nearby : lamps_pick_distant)(lamps, &pick, 1);
  const Lamp *lamp = job->kind == ONE_LAMP ? job->lamp : &lamps->all[MAX(pick.source, 0)];
  LightSample sample;
  if (pick.source < 0 || !lamp_sample(lamp, position, random, &sample)) return false;
  *arrival = (Arrival){{position, sample.direction, sample.distance * SHORT_OF_A_LAMP},
                       lamp->specular * sample.light / (pick.chance * (sample.density > 0 ? sample.density : 1)),
                       lamp};
  return true;
}

// Of the light that would go straight on through this body of glass.
static float bent_share_beyond(const World *world, Point point, vec3 to_source) {
  vec3 turn = glass_turn(world, &point, to_source);
  for (int faces = 1; faces < MAX_FACES && point.side > 0; faces++) {
    Ray ray = {point.position - point.face * point.margin, -to_source, INFINITY};
    Hit hit;
    if (!rays_first_hit(world, &ray, &(HitFilter){.min_opacity = 0.5F}, &hit) ||
        !world_material(world, hit.object)->is_solid_glass)
      break;
    point_of_hit(world, &ray, &hit, &point);
    turn += glass_turn(world, &point, to_source);
  }
  return glass_bent_share(turn);
}

// The share of the arriving light that is left to the photon. A lamp that rays cannot meet is never refracted.
static vec3 share_of(const World *world, const Point *point, const Arrival *arrival) {
  const Lamp *lamp = arrival->lamp;
  Shadowing shadowing = {.lamp = lamp ? lamp->staged : NULL,
                         .takes_mean = true,
                         .passes_backdrops = !lamp,
                         .passes_glass = true,
                         .leaves_bent_light = !lamp || lamp->can_be_met};
  bool is_glass = point->material->is_solid_glass;
  if (is_glass &&
      (!shadowing.leaves_bent_light || (lamp && shadowing_ignores(world, &shadowing, point->hit.object))))
    return splat(0);
  Ray ray = arrival->to_source;
  ray.origin = point->position + point->face * point->margin;
  vec3 passing = rays_transmittance(world, &ray, &shadowing);
  return is_glass && largest(passing) > 0 ? passing * bent_share_beyond(world, *point, ray.direction) : passing;
}

static Splat splat_at(const Work *work, const Point *point, vec3 flux) {
  vec3 position = point->position + point->face * point->margin;
  float reach = 1.5F * widest_splat(work) * work_cell_size(work, position, 0);
  return (Splat){position, point->smooth, flux, 1, surface_clearance(work->world, position, point->face, reach)};
}

// It goes as a path would, from just before the caster. What glass reflects at once is faint, and left to the
// sites.
static Splat follow(const Work *work, const Point *start, vec3 direction, Sampler sampler) {
  PixelSums unused = {0};
  Path path = path_of(work->lit, GATHER_LIGHT, sampler, &unused);
  path.ray = (Ray){start->position + start->face * start->margin, direction, INFINITY};
  path.media = (Media){0};
  path.has_guides = true;
  if (work->world->materials.any_dispersion) path.hue = path_random(&path, FOR_HUE)[0];
  for (; path.step < MAX_TURNS; path.step++) {
    Vertex vertex;
    vertex.point.material = NULL;
    Outcome outcome = path_find_vertex(&path, &vertex, splat(0));
    const RayMaterial *material = vertex.point.material;
    if (outcome == GOES_STRAIGHT_ON) continue;
    if (material && !material->is_glass && !material_throws_photons(material->staged))
      return path.scatterings ? splat_at(work, &vertex.point, path.weight) : (Splat){0};
    if (!material || outcome == ENDS || !vertex.bsdf.lobe_count) break;
    BsdfSample sample = bsdf_sample(&vertex.bsdf, path_random(&path, FOR_BSDF));
    if (!path_scatter(&vertex, &sample, 0) || (path.step == 0 && material->is_glass && path.was_turned_back)) break;
  }
  return (Splat){0};
}

static Splat send(const Job *job, uint32_t number) {
  const World *world = job->work->world;
  Sampler sampler = {.seed = mix_bits(1 + number % 2 + 2 * (uint32_t)job->work->round), .index = number / 2};
  vec4 random = sampler_point(sampler.seed, sampler.index);
  const Caster *caster = caster_at(job->casters, (number + 0.5) / job->count);
  vec2 place = within_triangle(random);
  Point point;
  point_on_triangle(world, &(Hit){0, place[0], place[1], caster->object, caster->triangle}, &point);
  Arrival arrival;
  float choice = (float)mix_bits(number) * 0x1p-32F * BELOW_ONE;
  if (!arrive(job, point.position, (vec2){random[2], random[3]}, choice, &arrival)) return (Splat){0};
  float cosine = dot(arrival.to_source.direction, point.face);
  if (cosine < 0) point_turn_over(&point);
  vec3 share = share_of(world, &point, &arrival);
  if (!(largest(share) > 0)) return (Splat){0};
  Splat photon = follow(job->work, &point, -arrival.to_source.direction, sampler);
  float area = caster->cell_area * (float)(all_cells(job->casters) / job->count);
  photon.flux = in_half(photon.flux * arrival.illuminance * share * (fabsf(cosine) * area), pattern_half(number));
  return photon;
}

static void send_range(void *user, int first, int end) {
  const Job *job = user;
  for (int i = first; i < end; i++) job->photons[i] = send(job, (uint32_t)i);
}

// A job for each source.
static GArray *find_sources(Job job) {
  const Lamps *lamps = &job.work->lit->lamps;
  GArray *jobs = g_array_new(false, false, sizeof(Job));
  bool picks = lamps->count > MAX_LAMPS_SAMPLED_EACH;
  for (job.lamp = lamps->all; !picks && job.lamp < lamps->all + lamps->count; job.lamp++)
    g_array_append_val(jobs, job);
  const bool has[] = {[NEARBY_LAMPS] = picks && lamps->nearby_count,
                      [DISTANT_LAMPS] = picks && lamps->count > lamps->nearby_count,
                      [SKY_PEAKS] = sky_sends_photons(job.sky)};
  for (job.kind = NEARBY_LAMPS; job.kind <= SKY_PEAKS; job.kind++)
    if (has[job.kind]) g_array_append_val(jobs, job);
  return jobs;
}

// Each source gets about a photon for each cell that the casters' whole surface would cover, within a budget.
GArray *photons_throw(const Work *work, const SkyDirections *sky) {
  g_autoptr(GArray) casters = find_casters(work);
  g_autoptr(GArray) jobs = find_sources((Job){.work = work, .sky = sky, .casters = casters});
  GArray *photons = g_array_new(false, false, sizeof(Splat));
  double budget = TYPICAL_PHOTONS * work_ray_scale(work) / (float)MAX(jobs->len, 1);
  int count = 2 << (int)log2(greater(lesser(ldexp(all_cells(casters), work->effort), budget), MIN_PHOTONS) / 1.5);
  for (guint i = 0; all_cells(casters) > 0 && i < jobs->len; i++) {
    Job *job = &g_array_index(jobs, Job, i);
    guint landed = photons->len;
    job->count = count;
    job->photons = &g_array_index(g_array_set_size(photons, landed + (guint)count), Splat, landed);
    parallel_ranges(count, 256, send_range, job);
    for (const Splat *photon = job->photons; photon < job->photons + count; photon++)
      if (total(photon->flux) > 0 && total(photon->flux) < 1e30F) g_array_index(photons, Splat, landed++) = *photon;
    g_array_set_size(photons, landed);
  }
  return photons;
}
