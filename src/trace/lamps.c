#include "trace/lamps.h"

#include "rays/texture.h"

// In degrees. Rays would find a smaller disc, such as the sun's, too rarely to light a room through its windows.
#define MIN_DISC_THAT_RAYS_MEET 2.5

Lamp lamp_of(const StageLight *light, Vec3 origin) {
  LightRow row = stage_light_row(light, origin);
  const Vec3 *axes = light->frame.axis;
  float area = row.half_size[0] * row.half_size[1] * (light->shape == LIGHT_SHAPE_RECTANGLE ? 4 : PI);
  return (Lamp){.position = vec_at(row.place),
                .diffuse = vec_at(row.diffuse),
                .specular = vec_at(row.specular),
                .axes = {vec_of(axes[0]), vec_of(axes[1]), vec_of(axes[2])},
                .row = row,
                .staged = light,
                .area = maxf(area, 1e-30F),
                .disc_height = (float)(2 * pow(sin(radians(light->softness) / 2), 2)),
                .can_be_met = light->is_distant ? light->softness >= MIN_DISC_THAT_RAYS_MEET
                                                : light->shape != LIGHT_SHAPE_POINT};
}

static float lamp_strength(const Lamp *lamp) { return total(lanes_max(lamp->diffuse, lamp->specular)); }

// Its intensity is that of an inverse square which is as bright a metre away.
static LightSource source_of(const Lamp *lamp) {
  const float *half = lamp->row.half_size;
  double reach = lamp->staged->reach;
  return (LightSource){
      .centre = lamp->position,
      .axis = -lamp->axes.z,
      .radius = lamp->staged->shape == LIGHT_SHAPE_RECTANGLE ? hypotf(half[0], half[1]) : maxf(half[0], half[1]),
      .intensity = lamp_strength(lamp) / maxf(total(vec_at(lamp->row.attenuation)), 1e-4F),
      .cos_edge = reach > 90 ? -1 : (float)greater(cos(radians(reach)), 0),
      .range = lamp->staged->range > 0 ? (float)lamp->staged->range : INFINITY,
      .can_be_met = lamp->can_be_met};
}

static void add_lamps(Lamps *lamps, const Stage *stage, Vec3 origin, bool distant, GArray *sources) {
  for (guint i = 0; i < stage->light_count; i++) {
    Lamp lamp = lamp_of(&stage->lights[i], origin);
    if (lamp.staged->is_distant != distant || !(lamp_strength(&lamp) > 0)) continue;
    lamps->all[lamps->count++] = lamp;
    lamps->any_can_be_met |= lamp.can_be_met;
    lamps->any_cannot_be_met |= !lamp.can_be_met;
    if (!distant) g_array_append_vals(sources, (LightSource[]){source_of(&lamp)}, 1);
  }
}

void lamps_update(Lamps *lamps, const Stage *stage, Vec3 origin) {
  lamps_clear(lamps);
  lamps->all = g_new0(Lamp, stage->light_count);
  g_autoptr(GArray) sources = g_array_new(false, false, sizeof(LightSource));
  add_lamps(lamps, stage, origin, false, sources);
  lamps->nearby_count = lamps->count;
  add_lamps(lamps, stage, origin, true, sources);
  light_tree_build(&lamps->tree, (const LightSource *)sources->data, sources->len);
  float sum = 0;
  for (int i = lamps->nearby_count; i < lamps->count; i++) sum += lamp_strength(&lamps->all[i]);
  for (int i = lamps->nearby_count; i < lamps->count; i++)
    lamps->all[i].chance = lamp_strength(&lamps->all[i]) / sum;
}

void lamps_clear(Lamps *lamps) {
  g_free(lamps->all);
  light_tree_clear(&lamps->tree);
  *lamps = (Lamps){0};
}

void lamps_pick_nearby(const Lamps *lamps, LightPick *picks, int count) {
  if (lamps->nearby_count > 1) return light_tree_pick(&lamps->tree, picks, count);
  for (LightPick *pick = picks; pick < picks + count; pick++) {
    pick->source = 0;
    pick->chance = 1;
  }
}

