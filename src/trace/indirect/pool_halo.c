#include "trace/indirect/pool_halo.h"

#include "base/golden.h"

// The geometric mean of the distances to what the camera sees; 0 if it sees nothing.
static float typical_depth(const World *world, const RayCamera *camera) {
  enum { SIDE = 16 };
  float sum = 0, count = 0;
  for (int y = 0; y < SIDE; y++) {
    for (int x = 0; x < SIDE; x++) {
      Ray ray = camera_ray(camera, (x + 0.5) / SIDE * camera->view.width, (y + 0.5) / SIDE * camera->view.height,
                           (double[2]){0});
      float depth = ray.length > 0 ? surfels_depth_along(world, ray) : 0;
      if (!(depth > 0 && depth < ray.length)) continue;
      sum += logf(depth);
      count++;
    }
  }
  return count > 0 ? expf(sum / count) : 0;
}

void pools_find(HotSpots *pools, const Work *work, const RayCamera *camera) {
  const Stage *stage = work->world->stage;
  if (!stage->is_indirect || stage->settings->bounces < 1) return;
  float side = camera->view.orthographic ? 2 * (float)camera->view.half_height : typical_depth(work->world, camera);
  hot_spots_find(pools, work, side / 2, true);
}

static float share_in_pool(const void *pools, const Lamps *lamps, const Lamp *lamp, const Point *point) {
  return can_be_hot(point->material) ? hot_share(pools, lamps, lamp, point->position, point->smooth) : 0;
}

LampsApart pools_apart(const HotSpots *pools) {
  return (LampsApart){hot_spots_exist(pools) ? share_in_pool : NULL, pools};
}

// Where a ray passes closest to a point, and how close.
typedef struct Approach {
  float along, gap;
} Approach;

static Approach approach_of(const Ray *ray, vec3 position, float least_gap) {
  float along = dot(position - ray->origin, ray->direction);
  return (Approach){along, maxf(length(ray->origin + ray->direction * along - position), least_gap)};
}

// One of several, by its light over its distance from the segment (Talbot et al. 2005). `gain` makes up for that.
static const Photon *pick_photon(const HotSpots *pools, const Ray *ray, Segment segment, float least_gap,
                                 vec4 random, float *gain) {
  enum { TRIES = 8 };
  const Photon *picked = NULL;
  float sum = 0, choice = random[3], own = 0, place = random[0];
  for (int i = 0; i < TRIES; i++, place += (float)GOLDEN_SHARE) {
    guint index = (guint)((place - floorf(place)) * (float)pools->photons->len);
    const Photon *photon = &g_array_index(pools->photons, Photon, MIN(index, pools->photons->len - 1));
    Approach near = approach_of(ray, photon->position, least_gap);
    float beyond = maxf(maxf(segment.start - near.along, near.along - segment.end), 0);
    float weight = total(photon->near + photon->far) / (near.gap + beyond);
    if (!reservoir_takes(&sum, &choice, weight)) continue;
    picked = photon;
    own = weight;
  }
  *gain = picked ? sum / own * (float)pools->photons->len / TRIES : 0;
  return picked;
}

// The ray is cut into steps that are even in angle as the photon sees them, and one of those is lit.
vec3 pools_halo(const HotSpots *pools, const World *world, const Ray *ray, vec4 random) {
  enum { STEPS = 32 };
  static const Shadowing shadowing = {.takes_mean = true};
  const Fogs *fogs = &world->fogs;
  Segment segment = fogs_segment(fogs, ray);
  float least_gap = sqrtf(pools->mean_area) / 8, gain = 0;
  const Photon *photon =
      segment_is_empty(segment) ? NULL : pick_photon(pools, ray, segment, least_gap, random, &gain);
  if (!photon) return splat(0);
  Approach near = approach_of(ray, photon->position, least_gap);
  float first = atan2f(segment.start - near.along, near.gap),
        angle = (atan2f(segment.end - near.along, near.gap) - first) / STEPS;
  float step = floorf(random[1] * STEPS), start = near.along + near.gap * tanf(first + angle * step),
        end = near.along + near.gap * tanf(first + angle * (step + 1)),
        distance = start + (end - start) * (random[1] * STEPS - step);
  const Fog *fog = fogs_pick(fogs, ray, distance, random[2]);
  if (!fog) return splat(0);
  PhotonLight light = photon_light_at(photon, ray->origin + ray->direction * distance);
  float falloff = 1 / square(maxf(light.ray.length, least_gap));
  float stopped = maxf(fogs_passing(fogs, ray, start) - fogs_passing(fogs, ray, end), 0) * STEPS;
  float phase = phase_density(fog->medium.anisotropy, dot(light.ray.direction, ray->direction));
  return if_finite(light.intensity * fog->medium.albedo * rays_transmittance(world, &light.ray, &shadowing) *
                   (gain * falloff * stopped * phase));
}
