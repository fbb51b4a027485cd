#include "trace/fog/lamp_light.h"

#include "rays/transmittance.h"
#include "trace/polygon.h"

// A lamp's light in one fog, along the part of a ray that it may reach.
typedef struct Crossing {
  March *march;
  const World *world;
  const Fog *fog;
  const Lamp *lamp;
  Segment segment;
  Equiangular angles;
  float crowding;  // of the steps towards the start, which the fog dims least
  vec3 last;       // the latest sample
} Crossing;

// The samples of up to MAX_BATCH_RAYS steps. Those that the lamp reaches have a shadow ray.
typedef struct Samples {
  Ray rays[MAX_BATCH_RAYS];
  vec3 lights[MAX_BATCH_RAYS];
  float distances[MAX_BATCH_RAYS];
  int steps[MAX_BATCH_RAYS];
  int count;
} Samples;

static Segment within_range(const Lamp *lamp, const Ray *ray, Segment segment) {
  vec3 to_lamp = lamp->position - ray->origin, aside = cross(to_lamp, ray->direction);
  float nearest = dot(to_lamp, ray->direction);
  float half = safe_sqrt(square((float)lamp->staged->range + lamp->row.half_size[0]) - dot(aside, aside));
  return (Segment){maxf(segment.start, nearest - half), minf(segment.end, nearest + half)};
}

// The ray crosses the cone, or its mirror image, at most twice. That leaves three pieces, each in it or out of it.
static Segment within_cone(const Lamp *lamp, const Ray *ray, Segment segment) {
  vec3 from = ray->origin + ray->direction * segment.start - lamp->position;
  float cosine = lamp->staged->reach == 90 ? 0 : lamp->row.cos_outer, span = segment.end - segment.start;
  double along = -dot(from, lamp->axes.z), rate = -dot(ray->direction, lamp->axes.z), squared = square(cosine);
  double a = rate * rate - squared, b = along * rate - squared * dot(from, ray->direction);
  double c = along * along - squared * dot(from, from);
  if (cosine > 0 && c < 0 && b * b < a * c) return (Segment){0};
  double q = -b - copysign(sqrt(greater(b * b - a * c, 0)), b);
  float first = minf(maxf((float)clamp(q / a, -1e30, 1e30), 0), span),
        second = minf(maxf((float)clamp(c / q, -1e30, 1e30), 0), span);
  const float cuts[] = {0, minf(first, second), maxf(first, second), span};
  Segment inside = {INFINITY, 0};
  for (int i = 0; i < 3; i++) {
    vec3 middle = from + ray->direction * ((cuts[i] + cuts[i + 1]) / 2);
    if (cuts[i] < cuts[i + 1] && -dot(middle, lamp->axes.z) > cosine * length(middle))
      inside = (Segment){minf(inside.start, segment.start + cuts[i]), segment.start + cuts[i + 1]};
  }
  return inside;
}

static Segment lit_part(const Lamp *lamp, const Ray *ray, Segment segment) {
  if (lamp->staged->is_distant) return segment;
  if (lamp->staged->range > 0) segment = within_range(lamp, ray, segment);
  return lamp->staged->reach < 180 && !segment_is_empty(segment) ? within_cone(lamp, ray, segment) : segment;
}

// `share` runs from 0 to 1. `metres` gets the inverse of the density.
static inline float place_at(const Crossing *crossing, float share, float *metres) {
  float warp = 1 / (1 + crossing->crowding * (1 - share));
  Segment segment = crossing->segment;
  *metres = segment.end - segment.start;
  float distance = crossing->lamp->staged->is_distant ? segment.start + *metres * share * warp
                                                      : equiangular_place(&crossing->angles, share * warp, metres);
  *metres *= (1 + crossing->crowding) * warp * warp;
  return minf(maxf(distance, segment.start), segment.end);
}

// The optical depths at a place on the ray.
typedef struct Knot {
  float distance;
  float depth;       // from the ray's origin
  float lamp_depth;  // from the lamp's centre; over lamp_span, which bends too much between two knots
} Knot;

static inline float lamp_span(const Lamp *lamp, vec3 position) {
  return lamp->staged->is_distant ? 1 : length(lamp->position - position) + 1e-20F;
}

static Knot knot_at(const Crossing *crossing, int step) {
  const Ray *ray = &crossing->march->ray;
  float metres = 0, distance = place_at(crossing, (float)step / (float)crossing->march->steps, &metres);
  Ray to_lamp = lamp_ray_to_centre(crossing->lamp, ray->origin + ray->direction * distance);
  const Fogs *fogs = &crossing->world->fogs;
  return (Knot){distance, fogs_depth(fogs, ray, distance),
                fogs_depth(fogs, &to_lamp, to_lamp.length) / lamp_span(crossing->lamp, to_lamp.origin)};
}

