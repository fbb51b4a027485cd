#include "rays/transmittance.h"
#include "trace/fog/photon_beams.h"

enum { MAX_DEPTH_STEPS = 4 };

#define BLUR_RADIUS 2.8F  // over the march's blur; the kernels of neighbouring rays then add up evenly

// A beam's axis, as the ray sees it. Each pair is a value at t = 0, and what that gains up to t = 1.
typedef struct Sighting {
  Quadratic squared_gap;  // between the two
  float distance[2];      // along the ray
  float blur[2];
} Sighting;

// Where the ray passes through a beam.
typedef struct Passage {
  vec3 on_axis;
  float distance, light;
} Passage;

// One ray's way through one fog.
typedef struct Walk {
  const World *world;
  const Fog *fog;
  const March *march;
  Segment segment;
  int depth_steps;
  float depths[MAX_DEPTH_STEPS + 1];  // optical ones, evenly along the segment
  unsigned known_depths;              // a bit for each
  bool heeds_walls;
  vec3 lights[MAX_MARCH_STOPS];
  Passage brightest;
} Walk;

static inline Quadratic square_of(float at_0, float rate) { return vec(at_0 * at_0, at_0 * rate, rate * rate); }

static inline Sighting sighting_of(const March *march, const PhotonBeam *beam) {
  vec3 from = beam->start - march->ray.origin, direction = march->ray.direction;
  float distance = dot(from, direction), rate = dot(beam->way, direction);
  float first = march->blur + march->blur_slope * maxf(distance, 0);
  float last = march->blur + march->blur_slope * maxf(distance + rate, 0);
  return (Sighting){square_of_line(from - direction * distance, beam->way - direction * rate),
                    {distance, rate},
                    {BLUR_RADIUS * first, BLUR_RADIUS * (last - first)}};
}

static inline bool is_positive_anywhere(Quadratic q) {
  return q[0] > 0 || quadratic_at(q, 1) > 0 || (q[1] > 0 && q[1] < -q[2] && q[1] * q[1] > q[0] * q[2]);
}

// From the first t to the last at which it is.
static inline Segment positive_part(Quadratic q) {
  float root = -q[1] - copysignf(safe_sqrt(q[1] * q[1] - q[0] * q[2]), q[1]);
  float one = root / q[2], other = q[0] / root;
  float rising = q[1] > 0 ? other : one, falling = q[1] > 0 ? one : other;
  return (Segment){q[0] > 0 ? 0 : maxf(rising, 0), quadratic_at(q, 1) > 0 ? 1 : minf(falling, 1)};
}

// Wisps take long to sum, so a coarse walk has only one step, and each depth is found when it is first needed.
static float depth_up_to(Walk *walk, float distance) {
  float step = (walk->segment.end - walk->segment.start) / (float)walk->depth_steps;
  float place = minf(maxf((distance - walk->segment.start) / step, 0), (float)walk->depth_steps * BELOW_ONE);
  int before = (int)place;
  for (int i = before; i <= before + 1; i++) {
    if (walk->known_depths >> i & 1) continue;
    walk->depths[i] = fogs_depth(&walk->world->fogs, &walk->march->ray, walk->segment.start + (float)i * step);
    walk->known_depths |= 1U << i;
  }
  return walk->depths[before] + (walk->depths[before + 1] - walk->depths[before]) * (place - (float)before);
}

static bool is_behind_wall(const Walk *walk, const Passage *passage) {
  vec3 from = walk->march->ray.origin + walk->march->ray.direction * passage->distance;
  Ray ray = {from, normalize(passage->on_axis - from), length(passage->on_axis - from)};
  Shadowing any_wall = {.takes_mean = true, .passes_glass = true, .ignores_fog = true};
  return !(total(rays_transmittance(walk->world, &ray, &any_wall)) > 0);
}

