#include "rays/fog.h"

#define NEGLIGIBLE_THINNING 16.0F  // a ray ends where the density has fallen by e to this

// The wisps are the brightness of eight waves that interfere. That is never negative, has a mean of 1, and is a sum
// of cosines. For each wave, in two vectors of four: its turns for each wisp along X, Y and Z, its phase in turns,
// and its amplitude. The amplitudes' squares add up to 1.
static const Lanes waves[5][2] = {{{0.09F, -0.21F, 0.19F, 0.13F}, {-0.47F, 0.61F, -0.23F, -0.69F}},
                                  {{0.05F, 0.11F, -0.23F, 0.37F}, {-0.29F, 0.17F, -0.79F, 0.87F}},
                                  {{-0.07F, 0.10F, 0.17F, -0.26F}, {-0.22F, 0.43F, 0.53F, 0.71F}},
                                  {{0.13F, 0.71F, 0.37F, 0.93F}, {0.59F, 0.23F, 0.83F, 0.47F}},
                                  {{0.5F, 0.45F, 0.4F, 0.35F}, {0.3F, 0.3F, 0.25F, 0.15F}}};

// Each array goes round once more, so that any four in a row can be read.
typedef struct Waves {
  float turns[12], real[12], imaginary[12];
} Waves;

static inline Lanes four_at(const float *numbers) {
  Lanes four;
  memcpy(&four, numbers, sizeof four);
  return four;
}

static inline void waves_at(const Fog *fog, vec3 place, Waves *at) {
  place *= fog->wisps;
  for (int half = 0; half < 2; half++) {
    Lanes turns =
        waves[0][half] * place[0] + waves[1][half] * place[1] + waves[2][half] * place[2] + waves[3][half];
    Lanes bounded = lanes_min(lanes_abs(turns), splat(1e9F)), real, imaginary;
    lanes_on_circle(bounded - __builtin_convertvector(__builtin_convertvector(bounded, LaneMask), Lanes), &real,
                    &imaginary);
    real *= waves[4][half];
    imaginary *= lanes_where(turns < 0, -waves[4][half], waves[4][half]);
    for (int first = 4 * half; first < 12; first += 8) {
      memcpy(at->turns + first, &turns, sizeof turns);
      memcpy(at->real + first, &real, sizeof real);
      memcpy(at->imaginary + first, &imaginary, sizeof imaginary);
    }
  }
}

// One wave of each pair times the conjugate of the other.
static inline void beat(const Waves *at, int first, int second, Lanes *real, Lanes *imaginary) {
  *real = four_at(at->real + first) * four_at(at->real + second) +
          four_at(at->imaginary + first) * four_at(at->imaginary + second);
  *imaginary = four_at(at->imaginary + first) * four_at(at->real + second) -
               four_at(at->real + first) * four_at(at->imaginary + second);
}

// The mean, between two places, of the thinning times what the wisps add to 1. Each pair of waves gives an
// exponential of a complex rate; where that is too slow to divide by, the mean of its ends will do.
static float mean_of_wisps(const Fog *fog, vec3 from, vec3 to) {
  Waves start, end;
  waves_at(fog, from, &start);
  waves_at(fog, to, &end);
  float at_start = expf(-fog->thinning * from[1]), at_end = expf(-fog->thinning * to[1]);
  float growth = fog->thinning * (from[1] - to[1]);
  Lanes sum = splat(0);
  for (int pair = 0; pair < 7; pair++) {
    int first = pair % 2 * 4, second = first + pair / 2 + 1;
    Lanes real[2], imaginary[2];
    beat(&start, first, second, &real[0], &imaginary[0]);
    beat(&end, first, second, &real[1], &imaginary[1]);
    Lanes turn = (four_at(end.turns + first) - four_at(end.turns + second) - four_at(start.turns + first) +
                  four_at(start.turns + second)) *
                 (2 * PI);
    Lanes rate = turn * turn + square(growth);
    Lanes change =
        (real[1] * at_end - real[0] * at_start) * growth + (imaginary[1] * at_end - imaginary[0] * at_start) * turn;
    sum += lanes_where(rate > 0.0025F, change / lanes_max(rate, splat(0.0025F)),
                       (real[0] * at_start + real[1] * at_end) / 2);
  }
  return 2 * sum_of_four(sum);
}

void fogs_update(Fogs *fogs, const Stage *stage, Vec3 origin) {
  fogs->all = g_renew(Fog, fogs->all, stage->fog_count);
  fogs->count = (int)stage->fog_count;
  for (int i = 0; i < fogs->count; i++) {
    const StageFog *staged = &stage->fogs[i];
    const Vec3 *sides = staged->world.axis;
    Affine own = affine_inverse(&staged->world);
    Vec3 size = v3(v3_length(sides[0]), v3_length(sides[1]), v3_length(sides[2]));
    fogs->all[i] =
        (Fog){.axes = {vec_of(own.axis[0]), vec_of(own.axis[1]), vec_of(own.axis[2])},
              .corner = vec_of(v3_add(affine_point(&own, origin), v3_all(0.5))),
              .wisps = vec_of(v3_scale(size, 1 / staged->noise_size)),
              .medium = {splat((float)staged->density), vec_of(staged->color), (float)staged->anisotropy},
              .thinning = staged->falloff > 0 ? (float)lesser(size.y / staged->falloff, 1e6) : 0,
              .noise = (float)staged->noise,
              .wisp_depth = (float)(staged->density * staged->noise * staged->noise_size)};
  }
}

