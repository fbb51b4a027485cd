#include "trace/subsurface.h"

#include "trace/lobes/cosine.h"

// Only an almost white stuff has walks this long. They are ended where they began, which keeps their light.
enum { MOST_STEPS = 2048 };

typedef struct Walk {
  vec3 extinction, albedo;  // per metre, and of one scattering
  vec3 light, densities;    // the walk's value; and its density had each channel chosen the steps, up to a factor
  Ray ray;
  uint32_t random;
  int nesting;  // how many bodies of its material it is within
} Walk;

// The albedo of one scattering that gives a thick piece this colour (van de Hulst 1980, as Kulla and Conty 2017
// invert it).
static vec3 single_albedo(vec3 color) {
  color = lanes_min(lanes_max(color, splat(0)), splat(1));
  vec3 loss = 4.09712F + 4.20863F * color - lanes_sqrt(9.59217F + 41.6808F * color + 17.7126F * color * color);
  return lanes_max(1 - loss * loss, splat(0));
}

static vec3 cosine_about(vec3 normal, vec2 random) {
  Basis basis = basis_about(normal);
  return basis_out(&basis, cosine_sample(random));
}

static vec2 next_pair(Walk *walk) {
  float first = next_random(&walk->random);
  return (vec2){first, next_random(&walk->random)};
}

// Each channel has its own distances, so the walk counts as a sample of all three (the balance heuristic).
static void weigh_step(Walk *walk, float distance, bool scatters) {
  vec3 density = decayed(walk->extinction * distance) * (scatters ? walk->extinction : splat(1));
  walk->densities *= density;
  float mean = most(total(walk->densities) / 3, 1e-30F);
  walk->densities /= mean;
  walk->light *= density * (scatters ? walk->albedo : splat(1)) / mean;
}

// True if the walk comes out here. Another thing's surface, within the body or against it, turns it back.
static bool meet_surface(const World *world, const Sieve *sieve, const TraceMaterial *own, Walk *walk,
                         Point *point) {
  Point other;
  if (rays_touching(world, sieve, point, &other) && point->material == own && other.material != own) *point = other;
  if (point->material == own) {
    walk->nesting += (int)point->side;
    walk->ray.from = point->place - point->face * point->margin;
    return walk->nesting == 0;
  }
  walk->light *= vec_at(point->material->staged->row.base_color);
  walk->ray.from = point->place + point->face * point->margin;
  walk->ray.way = cosine_about(point->face, next_pair(walk));
  return false;
}

vec3 subsurface_walk(const World *world, const Surface *s, const Sieve *sieve, vec4 random, Point *point) {
  Walk walk = {
      .extinction = 1 / lanes_max(s->subsurface, splat(1e-3F * largest(s->subsurface))),
      .albedo = single_albedo(s->base_color),
      .light = splat(1),
      .densities = splat(1),
      .ray = {.from = point->place - point->face * point->margin, .way = cosine_about(-point->face, random)},
      .random = stirred(sieve->chance.seed ^ stirred(sieve->chance.index)),
      .nesting = 1};
  float extinction = walk.extinction[MIN((int)(3 * random[2]), 2)];
  for (int step = 0; step < MOST_STEPS; step++) {
    Hit hit;
    walk.ray.length = -logf(1 - (step ? next_random(&walk.random) : random[3])) / extinction;
    bool is_met = rays_first_hit(world, &walk.ray, sieve, &hit);
    weigh_step(&walk, is_met ? hit.distance : walk.ray.length, !is_met);
    if (is_met) {
      Point met;
      point_of_hit(world, &walk.ray, &hit, &met);
      if (!meet_surface(world, sieve, point->material, &walk, &met)) continue;
      *point = met;
      point->face = -met.face;
      point->smooth = -met.smooth;
      return walk.light;
    }
    vec2 pair = next_pair(&walk);
    walk.ray.from += walk.ray.way * walk.ray.length;
    walk.ray.way = on_cone(2 * root(pair[0] * (1 - pair[0])), 1 - 2 * pair[0], pair[1]);
    float survival = 4 * largest(walk.light);
    if (survival < 1 && next_random(&walk.random) >= survival) return splat(0);
    walk.light /= least(survival, 1);
  }
  return walk.light;
}