void lamps_pick_distant(const Lamps *lamps, LightPick *picks, int count) {
  for (LightPick *pick = picks; pick < picks + count; pick++) {
    pick->source = lamps->nearby_count;
    while (pick->source + 1 < lamps->count && pick->random >= lamps->all[pick->source].chance)
      pick->random -= lamps->all[pick->source++].chance;
    pick->chance = lamps->all[pick->source].chance;
  }
}

float lamps_chance(const Lamps *lamps, const Receiver *receiver, int index) {
  if (index >= lamps->nearby_count) return lamps->all[index].chance;
  return lamps->nearby_count < 2 ? 1 : light_tree_chance(&lamps->tree, receiver, index);
}

// Its cone, and its gobo or its measured table, for light that leaves along `direction`.
static vec3 beam(const Lamp *lamp, vec3 direction) {
  float cone = lamp->row.cos_outer < -1 ? 1 : formula_light_cone(&lamp->row, -dot(direction, lamp->axes.z));
  const Image *pattern = lamp->staged->pattern;
  if (!pattern || cone <= 0) return splat(cone);
  vec2 position = formula_light_pattern_place(&lamp->row, direction),
       size = {(float)pattern->width, (float)pattern->height};
  position = lamp->row.gobo_scale > 0 ? position * size - 0.5F : position * (size - 1);
  return floats_read(pattern, position[0], position[1], WRAP_CLAMP) * cone;
}

LampArrival lamp_arrival(const Lamp *lamp, vec3 position) {
  vec3 to_lamp = lamp->staged->is_distant ? lamp->position : lamp->position - position, L = normalize(to_lamp);
  float squared = maxf(dot(to_lamp, to_lamp), 1e-30F), along_axis = dot(L, lamp->axes.z);
  return (LampArrival){
      .direction = L,
      .distance = sqrtf(squared),
      .falloff = formula_light_falloff(&lamp->row, squared),
      .cone = lamp_is_flat(lamp) ? (float)(along_axis > 0) : formula_light_cone(&lamp->row, along_axis),
      .beam = luminance(beam(lamp, -L)) * (lamp_is_flat(lamp) ? maxf(along_axis, 0) : 1)};
}

// Luminance does not fall off, so this is the falloff without its inverse square.
static float fading(const Lamp *lamp, float distance_squared) {
  float floored = maxf(distance_squared, 1e-20F);
  return formula_light_falloff(&lamp->row, floored) * floored;
}

static bool arrive_from_panel(const Lamp *lamp, vec3 position, vec3 to_panel, LightSample *sample) {
  float squared = dot(to_panel, to_panel), height = dot(to_panel, lamp->axes.z);
  if (!(height > 0)) return false;
  sample->distance = sqrtf(squared);
  sample->direction = to_panel / sample->distance;
  // Just in front of it, since a panel often lies in a wall.
  sample->end = position + to_panel - lamp->axes.z * (0x1p-18F * largest(lanes_abs(lamp->position)));
  sample->light = splat(fading(lamp, squared) / lamp->area);
  sample->density = squared * sample->distance / (height * lamp->area);
  return true;
}

// 1 - the cosine of the angular radius, in a form that keeps its digits for a small ball.
static float cap_height(float sine_squared) { return sine_squared / (1 + safe_sqrt(1 - sine_squared)); }

// `sample->direction` is set. All of a ball is as bright as the lamp's beam is from its centre.
static bool arrive_from_ball(const Lamp *lamp, vec3 position, LightSample *sample) {
  vec3 to_centre = lamp->position - position, aside = cross(to_centre, sample->direction);
  float squared = dot(to_centre, to_centre), radius_squared = square(lamp->row.half_size[0]);
  sample->distance = dot(to_centre, sample->direction) - safe_sqrt(radius_squared - dot(aside, aside));
  sample->end = position + sample->direction * sample->distance;
  sample->light = beam(lamp, -normalize(to_centre)) * (fading(lamp, squared) / lamp->area);
  sample->density = 1 / (2 * PI * cap_height(radius_squared / squared));
  return largest(sample->light) > 0;
}

