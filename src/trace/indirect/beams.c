#include "trace/indirect/beams.h"

#include "trace/estimate/fog_glow.h"
#include "trace/estimate/fog_shafts.h"
#include "trace/fog/paths.h"
#include "trace/indirect/casters.h"
#include "trace/lobes/cosine.h"
#include "trace/path_state.h"

enum { RAYS_PER_GLOW_SAMPLE = 4 };

#define BRIGHTEST_IN_FOG 128.0F   // that one path may be, over the mean that the camera sees
#define BACKDROP_CELL_SCALE 4.0F  // the environment shines in through it, so its own light is the lesser part

// More rays get finer cells, so that about as many share each.
float min_cell_for(const Work *work, const Surfel *surfel) {
  return surfel->cell_size * 6 * exp2f((float)work->effort / -2);
}

void beams_start(Beams *beams, const Work *work, RatioSums *sums, Landings *landings, const SkyDirections *sky) {
  beams->work = work;
  beams->sums = sums;
  beams->glows = NULL;
  beams->landings = landings;
  beams->sky = largest(work->lit->sky.color) > 0 ? sky : NULL;
  beams->cell_angle = 1 / (26 * sqrtf(work_ray_scale(work)));
  beams->count = 0;
}

static void add_sky(const Beams *beams, const struct Departure *from, vec3 direction, vec3 weight) {
  vec3 light = weight * beams->work->lit->sky.color * sky_dim_light(beams->sky, direction);
  beams->sums[from->to].part += in_half(light, from->half);
  if (from->incidence) incidence_add(from->incidence, direction, light, 0);
}

static vec4 *glow_sum(const Beams *beams, uint32_t to) {
  return beams->glows ? &beams->glows[to] : &beams->sums[to].part;
}

static float unbent_share(const World *world, Ray ray, const Point *end) {
  Shadowing shadowing = glow_shadowing(true);
  shadowing.marks_bent_light = shadowing.ignores_fog = true;
  ray.length = length(end->position + end->face * end->margin - ray.origin) * SHORT_OF_A_LAMP;
  return rays_transmittance(world, &ray, &shadowing)[3];
}

static void add_glow_met(const Beams *beams, const struct Departure *from, const Ray *ray, const Point *point) {
  const LitWorld *lit = beams->work->lit;
  float density =
      glow_density(&lit->glow, &lit->world,
                   &(Receiver){ray->origin, from->normal, from->lobe.alpha < 1 ? &from->lobe : NULL}, point);
  vec3 light = point_emission(point, -ray->direction) * power_heuristic(from->density, density);
  if (density > 0 && from->has_photons && lit->world.materials.any_glass)
    light *= unbent_share(&lit->world, *ray, point);
  light *= gloss_tail_weight(&from->lobe, ray->direction);
  *(density > 0 ? glow_sum(beams, from->to) : &beams->sums[from->to].part) +=
      in_half(from->weight * light, from->half);
  if (from->incidence) incidence_add(from->incidence, ray->direction, from->weight * light, 0);
}

static void add_sky_beyond_backdrop(const Beams *beams, const struct Departure *from, const Ray *ray,
                                    const Point *point) {
  const World *world = beams->work->world;
  if (!world_lets_sky_by(world, point->hit.object) || !sky_passes_backdrops(ray->direction, false)) return;
  Ray beyond = {point->position - point->face * point->margin, ray->direction, INFINITY};
  vec3 passing;
  sky_rays_cast(beams->work, &beyond, 1, ALL_PASSES, &passing);
  add_sky(beams, from, ray->direction, from->weight * passing);
}