static inline float passing_between(const Knot *knots, float distance, float span) {
  float share = (distance - knots[0].distance) / maxf(knots[1].distance - knots[0].distance, 1e-30F);
  float first = knots[0].depth + knots[0].lamp_depth * span, last = knots[1].depth + knots[1].lamp_depth * span;
  return expf(-first - (last - first) * minf(maxf(share, 0), 1));
}

// The integral of the phase function over a panel. A disc counts as a square of its area, which turns a side to the
// point.
static float panel_share(const Lamp *lamp, vec3 position, vec3 direction, float anisotropy) {
  const float *half = lamp->row.half_size;
  vec3 to_centre = lamp->position - position;
  float squared = dot(to_centre, to_centre), distance = sqrtf(squared);
  if (distance > 16 * maxf(half[0], half[1]))
    return lamp->area * dot(to_centre, lamp->axes.z) / (squared * distance) *
           phase_density(anisotropy, dot(to_centre, direction) / distance);
  Basis basis = basis_about(direction);
  float scale = sqrtf(lamp->area / (4 * half[0] * half[1])), sum = 0;
  vec3 within = to_centre - lamp->axes.z * dot(to_centre, lamp->axes.z);
  vec3 right =
      lamp->staged->shape == LIGHT_SHAPE_DISC && half[0] == half[1] && dot(within, within) > 1e-6F * squared
          ? normalize(within)
          : lamp->axes.x;
  vec3 centre = basis_in(&basis, to_centre), across = basis_in(&basis, right * (half[0] * scale)),
       up = basis_in(&basis, cross(lamp->axes.z, right) * (half[1] * scale));
  for (int side = -1; side <= 1; side += 2) {
    Lanes corners[3];
    for (int axis = 0; axis < 3; axis++)
      corners[axis] = centre[axis] + across[axis] * vec(-1, 1, (float)side) + up[axis] * vec(-1, 1, (float)-side);
    sum += triangle_scattered_share(anisotropy, corners);
  }
  return sum;
}

// The factor on the sample's light that gives what is scattered in an optical depth of 1. An estimate takes all of
// a panel, since one point of it would leave specks.
static inline float scattered_share(const Crossing *crossing, vec3 position, const LightSample *sample) {
  vec3 direction = crossing->march->ray.direction;
  float anisotropy = crossing->fog->medium.anisotropy;
  if (crossing->march->is_estimate && lamp_is_flat(crossing->lamp))
    return panel_share(crossing->lamp, position, direction, anisotropy);
  return phase_density(anisotropy, dot(sample->direction, direction)) / (sample->density > 0 ? sample->density : 1);
}

static void add_sample(const Crossing *crossing, int step, const Knot *knots, Samples *samples) {
  const March *march = crossing->march;
  const Lamp *lamp = crossing->lamp;
  float metres = 0, distance = place_at(crossing, ((float)step + march->random[0]) / (float)march->steps, &metres);
  vec3 position = march->ray.origin + march->ray.direction * distance;
  vec2 random = (vec2){march->random[1], march->random[2]} +
                (vec2){0.7548777F, 0.5698403F} * (float)step;  // Roberts' sequence
  random -= __builtin_convertvector(__builtin_convertvector(random, LaneMask), Lanes);
  LightSample sample;
  if (!lamp_sample(lamp, position, random, &sample)) return;
  float scale = metres * fog_density(crossing->fog, position) * scattered_share(crossing, position, &sample);
  float span = lamp->staged->shape == LIGHT_SHAPE_BALL ? sample.distance : lamp_span(lamp, position);
  scale *= march->is_estimate ? passing_between(knots, distance, span)
                              : fogs_passing(&crossing->world->fogs, &march->ray, distance);
  scale /= 1 + square((march->blur + march->blur_slope * distance) / (sample.distance + lamp->row.half_size[0]));
  if (!(scale * largest(sample.light) < 1e30F)) return;
  Ray *ray = &samples->rays[samples->count];
  *ray = (Ray){position, sample.direction, sample.distance * SHORT_OF_A_LAMP};
  if (lamp->disc_height > 0 && !lamp->staged->is_distant)
    lamp_shadow_ray(lamp, position, sample.direction, random, ray);
  samples->lights[samples->count] = sample.light * scale;
  samples->distances[samples->count] = distance;
  samples->steps[samples->count++] = step;
}

static void cast_shadows(const Crossing *crossing, Samples *samples) {
  March *march = crossing->march;
  const Lamp *lamp = crossing->lamp;
  if (!samples->count || (march->is_estimate && !lamp->staged->shadows)) return;
  Shadowing rule = {.lamp = lamp->staged,
                    .sampler = march->sampler,
                    .takes_mean = march->is_estimate,
                    .passes_glass = march->is_estimate || march->has_photon_beams || !lamp->can_be_met,
                    .leaves_bent_light = march->has_photon_beams && lamp->can_be_met,
                    .ignores_fog = march->is_estimate};
  RayBatch batch = {.rays = samples->rays, .count = samples->count, .spread = RAYS_LOOSE, .shares_rule = true};
  vec3 passing[MAX_BATCH_RAYS];
  rays_transmittances(crossing->world, &batch, &rule, passing);
  for (int i = 0; i < samples->count; i++) {
    samples->lights[i] *= passing[i];
    march->is_in_shadow |= total(passing[i]) < 3;
    march->meets_shadow |= largest(lanes_abs(passing[i] - passing[0])) > 0.25F;
  }
}

