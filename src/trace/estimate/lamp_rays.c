#include "trace/estimate/lamp_rays.h"

#include "rays/shaft.h"
#include "scene/slab.h"

// Light that is scattered under a surface comes from about this far around the lamp's direction, as a tangent.
#define SUBSURFACE_SPREAD 0.3F

bool glass_holds_light(const Stage *stage, const StageObject *object, const StageLight *light) {
  return stage_material(stage, (unsigned)(object - stage->objects))->is_traced_glass && !light->is_distant &&
         box_contains(object->mesh->bounds, &object->world, light->frame.origin);
}

bool light_is_in_glass(const Stage *stage, const StageLight *light) {
  bool has_glass = false;
  for (guint i = 0; i < stage->material_count; i++) has_glass |= stage->materials[i].is_traced_glass;
  for (guint i = 0; has_glass && i < stage->object_count; i++)
    if (glass_holds_light(stage, &stage->objects[i], light)) return true;
  return false;
}

// Glass lets light through in a straight line. Without `indirect`, that also stands in for the caustics.
LampRays lamp_rays_of(const Work *work, const StageLight *light) {
  LampRays rays = {
      .work = work,
      .lamp = lamp_of(light, work->world->geometry.origin),
      .shadowing = {
          .lamp = light, .takes_mean = true, .passes_glass = true, .marks_bent_light = true, .ignores_fog = true}};
  rays.shadowing.leaves_bent_light = work->world->stage->is_indirect && rays.lamp.can_be_met;
  return rays;
}

float lamp_rays_breadth(const LampRays *rays, vec3 position) {
  const Lamp *lamp = &rays->lamp;
  if (!lamp->staged->is_sized) return 0;
  return lamp->staged->is_distant ? safe_sqrt(lamp->disc_height * (2 - lamp->disc_height))
                                  : lamp_sine_of_radius(lamp, position);
}

// A coat shares the shadow of its base, and walks light what is inside.
static inline bool needs_shadow(const Work *work, uint32_t index, SurfelRole role) {
  if (role == SURFEL_BEHIND) return material_is_lit_from_behind(surfel_material(work, index));
  return role == SURFEL_FRONT || (role == SURFEL_INSIDE && !work->world->stage->is_indirect);
}

bool lamp_rays_reach(const LampRays *rays, uint32_t index) {
  const Lamp *lamp = &rays->lamp;
  const Surfel *surfel = &rays->work->pyramid->levels->surfels[index];
  if (!needs_shadow(rays->work, index, surfel_role(surfel)) ||
      !lamp_may_reach(lamp, surfel->position, 2 * surfel->cell_size))
    return false;
  vec3 to_lamp = lamp->staged->is_distant ? lamp->position : lamp->position - surfel->position;
  float height = dot(to_lamp, surfel->normal);
  return height > 0 || -height < lamp_rays_breadth(rays, surfel->position) * length(to_lamp);
}

bool lamp_rays_are_clear(const LampRays *rays, const TileBounds *tile) {
  const Lamp *lamp = &rays->lamp;
  if (!tile->is_flat) return false;
  Shaft shaft = {.low = tile->low,
                 .high = tile->high,
                 .normal = tile->normal,
                 .height = tile->height,
                 .axis = lamp->position,
                 .sine = safe_sqrt(lamp->disc_height * (2 - lamp->disc_height)),
                 .end = INFINITY};
  if (!lamp->staged->is_distant) {
    vec3 to_lamp = lamp->position - tile_middle(tile);
    float distance = length(to_lamp), sine = shaft.sine + lamp_sine_of_radius(lamp, tile_middle(tile));
    shaft.axis = to_lamp / distance;
    shaft.sine = sine + tile->radius / distance;
    shaft.end = dot(shaft.axis, lamp->position) + sine * (distance + tile->radius);
  }
  return shaft_is_empty(rays->work->world, &shaft, lamp->staged);
}

float lamp_rays_aim(const LampRays *rays, uint32_t index, vec3 origin, vec2 random, Ray *ray) {
  const Work *work = rays->work;
  const Surfel *surfel = &work->pyramid->levels->surfels[index];
  float weight = lamp_shadow_ray(&rays->lamp, origin, surfel->normal, random, ray);
  if (!(weight > 0)) return ray->length = 0;
  if (surfel_role(surfel) == SURFEL_INSIDE) {
    Basis basis = basis_about(ray->direction);
    ray->direction = normalize(basis_out(&basis, on_cone(SUBSURFACE_SPREAD * sqrtf(random[1]), 1, random[0])));
    ray->direction -= surfel->normal * (2 * minf(dot(ray->direction, surfel->normal), 0));
  } else {
    ray->origin = surfel_ray_origin(work->world, work->surfels, index, origin, ray->direction);
  }
  return weight;
}

// Moves the ray on to where it leaves the body, and returns what is left of light that has come that far through
// white stuff; see shaders/light/subsurface.glsl. Anything else that it meets first still has to be passed.
static vec3 leave_body(const LampRays *rays, uint32_t index, Ray *ray) {
  const World *world = rays->work->world;
  const RayMaterial *material = world_material(world, rays->work->surfels->hits[index].hit.object);
  Hit hit;
  if (!rays_first_hit(world, ray, &(HitFilter){.min_opacity = 1e-30F}, &hit)) {
    bool is_open_sheet =
        ray->length == INFINITY || !world->stage->objects[rays->work->surfels->hits[index].hit.object].mesh->closed;
    return is_open_sheet
               ? splat(1)
               : exp_minus(ray->length / lanes_max(2 * vec_at(material->staged->row.subsurface), splat(1e-30F)));
  }
  if (world_material(world, hit.object) == material) {
    Point point;
    point_of_hit(world, ray, &hit, &point);
    vec3 outside = point.position - point.face * point.margin;
    lamp_shadow_ray(&rays->lamp, outside, -point.smooth, splat(0.5F), ray);
  }
  return exp_minus(hit.distance / lanes_max(2 * vec_at(material->staged->row.subsurface), splat(1e-30F)));
}

void lamp_rays_cast(const LampRays *lamp, Ray *rays, const uint32_t *surfels, int count, vec3 *passing) {
  const Work *work = lamp->work;
  for (int first = 0; first < count; first += MAX_BATCH_RAYS) {
    RayBatch batch = {.rays = rays + first,
                      .count = MIN(count - first, MAX_BATCH_RAYS),
                      .spread = lamp->lamp.staged->shape == LIGHT_SHAPE_POINT ? RAYS_COHERENT : RAYS_LOOSE,
                      .shares_rule = true};
    vec3 left[MAX_BATCH_RAYS];
    bool any_inside = work->world->materials.any_subsurface;
    for (int i = 0; any_inside && i < batch.count; i++)
      left[i] = surfel_role(&work->pyramid->levels->surfels[surfels[first + i]]) == SURFEL_INSIDE
                    ? leave_body(lamp, surfels[first + i], &rays[first + i])
                    : splat(1);
    rays_transmittances(work->world, &batch, &lamp->shadowing, passing + first);
    for (int i = 0; any_inside && i < batch.count; i++) passing[first + i] *= with_last(left[i], 1);
  }
}
