#include "trace/fog/halo.h"

#include "rays/transmittance.h"

enum { MAX_STEPS = 64 };

#define STEP_SHARE 0.5F  // of the distance to the nearest source

// The light that a place on the ray sends to its origin, for each metre.
typedef struct Knot {
  vec3 light;
  float distance;
} Knot;

// Along the part of the ray that is in the fog. No step is shorter than the march's blur. Returns their number.
static int find_knots(const LitWorld *lit, const GlowField *field, const Fog *fog, const March *march,
                      Knot knots[MAX_STEPS]) {
  const Ray *ray = &march->ray;
  Segment segment = fog_segment(fog, ray);
  if (segment_is_empty(segment) || !(largest(fog->medium.albedo) > 0)) return 0;
  float distance = segment.start;
  for (int count = 1;; count++) {
    vec3 position = ray->origin + ray->direction * distance;
    ScatteredGlow glow = glow_field_scattered(field, position, ray->direction, fog->medium.anisotropy);
    float density = fog_density(fog, position), passing = fogs_passing(&lit->world.fogs, ray, distance);
    knots[count - 1] = (Knot){glow.light * fog->medium.albedo * (density * passing), distance};
    if (distance >= segment.end || count == MAX_STEPS || passing < 1e-4F) return count;
    float step = STEP_SHARE * minf(glow.nearest, 1 / fog->medium.extinction[0]);
    float left = (float)(MAX_STEPS - count);
    step = maxf(maxf(step, march->blur + march->blur_slope * distance), (segment.end - distance) / (left * left));
    distance = minf(distance + step, segment.end);
  }
}

// From a knot towards the next, but not past `stop`. Light falls off by powers, so the mean of the two is that of
// their roots.
static vec3 light_of_step(const Knot *knots, float stop) {
  vec3 root = (lanes_sqrt(knots[0].light) + lanes_sqrt(knots[1].light)) / 2;
  return root * root * maxf(minf(knots[1].distance, stop) - knots[0].distance, 0);
}

void halo_march(const LitWorld *lit, const GlowField *field, March *march, vec3 gain) {
  const Fogs *fogs = &lit->world.fogs;
  Knot knots[MAX_STEPS];
  for (const Fog *fog = fogs->all; fog < fogs->all + fogs->count; fog++)
    for (int i = 0, count = find_knots(lit, field, fog, march, knots); i + 1 < count; i++)
      for (int stop = 0; stop < march->stop_count; stop++)
        march->lights[stop] += light_of_step(&knots[i], march->stops[stop]) * gain;
}

// False if the patch that was picked shines elsewhere.
static bool find_passing(const LitWorld *lit, vec3 position, vec4 random, vec3 *passing) {
  LightSample sample;
  if (!glow_sample_around(&lit->glow, &lit->world, position, random[3], (vec2){random[1], random[2]}, &sample))
    return false;
  Ray ray = ray_to_glow(position, sample.end);
  *passing = rays_transmittance(&lit->world, &ray, &(Shadowing){.takes_mean = true, .passes_glass = true});
  return true;
}

HaloShadow halo_sample_shadow(const LitWorld *lit, const GlowField *field, const Ray *ray, vec4 random) {
  const Fogs *fogs = &lit->world.fogs;
  Knot knots[MAX_STEPS];
  vec3 whole = splat(0), passing;
  float sum = 0, choice = random[0], distance = 0;
  for (const Fog *fog = fogs->all; fog < fogs->all + fogs->count; fog++) {
    for (int i = 0, count = find_knots(lit, field, fog, &(March){.ray = *ray}, knots); i + 1 < count; i++) {
      vec3 light = light_of_step(&knots[i], INFINITY);
      whole += light;
      if (reservoir_takes(&sum, &choice, total(light)))
        distance = knots[i].distance + (knots[i + 1].distance - knots[i].distance) * choice;
    }
  }
  bool is_found = sum > 0 && find_passing(lit, ray->origin + ray->direction * distance, random, &passing);
  return is_found ? (HaloShadow){whole * passing, whole} : (HaloShadow){0};
}
