#include "trace/indirect/lamp_images.h"

#define HALO_REACH 100.0F  // times a lobe's spread; beyond lies a ten-thousandth of its light

// Per steradian. The lobe keeps its long tail, which is a bright lamp's halo, and its core is spread over the cell.
static float image_density(const Path *path, const Lamp *lamp, const Ray *to_lamp, float spread) {
  Differentials cell = differentials_at(path->differentials, path->ray.direction, to_lamp->length);
  float apart = length(to_lamp->direction - path->ray.direction);
  float own = square(spread), blur = square(differentials_width(&cell)) + 2 * lamp->disc_height;
  if (square(apart) > square(HALO_REACH) * own + 4 * blur) return 0;
  float solid_angle = PI * (2 * lamp->disc_height + own);
  float core = differentials_share(&cell, path->ray.direction, to_lamp->direction, solid_angle) / solid_angle;
  return own / (PI * square(square(apart) + own + blur)) + (blur > 0 ? core * blur / (own + blur) : 0);
}

// A quick test, since there may be many: whether it is beyond a cone that starts `side` wide.
static bool is_far_aside(const Lamp *lamp, const Ray *ray, float cone, float side) {
  vec3 to_lamp = lamp->position - ray->origin;
  float distance = length(to_lamp);
  return !lamp->staged->is_distant && length(to_lamp - ray->direction * distance) > cone * distance + side;
}

void path_add_lamp_images(Path *path, float spread) {
  const Lamps *lamps = &path->lit->lamps;
  const Differentials *cell = path->differentials;
  float cone = HALO_REACH * spread + 2 * differentials_width(cell),
        side = 2 * maxf(length(cell->origin[0]), length(cell->origin[1]));
  for (const Lamp *lamp = lamps->all; lamp < lamps->all + lamps->count; lamp++) {
    if (lamp->can_be_met || is_far_aside(lamp, &path->ray, cone, side)) continue;
    Ray ray = lamp_ray_to_centre(lamp, path->ray.origin);
    float density = image_density(path, lamp, &ray, spread);
    LightSample sample;
    if (!(density > 0) || !lamp_sample(lamp, ray.origin, splat(0), &sample)) continue;
    Shadowing shadowing = {.absorption = media_absorption(&path->media),
                           .lamp = lamp->staged,
                           .sampler = path->sampler,
                           .is_in_body = path->media.count > 0,
                           .passes_glass = path->was_turned_back,
                           .is_line_of_sight = !path->was_turned_back};
    vec3 passing = rays_transmittance(path->world, &ray, &shadowing);
    path->sums->terms[TERM_REST_GLOSS] +=
        path->weight * lamp->specular * sample.light * passing * (density * path->eta_scale);
  }
}