// `sample->direction` is set. The disc is as bright as makes its illuminance head-on the lamp's intensity.
static bool arrive_from_disc(const Lamp *lamp, LightSample *sample) {
  float height = lamp->disc_height, falloff = formula_light_falloff(&lamp->row, 1);
  sample->distance = INFINITY;
  sample->light = splat(lamp->can_be_met ? falloff / (PI * height * (2 - height)) : falloff / (1 - height / 2));
  sample->density = lamp->can_be_met ? 1 / (2 * PI * height) : 0;
  return true;
}

// Within a ball, and from so far that floats cannot tell its size, it is a point.
static bool is_seen_as_ball(const Lamp *lamp, float distance_squared) {
  float radius_squared = square(lamp->row.half_size[0]);
  return lamp->staged->shape == LIGHT_SHAPE_BALL && distance_squared > radius_squared &&
         radius_squared > 1e-10F * distance_squared;
}

// From its centre.
static vec3 point_of_panel(const Lamp *lamp, vec2 random) {
  vec2 within = lamp->staged->shape == LIGHT_SHAPE_DISC ? on_circle(random[1]) * sqrtf(random[0]) : 2 * random - 1;
  return lamp->axes.x * (within[0] * lamp->row.half_size[0]) + lamp->axes.y * (within[1] * lamp->row.half_size[1]);
}

bool lamp_sample(const Lamp *lamp, vec3 position, vec2 random, LightSample *sample) {
  if (lamp->staged->is_distant) {
    sample->direction =
        lamp->disc_height > 0 ? within_cap(lamp->position, lamp->disc_height, random) : lamp->position;
    return arrive_from_disc(lamp, sample);
  }
  vec3 to_centre = lamp->position - position;
  const float *half = lamp->row.half_size;
  if (lamp_is_flat(lamp))
    return arrive_from_panel(lamp, position, to_centre + point_of_panel(lamp, random), sample);
  float squared = maxf(dot(to_centre, to_centre), 1e-30F), distance = sqrtf(squared);
  if (is_seen_as_ball(lamp, squared)) {
    sample->direction = within_cap(to_centre / distance, cap_height(square(half[0]) / squared), random);
    return arrive_from_ball(lamp, position, sample);
  }
  *sample = (LightSample){.direction = to_centre / distance, .end = lamp->position, .distance = distance};
  sample->light =
      beam(lamp, -sample->direction) * formula_light_falloff(&lamp->row, maxf(squared, square(half[0])));
  return largest(sample->light) > 0;
}

static float height_of_cone(const Lamp *lamp) { return 1 - maxf(lamp->row.cos_outer, -1); }

float lamp_solid_angle(const Lamp *lamp) { return lamp_is_flat(lamp) ? PI : 2 * PI * height_of_cone(lamp); }

Ray lamp_emit(const Lamp *lamp, vec4 random) {
  if (!lamp_is_flat(lamp))
    return (Ray){lamp->position, within_cap(-lamp->axes.z, height_of_cone(lamp), random), INFINITY};
  vec3 start = point_of_panel(lamp, (vec2){random[2], random[3]}) -
               lamp->axes.z * (0x1p-18F * largest(lanes_abs(lamp->position)));
  return (Ray){lamp->position + start,
               -basis_out(&lamp->axes, on_cone(sqrtf(random[0]), sqrtf(1 - random[0]), random[1])), INFINITY};
}

vec3 lamp_flux(const Lamp *lamp, vec3 direction, float distance) {
  vec3 spread = (lamp_is_flat(lamp) ? splat(1) : beam(lamp, direction)) * lamp_solid_angle(lamp);
  return lamp->diffuse * spread * fading(lamp, square(distance));
}