// A few rays, in proportion to the fog that they cross, are path traced on from a scattering in it. They sample the
// lamps' beams too. All of a surfel's rays do that, or the few would leave specks. A quarter do for the photon
// beams, which are blurred.
static void add_fog(const Beams *beams, const struct Departure *from, Ray ray, const Hit *hit) {
  enum { RAYS_PER_PATH = 8 };
  const Work *work = beams->work;
  if (hit->object != NO_OBJECT) ray.length = hit->distance;
  float random = work->points[from->point][3] * RAYS_PER_PATH;
  float stopped = random < 1 ? 1 - fogs_passing(&work->world->fogs, &ray, ray.length) : 0;
  if ((random >= stopped && from->is_of_site) || work->world->stage->settings->bounces < 1) return;
  Path path = path_of(work->lit, GATHER_LIGHT, (Sampler){.seed = mix_bits(from->point)}, NULL);
  path.ray = ray;
  path.scatterings = 1;
  path.photon_beams = work->photon_beams;
  vec3 light = from->is_of_site ? splat(0) : fog_lamp_light(&path, &ray);
  if (!from->is_of_site && random < 2) light += fog_photon_light(&path, &ray) * (RAYS_PER_PATH / 2.0F);
  if (random < stopped) {
    path.weight = splat(1 / stopped);
    vec3 further = fog_trace(path);
    further *= minf(BRIGHTEST_IN_FOG * total(work->fog_glow->mean + work->fog_shafts->mean.luminance) /
                        maxf(total(further), 1e-30F),
                    1);
    if (from->is_of_site) further += fog_lamp_light(&path, &ray) + fog_photon_light(&path, &ray);
    light += further * RAYS_PER_PATH;
  }
  if (total(light) < 1e30F) beams->sums[from->to].part += in_half(from->weight * light, from->half);
}

void beams_flush(Beams *beams) {
  const World *world = beams->work->world;
  HitFilter filters[MAX_BATCH_RAYS];
  Hit hits[MAX_BATCH_RAYS];
  RayBatch batch = {.rays = beams->rays,
                    .count = beams->count,
                    .spread = RAYS_LOOSE,
                    .shares_rule = !world->materials.any_missed};
  for (int i = 0; i < (batch.shares_rule ? MIN(batch.count, 1) : batch.count); i++)
    filters[i] = landing_filter(beams->departures[i].point, 0);
  if (batch.count) rays_first_hits(world, &batch, filters, hits);
  Landing landings[MAX_BATCH_RAYS];
  Transfer transfers[MAX_BATCH_RAYS];
  Point point;
  point.hit.object = NO_OBJECT;
  guint count = 0;
  for (int i = 0; i < batch.count; i++) {
    struct Departure *from = &beams->departures[i];
    if (world->fogs.count) add_fog(beams, from, beams->rays[i], &hits[i]);
    Journey journey = {beams->rays[i], from->weight, .number = from->point, .may_bend = from->lobe.alpha < 1};
    bool has_landed = land(world, &journey, hits[i], &point);
    bool sees_sky = beams->sky && (from->is_of_site || journey.is_bent);
    Ray ray = journey.ray;
    from->weight = journey.passing;
    if (!has_landed) {
      if (sees_sky) add_sky(beams, from, ray.direction, from->weight * fogs_passing(&world->fogs, &ray, INFINITY));
      continue;
    }
    if (point.material->glows) add_glow_met(beams, from, &(Ray){beams->rays[i].origin, ray.direction}, &point);
    if (sees_sky && world->any_lets_lamps_by) add_sky_beyond_backdrop(beams, from, &ray, &point);
    float travelled = length(point.position - beams->rays[i].origin);
    float angle = beams->cell_angle * (world_lets_sky_by(world, point.hit.object) ? BACKDROP_CELL_SCALE : 1);
    float size = maxf(travelled * minf(angle, from->lobe.alpha), from->min_cell);
    landings[count] = point.material->is_mirror ? landing_on_mirror(world, &point, ray.direction, size, from->half)
                                                : landing_of(world, &point, size, from->half);
    transfers[count++] = (Transfer){
        {from->weight[0], from->weight[1], from->weight[2]}, from->to, UNSETTLED, direction_pack(ray.direction)};
  }
  g_array_append_vals(beams->landings->at, landings, count);
  g_array_append_vals(beams->landings->transfers, transfers, count);
  beams->count = 0;
}

static uint32_t beam_point(const Beam *beam, int ray) {
  return beam->share.first + (uint32_t)ray * (beam->is_of_site ? 2 : 1);
}

// A surfel's matte lobe needs fewer than a site, since most of that light is known already; see glow_light.h.
static int rays_per_glow_sample(const Beam *beam) {
  return beam->is_of_site || beam->lobe ? 1 : CLAMP(beam->share.count / 2, 1, RAYS_PER_GLOW_SAMPLE);
}

static void add_slopes(const Beam *beam, vec3 direction, vec4 light) {
  float cosine = dot(direction, beam->normal);
  vec4 grazing = light * maxf(1 / maxf(cosine, 0.005F) - STEEPEST_SLOPE, 0);
  beam->slopes->slope += slope_towards(direction, beam->normal) * total(light);
  beam->slopes->grazing += grazing;
  beam->slopes->towards += (direction - beam->normal * cosine) * total(grazing);
}