// A beam's light is spread by Epanechnikov's kernel. Two Gauss points integrate that across it.
static inline float kernel_across(Quadratic inside, Quadratic squared_radius, Segment chord) {
  float half = (chord.end - chord.start) / 2, sum = 0;
  for (int side = -1; side <= 1; side += 2) {
    float t = chord.start + half * (1 + (float)side * 0.57735F);
    sum += maxf(quadratic_at(inside, t), 0) / square(quadratic_at(squared_radius, t));
  }
  return sum * half * (2 / PI);
}

static void cross_beam(Walk *walk, const PhotonBeam *beam, const Sighting *seen) {
  const March *march = walk->march;
  Quadratic squared_radius = beam->squared_radius + square_of(seen->blur[0], seen->blur[1]);
  Quadratic inside = squared_radius - seen->squared_gap;
  if (!is_positive_anywhere(inside)) return;
  Segment chord = positive_part(inside);
  float t = (chord.start + chord.end) / 2, distance = seen->distance[0] + seen->distance[1] * t;
  float width = fabsf(seen->distance[1]) * (chord.end - t) +
                0.43F * safe_sqrt(quadratic_at(beam->squared_radius, t)) + 1e-20F;
  Segment met = {maxf(distance - width, walk->segment.start), minf(distance + width, walk->segment.end)};
  if (segment_is_empty(met)) return;
  Passage passage = {beam->start + beam->way * t, (met.start + met.end) / 2};
  float scale = kernel_across(inside, squared_radius, chord) * fog_density(walk->fog, passage.on_axis) *
                phase_density(walk->fog->medium.anisotropy, -seen->distance[1] / length(beam->way)) *
                expf(-maxf(quadratic_at(beam->depth, t), 0) - depth_up_to(walk, passage.distance)) / (2 * width);
  passage.light = total(beam->light) * scale * (met.end - met.start);
  if (!(passage.light < 1e30F) || (walk->heeds_walls && is_behind_wall(walk, &passage))) return;
  if (passage.light > walk->brightest.light) walk->brightest = passage;
  for (int stop = 0; stop < march->stop_count; stop++)
    walk->lights[stop] += beam->light * (scale * maxf(minf(march->stops[stop], met.end) - met.start, 0));
}

static void cross_beams(Walk *walk, const PhotonBeam *beams, float detail) {
  uint32_t waiting[MAX_BEAM_DEPTH + 1] = {0};
  memset(walk->lights, 0, sizeof walk->lights);
  for (int count = 1; count > 0;) {
    const PhotonBeam *beam = &beams[waiting[--count]];
    Sighting seen = sighting_of(walk->march, beam);
    if (beam->detail > detail) {
      cross_beam(walk, beam, &seen);
      continue;
    }
    Quadratic bound = square_of(beam->bounds[0] + seen.blur[0], beam->bounds[1] - beam->bounds[0] + seen.blur[1]);
    if (!is_positive_anywhere(bound - seen.squared_gap)) continue;
    waiting[count++] = beam->parts;
    waiting[count++] = beam->parts + 1;
  }
}

// A beam is wider than its photons, and may reach through a wall. Only if the brightest does is each one tried.
void photon_beams_march(const PhotonBeams *beams, const World *world, float detail, March *march) {
  for (const Fog *fog = world->fogs.all; beams->all && fog < world->fogs.all + world->fogs.count; fog++) {
    Walk walk = {world, fog, march, fog_segment(fog, &march->ray),
                 detail > LEAST_BEAM_DETAIL ? MAX_DEPTH_STEPS : 1};
    if (segment_is_empty(walk.segment)) continue;
    cross_beams(&walk, (const PhotonBeam *)(void *)beams->all->data, detail);
    walk.heeds_walls = walk.brightest.light > 0 && is_behind_wall(&walk, &walk.brightest);
    if (walk.heeds_walls) cross_beams(&walk, (const PhotonBeam *)(void *)beams->all->data, detail);
    for (int stop = 0; stop < march->stop_count; stop++)
      march->lights[stop] += walk.lights[stop] * fog->medium.albedo;
  }
}
