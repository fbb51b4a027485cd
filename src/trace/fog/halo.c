#include "trace/fog/halo.h"

#include "rays/transmittance.h"

enum { MAX_STEPS = 64 };

#define STEP_SHARE 0.5F       // of the distance to the nearest source
#define HEAVIEST_SHADOW 4.0F  // over a typical one's weight

// A place on the ray.
typedef struct Knot {
  vec3 glow;      // the luminance that the fog would show there, if it hid all that is behind it
  float passing;  // from the ray's origin
  float depth;    // likewise the optical one, of this fog alone
  float distance;
} Knot;

typedef struct Knots {
  const Fog *fog;
  Knot all[MAX_STEPS];
  int count;
} Knots;

// Along the part of the ray that is in the fog. No step is shorter than the march's blur.
static void find_knots(const LitWorld *lit, const GlowField *field, const March *march, Knots *knots) {
  const Ray *ray = &march->ray;
  const Fog *fog = knots->fog;
  const Fogs *fogs = &lit->world.fogs;
  Segment segment = fog_segment(fog, ray);
  knots->count = 0;
  if (segment_is_empty(segment) || !(largest(fog->medium.albedo) > 0)) return;
  for (float distance = segment.start;;) {
    ScatteredGlow glow = glow_field_scattered(field, ray->origin + ray->direction * distance, ray->direction,
                                              fog->medium.anisotropy);
    float depth = fogs_depth(&(Fogs){(Fog *)fog, 1}, ray, distance);
    float passing = fogs->count == 1 ? expf(-depth) : fogs_passing(fogs, ray, distance);
    knots->all[knots->count++] = (Knot){glow.light, passing, depth, distance};
    if (distance >= segment.end || knots->count == MAX_STEPS || passing < 1e-4F) return;
    float step = STEP_SHARE * minf(glow.nearest, 1 / fog->medium.extinction[0]);
    float left = (float)(MAX_STEPS - knots->count);
    step = maxf(maxf(step, march->blur + march->blur_slope * distance), (segment.end - distance) / (left * left));
    distance = minf(distance + step, segment.end);
  }
}

// From a knot to the next. Light falls off by powers, so the mean of the two is that of their roots.
static vec3 light_of_step(const Knots *knots, int step) {
  const Knot *ends = &knots->all[step];
  vec3 root = (lanes_sqrt(ends[0].glow * ends[0].passing) + lanes_sqrt(ends[1].glow * ends[1].passing)) / 2;
  return root * root * knots->fog->medium.albedo * maxf(ends[1].depth - ends[0].depth, 0);
}

static float share_of_step_before(const Knot *ends, float distance) {
  return minf(maxf((distance - ends[0].distance) / maxf(ends[1].distance - ends[0].distance, 1e-30F), 0), 1);
}

// The place before which this much of the light is scattered.
static Knot knot_after(const Knots *knots, float light) {
  for (int i = 0; i + 1 < knots->count; i++) {
    const Knot *ends = &knots->all[i];
    float own = total(light_of_step(knots, i));
    if (light < own)
      return (Knot){.glow = ends[0].glow + (ends[1].glow - ends[0].glow) * (light / own),
                    .distance = ends[0].distance + (ends[1].distance - ends[0].distance) * (light / own)};
    light -= own;
  }
  return knots->all[knots->count - 1];
}

// The knots have this much light in all, and each ray counts for about that.
static void cast_shadows(const LitWorld *lit, const Ray *ray, const Knots *knots, float light,
                         HaloShadows *shadows) {
  static const Shadowing shadowing = {.takes_mean = true, .passes_glass = true};
  for (int i = 0; i < shadows->count; i++) {
    vec4 random = shadows->points[i];
    Knot knot = knot_after(knots, light * random[0]);
    vec3 position = ray->origin + ray->direction * knot.distance;
    LightSample sample;
    if (!glow_sample_around(&lit->glow, &lit->world, position, random[1], (vec2){random[2], random[3]}, &sample))
      continue;
    float scale = phase_density(knots->fog->medium.anisotropy, dot(sample.direction, ray->direction)) /
                  (sample.density * total(knot.glow));
    vec3 whole = sample.light * (light * minf(scale, HEAVIEST_SHADOW / total(sample.light)));
    Ray to_glow = ray_to_glow(position, sample.end);
    shadows->wholes[i] += whole;
    shadows->parts[i] += whole * rays_transmittance(&lit->world, &to_glow, &shadowing);
  }
}

// Returns the total of all.
static float add_steps(const Knots *knots, vec3 gain, March *march) {
  float sum = 0;
  for (int i = 0; i + 1 < knots->count; i++) {
    vec3 light = light_of_step(knots, i);
    sum += total(light);
    for (int stop = 0; stop < march->stop_count; stop++)
      march->lights[stop] += light * gain * share_of_step_before(&knots->all[i], march->stops[stop]);
  }
  return sum;
}

void halo_march(const LitWorld *lit, const GlowField *field, March *march, vec3 gain, HaloShadows *shadows) {
  const Fogs *fogs = &lit->world.fogs;
  Knots knots;
  float all = 1e-30F;
  for (knots.fog = fogs->all; knots.fog < fogs->all + fogs->count; knots.fog++) {
    find_knots(lit, field, march, &knots);
    float light = add_steps(&knots, gain, march);
    if (shadows && light > 0) cast_shadows(lit, &march->ray, &knots, light, shadows);
    all += light;
  }
  // Each ray counts alike, or a bright halo's share would hold for all the shadow beside it.
  for (int i = 0; shadows && i < shadows->count; i++) {
    shadows->wholes[i] = if_finite(shadows->wholes[i] / all);
    shadows->parts[i] = if_finite(shadows->parts[i] / all);
  }
}