// These use the numbers of the beam's first rays.
static vec4 sample_glow(const Work *work, const Beam *beam, int first, int count, bool passes_glass) {
  const Glow *glow = &work->lit->glow;
  LightPick picks[BUNDLE];
  for (int i = 0; i < count; i++)
    picks[i] = (LightPick){
        .receiver = {beam->origin, beam->normal, beam->lobe && beam->lobe->alpha < 1 ? beam->lobe : NULL},
        .random = work->points[beam_point(beam, first + i)][0]};
  light_tree_pick(&glow->tree, picks, count);
  float rays = (float)rays_per_glow_sample(beam);
  vec4 sum = splat(0);
  for (int i = 0; i < count; i++) {
    uint32_t point = beam_point(beam, first + i);
    LightSample sample;
    if (!glow_sample(glow, work->world, &picks[i], (vec2){work->points[point][1], work->points[point][2]}, &sample))
      continue;
    float density = beam_density(beam, sample.direction);
    if (!(density > 0)) continue;
    Ray ray = ray_to_glow(beam->origin, sample.end);
    Shadowing shadowing = glow_shadowing(beam->has_photons);
    shadowing.passes_glass = passes_glass;
    vec3 passing = rays_transmittance(work->world, &ray, &shadowing);
    float share = power_heuristic(sample.density, density * rays) * density / sample.density * rays /
                  (float)beam->share.count;
    if (beam->lobe)
      share *= gloss_weight(beam->lobe, sample.direction) * gloss_tail_weight(beam->lobe, sample.direction);
    vec4 light = in_half(beam->weight * sample.light * passing * share, pattern_half(point));
    sum += light;
    if (beam->slopes) add_slopes(beam, sample.direction, light);
    if (beam->incidence) incidence_add(beam->incidence, sample.direction, light, 0);
  }
  return sum;
}

vec4 beam_sample_glow(const Work *work, const Beam *beam, bool passes_glass) {
  vec4 sum = splat(0);
  int count = work->lit->glow.count ? beam->share.count / rays_per_glow_sample(beam) : 0;
  for (int first = 0; first < count; first += BUNDLE)
    sum += sample_glow(work, beam, first, MIN(count - first, BUNDLE), passes_glass);
  return sum;
}

// A smooth normal can send a ray into its own triangle, from which it is mirrored back. In a plain sum, so is one
// that its lobe sends under the surface.
void beams_add(Beams *beams, const Beam *beam) {
  const Work *work = beams->work;
  const GlossLobe *lobe = beam->lobe;
  Basis basis = lobe ? lobe_basis(lobe) : basis_about(beam->normal);
  Facets facets = lobe ? gloss_facets(lobe, &basis) : (Facets){0};
  vec3 each = beam->weight / (float)beam->share.count;
  vec4 whole = splat(0);
  for (int i = 0; i < beam->share.count; i++) {
    uint32_t point = beam_point(beam, i);
    vec3 direction =
        basis_out(&basis, lobe ? ggx_sample(&facets, work->points[point]) : cosine_sample(work->points[point]));
    if (lobe && !beam->is_plain_sum && !(dot(direction, beam->normal) > 0)) continue;
    direction -= beam->face * (2 * minf(dot(direction, beam->face), 0));
    float density = work->lit->glow.count ? beam_density(beam, direction) * (float)rays_per_glow_sample(beam) : 1;
    vec3 weight = each * (lobe ? gloss_weight(lobe, direction) : 1);
    whole += in_half(weight, pattern_half(point));
    beams->rays[beams->count] = (Ray){beam->origin, direction, INFINITY};
    beams->departures[beams->count++] = (struct Departure){.weight = weight,
                                                           .normal = beam->normal,
                                                           .density = maxf(density, 1e-10F),
                                                           .half = pattern_half(point),
                                                           .min_cell = beam->min_cell,
                                                           .lobe = lobe ? *lobe : (GlossLobe){.alpha = 1},
                                                           .incidence = beam->incidence,
                                                           .to = beam->to,
                                                           .point = point,
                                                           .is_of_site = beam->is_of_site,
                                                           .has_photons = beam->has_photons};
    if (beams->count == MAX_BATCH_RAYS) beams_flush(beams);
  }
  beams->sums[beam->to].whole += whole;
  *glow_sum(beams, beam->to) += beam_sample_glow(work, beam, true);
}