static inline vec3 own_vector(const Fog *fog, vec3 vector) {
  return fog->axes[0] * vector[0] + fog->axes[1] * vector[1] + fog->axes[2] * vector[2];
}

static inline vec3 own_place(const Fog *fog, vec3 position) {
  return within_unit(fog->corner + own_vector(fog, position));
}

static inline Segment segment_within(const Fog *fog, const Ray *ray, float distance) {
  vec3 origin = fog->corner + own_vector(fog, ray->origin), step = own_vector(fog, ray->direction);
  vec3 inverse = 1 / lanes_where(lanes_abs(step) < 1e-25F, splat(1e-25F), step);
  vec3 low = -origin * inverse, high = (1 - origin) * inverse;
  Segment segment = {maxf(largest(lanes_min(low, high)), 0), minf(-largest(-lanes_max(low, high)), distance)};
  if (fog->thinning == 0) return segment;
  float reach = NEGLIGIBLE_THINNING / fog->thinning * inverse[1];
  return reach > 0 ? (Segment){segment.start, minf(segment.end, segment.start + reach)}
                   : (Segment){maxf(segment.start, segment.end + reach), segment.end};
}

Segment fog_segment(const Fog *fog, const Ray *ray) { return segment_within(fog, ray, ray->length); }

float fog_density(const Fog *fog, vec3 position) {
  float density = fog->medium.extinction[0];
  if (fog->thinning == 0 && fog->noise == 0) return density;
  vec3 place = own_place(fog, position);
  if (fog->thinning > 0) density *= expf(-fog->thinning * place[1]);
  if (fog->noise == 0) return density;
  Waves at;
  waves_at(fog, place, &at);
  float brightness = square(sum_of_four(four_at(at.real) + four_at(at.real + 4))) +
                     square(sum_of_four(four_at(at.imaginary) + four_at(at.imaginary + 4)));
  return density * (1 + fog->noise * (brightness - 1));
}

static inline vec3 own_place_along(const Fog *fog, const Ray *ray, float distance) {
  return own_place(fog, ray->origin + ray->direction * distance);
}

float fog_mean_depth(const Fog *fog, const Ray *ray, Segment segment) {
  float depth = fog->medium.extinction[0] * (segment.end - segment.start);
  if (fog->thinning == 0) return depth;
  float first = own_place_along(fog, ray, segment.start)[1], last = own_place_along(fog, ray, segment.end)[1];
  float fall = maxf(fog->thinning * fabsf(last - first), 1e-9F);
  return depth * expf(-fog->thinning * minf(first, last)) * (-expm1f(-fall) / fall);
}

Segment fogs_segment(const Fogs *fogs, const Ray *ray) {
  Segment all = {INFINITY, 0};
  for (const Fog *fog = fogs->all; fog < fogs->all + fogs->count; fog++) {
    Segment own = fog_segment(fog, ray);
    if (!segment_is_empty(own)) all = (Segment){minf(all.start, own.start), maxf(all.end, own.end)};
  }
  return all;
}

float fogs_depth(const Fogs *fogs, const Ray *ray, float distance) {
  float depth = 0;
  for (const Fog *fog = fogs->all; fog < fogs->all + fogs->count; fog++) {
    Segment segment = segment_within(fog, ray, distance);
    if (segment_is_empty(segment)) continue;
    depth += fog_mean_depth(fog, ray, segment);
    if (fog->noise > 0)
      depth += fog->noise * fog->medium.extinction[0] * (segment.end - segment.start) *
               mean_of_wisps(fog, own_place_along(fog, ray, segment.start), own_place_along(fog, ray, segment.end));
  }
  return minf(maxf(depth, 0), 1e30F);
}

// By false position, which is right at once in even fog. Every other step halves, so that it cannot creep.
float fogs_distance_at(const Fogs *fogs, const Ray *ray, float depth, float whole) {
  enum { MAX_STEPS = 40 };
  Segment around = fogs_segment(fogs, ray);
  float below = 0, above = whole, distance = around.start;
  for (int step = 0; step < MAX_STEPS && above > below; step++) {
    float share = step > 2 && step % 2 ? 0.5F : (depth - below) / (above - below);
    distance = around.start + (around.end - around.start) * share;
    float found = fogs_depth(fogs, ray, distance);
    if (fabsf(found - depth) <= 1e-3F * minf(whole, 1)) break;
    *(found < depth ? &around.start : &around.end) = distance;
    *(found < depth ? &below : &above) = found;
  }
  return distance;
}

const Fog *fogs_pick(const Fogs *fogs, const Ray *ray, float distance, float random) {
  if (fogs->count == 1) return fogs->all;
  const Fog *picked = NULL;
  float sum = 0;
  for (const Fog *fog = fogs->all; fog < fogs->all + fogs->count; fog++) {
    Segment segment = fog_segment(fog, ray);
    if (segment.start <= distance && distance <= segment.end &&
        reservoir_takes(&sum, &random, fog_density(fog, ray->origin + ray->direction * distance)))
      picked = fog;
  }
  return picked;
}