// A step's error goes with the change across it.
static void add_samples(Crossing *crossing, const Samples *samples, vec3 color) {
  March *march = crossing->march;
  for (int i = 0; i < samples->count; i++) {
    vec3 light = samples->lights[i] * color;
    for (int stop = 0; stop < march->stop_count; stop++)
      if (samples->distances[i] <= march->stops[stop]) march->lights[stop] += light;
    bool follows = i > 0 && samples->steps[i - 1] + 1 == samples->steps[i];
    march->variance += (follows ? square(total(lanes_abs(light - crossing->last))) : square(total(light))) / 12;
    crossing->last = light;
  }
}

static void sample_crossing(Crossing *crossing, float gain) {
  const March *march = crossing->march;
  vec3 color = crossing->lamp->diffuse * crossing->fog->medium.albedo * (gain / (float)march->steps);
  Knot knots[2] = {{0}, march->is_estimate ? knot_at(crossing, 0) : (Knot){0}};
  int per_knot = march->steps > 8 ? 8 : 4;
  Samples samples;
  for (int first = 0; first < march->steps; first += MAX_BATCH_RAYS) {
    samples.count = 0;
    for (int step = first; step < MIN(first + MAX_BATCH_RAYS, march->steps); step++) {
      if (march->is_estimate && step % per_knot == 0) {
        knots[0] = knots[1];
        knots[1] = knot_at(crossing, MIN(step + per_knot, march->steps));
      }
      add_sample(crossing, step, knots, &samples);
    }
    cast_shadows(crossing, &samples);
    add_samples(crossing, &samples, color);
  }
}

bool march_skirts_thin_beam(const March *march, const Lamp *lamp) {
  if (lamp->staged->is_distant || lamp->staged->reach > 45) return false;
  vec3 from = lamp->position - march->ray.origin, axis = -lamp->axes.z, across = cross(march->ray.direction, axis);
  float along = maxf(dot(cross(from, march->ray.direction), across) / maxf(dot(across, across), 1e-12F), 0);
  vec3 nearest = from + axis * along;
  float blur = march->blur + march->blur_slope * dot(nearest, march->ray.direction);
  float squared_cosine = square(lamp->row.cos_outer);
  return square(along) * (1 - squared_cosine) < square(2 * blur) * squared_cosine &&
         length(cross(nearest, march->ray.direction)) < 3 * blur;
}

void march_lamp(March *march, const LitWorld *lit, const Lamp *lamp, float gain) {
  const Fogs *fogs = &lit->world.fogs;
  for (const Fog *fog = fogs->all; fog < fogs->all + fogs->count; fog++) {
    Segment segment = fog_segment(fog, &march->ray);
    if (segment_is_empty(segment) || !(largest(fog->medium.albedo) > 0)) continue;
    Crossing crossing = {.march = march,
                         .world = &lit->world,
                         .fog = fog,
                         .lamp = lamp,
                         .segment = lit_part(lamp, &march->ray, segment)};
    if (segment_is_empty(crossing.segment)) continue;
    march->meets_shadow |= fog->wisp_depth > 0.3F;
    crossing.crowding = minf(fog_mean_depth(fog, &march->ray, crossing.segment), 1e4F) / 2;
    if (!lamp->staged->is_distant) {
      crossing.angles = equiangular_of(&march->ray, crossing.segment, lamp->position, lamp->row.half_size[0]);
      crossing.crowding = minf(crossing.crowding / 2, 4);
    }
    sample_crossing(&crossing, gain);
  }
}

// What the lamp would add in even fog that dims nothing.
static float likely_share(const Lamp *lamp, const Ray *ray, Segment in_fog) {
  Segment segment = lit_part(lamp, ray, in_fog);
  if (segment_is_empty(segment)) return 0;
  if (lamp->staged->is_distant) return total(lamp->diffuse) * (segment.end - segment.start);
  Equiangular angles = equiangular_of(ray, segment, lamp->position, lamp->row.half_size[0]);
  return total(lamp->diffuse) * angles.sweep / angles.aside;
}

void march_picked_lamp(March *march, const LitWorld *lit, float random) {
  Segment in_fog = fogs_segment(&lit->world.fogs, &march->ray);
  const Lamp *picked = NULL;
  float sum = 0, own = 0;
  for (int i = 0; !segment_is_empty(in_fog) && i < lit->lamps.count; i++) {
    float share = likely_share(&lit->lamps.all[i], &march->ray, in_fog);
    if (!reservoir_takes(&sum, &random, share)) continue;
    picked = &lit->lamps.all[i];
    own = share;
  }
  if (picked) march_lamp(march, lit, picked, sum / own);
}