bool lamp_may_reach(const Lamp *lamp, vec3 centre, float radius) {
  const StageLight *light = lamp->staged;
  if (light->is_distant || (light->range == 0 && light->reach >= 180)) return true;
  vec3 outward = centre - lamp->position;
  float along = -dot(outward, lamp->axes.z), squared = dot(outward, outward);
  if (light->range > 0 && squared > square((float)light->range + radius)) return false;
  float cosine = lamp_is_flat(lamp) ? 0 : maxf(lamp->row.cos_outer, -1);
  return safe_sqrt(squared - along * along) * cosine - along * safe_sqrt(1 - cosine * cosine) <= radius;
}

float lamp_sine_of_radius(const Lamp *lamp, vec3 position) {
  const float *half = lamp->row.half_size;
  if (lamp->staged->shape == LIGHT_SHAPE_POINT) return 0;
  vec3 to_centre = lamp->position - position;
  float squared = lamp->staged->shape == LIGHT_SHAPE_RECTANGLE ? square(half[0]) + square(half[1])
                                                               : square(maxf(half[0], half[1]));
  return sqrtf(minf(squared / maxf(dot(to_centre, to_centre), 1e-30F), 1));
}

// A lamp with `softness` casts the shadow of a ball that looks that large. Its light still comes from its centre,
// so the part of the ball that is below the horizon is mirrored above it.
float lamp_shadow_ray(const Lamp *lamp, vec3 origin, vec3 normal, vec2 random, Ray *ray) {
  vec3 to_lamp = lamp->staged->is_distant ? lamp->position : lamp->position - origin;
  if (lamp_is_flat(lamp))
    to_lamp += point_of_panel(lamp, random) - lamp->axes.z * (0x1p-18F * largest(lanes_abs(lamp->position)));
  float squared = maxf(dot(to_lamp, to_lamp), 1e-30F), distance = sqrtf(squared);
  vec3 centre = to_lamp / distance;
  *ray = (Ray){.origin = origin,
               .direction = centre,
               .length = lamp->staged->is_distant ? INFINITY : distance * SHORT_OF_A_LAMP};
  if (lamp_is_flat(lamp))
    return maxf(dot(centre, normal), 0) * maxf(dot(centre, lamp->axes.z), 0) * (lamp->area / squared);
  float height =
      is_seen_as_ball(lamp, squared) ? cap_height(square(lamp->row.half_size[0]) / squared) : lamp->disc_height;
  if (height == 0) return (float)(dot(centre, normal) > 0);
  ray->direction = within_cap(centre, height, random);
  float cosine = dot(ray->direction, normal), drop = random[0] * height;
  if (lamp->staged->is_distant) return maxf(cosine, 0);
  ray->length *= 1 - drop - safe_sqrt(height * (2 - height) - drop * (2 - drop));
  if (lamp->staged->shape == LIGHT_SHAPE_BALL) return maxf(cosine, 0);
  ray->direction -= normal * (2 * minf(cosine, 0));
  return 1;
}

bool lamp_meet(const Lamp *lamp, vec3 position, vec3 direction, LightSample *sample) {
  sample->direction = direction;
  if (lamp->staged->is_distant)
    return lamp->can_be_met && 1 - dot(direction, lamp->position) < lamp->disc_height &&
           arrive_from_disc(lamp, sample);
  vec3 to_centre = lamp->position - position;
  const float *half = lamp->row.half_size;
  if (!lamp_is_flat(lamp)) {
    vec3 aside = cross(to_centre, direction);
    return is_seen_as_ball(lamp, dot(to_centre, to_centre)) && dot(to_centre, direction) > 0 &&
           dot(aside, aside) < square(half[0]) && arrive_from_ball(lamp, position, sample);
  }
  float approach = dot(direction, lamp->axes.z);
  if (!(approach > 0)) return false;
  vec3 to_panel = direction * (dot(to_centre, lamp->axes.z) / approach),
       within = basis_in(&lamp->axes, to_panel - to_centre);
  bool is_within = lamp->staged->shape == LIGHT_SHAPE_DISC
                       ? square(within[0] / half[0]) + square(within[1] / half[1]) < 1
                       : fabsf(within[0]) < half[0] && fabsf(within[1]) < half[1];
  return is_within && arrive_from_panel(lamp, position, to_panel, sample);
}
