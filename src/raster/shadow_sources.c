#include "raster/shadow_sources.h"

#include "base/golden.h"
#include "base/hash.h"
#include "raster/sky_regions.h"

enum { SKY_REGIONS = 24, SKY_REGIONS_PER_PASS = 10, MOST_LIGHT_FACES = 200 };
#define WIDEST_SINGLE_FACE 60.0  // degrees; a lamp that shines wider gets a cube
// One map's filter looks right up to about this tangent. It cannot know what the light's rim sees behind a caster.
#define WIDEST_SINGLE_SOURCE 0.08

// The objects that are not floors, since their shadows are the ones that people look at.
typedef struct Subject {
  Vec3 middle;
  double thickness;
  double distance, clearance;  // from a lamp: the mean, and to the nearest caster
} Subject;

static Subject subject_of(const Stage *stage, const StageLight *light) {
  Subject subject = {.clearance = INFINITY};
  double weights = 0, thicknesses = 0;
  for (const StageObject *object = stage->objects; object < stage->objects + stage->object_count; object++) {
    if (!object->casts_shadow) continue;
    double size = greater(v3_largest(bounds_size(object->bounds)), 1e-9), weight = 1 / (size * size);
    subject.middle = v3_step(subject.middle, bounds_centre(object->bounds), weight);
    Vec3 sides = bounds_size(object->bounds);
    double thickness = lesser(sides.x, lesser(sides.y, sides.z));
    subject.thickness += thickness * thickness;  // so that thick things count for more
    thicknesses += thickness;
    weights += weight;
    if (!light) continue;
    subject.distance += weight * v3_distance(bounds_centre(object->bounds), light->frame.origin);
    if (stage_blocks_light(object, light))
      subject.clearance = lesser(subject.clearance, bounds_distance(object->bounds, light->frame.origin));
  }
  subject.middle = v3_scale(subject.middle, weights > 0 ? 1 / weights : 0);
  subject.thickness /= greater(thicknesses, 1e-300);
  subject.distance = greater(weights > 0 ? subject.distance / weights : 1, 1e-9);
  return subject;
}

static Affine frame_along(Vec3 origin, Vec3 direction) {
  return affine_looking(origin, v3_scale(direction, -1), v3(0, 1, 0));
}

// A lone source is blurred by its own filter. Several in one pass are hard, and are blurred together on the screen.
// Over many passes they are so close together that mostly nothing needs blurring.
static int taps_for(double angle, int sources, int passes) {
  if (passes > 1) return angle > 0.04 ? SHARP_TAPS + 1 : sources > 1 ? 1 : SHARP_TAPS;
  return sources > 1 ? 1 : angle > 0 ? 20 : SHARP_TAPS;
}

static int parts_for(double width, int most, int passes) {
  int side = width <= WIDEST_SINGLE_SOURCE ? 1 : width <= 0.14 || passes > 1 ? 2 : width <= 0.4 ? 3 : 4;
  side = MIN(side, (int)sqrt(most));
  return side * side;
}

// Point `index` of `count` that lie evenly over a lamp of size 1. Those of a ball lie evenly over its outline,
// whichever way it is seen: they are the shadow of even points on a sphere of four dimensions.
static Vec3 point_on(LightShape shape, int index, int count) {
  double share = (index + 0.5) / count;
  int side = (int)lround(sqrt(count)), row = index / side, column = index % side;
  if (count == 1) return v3_all(0);
  if (shape == LIGHT_SHAPE_RECTANGLE)
    return v3(2 * (column + (row + 0.5) / side) / side - 1, 2 * (row + (side - column - 0.5) / side) / side - 1, 0);
  // A spiral of so few points is lopsided. This ring has the disc's own mean square radius.
  if (count == 4) return v3(M_SQRT1_2 * cos(0.3 + index * M_PI / 2), M_SQRT1_2 * sin(0.3 + index * M_PI / 2), 0);
  double depth = shape == LIGHT_SHAPE_DISC ? 0 : sqrt(1 - share) * cos(2 * M_PI * index * 0.7548776662);
  return v3(sqrt(share) * cos(index * GOLDEN_ANGLE), sqrt(share) * sin(index * GOLDEN_ANGLE), depth);
}

// Each pass takes one point from each quarter of the lamp.
static int index_in_pass(LightShape shape, int part, int parts, int pass, int passes) {
  int scattered = (pass * 37 + part * 23) % passes, n = (int)lround(sqrt(passes));
  if (passes == 1 || parts == 1) return passes == 1 ? part : scattered;
  if (shape != LIGHT_SHAPE_RECTANGLE) return scattered * parts + part;
  return (part / 2 * n + scattered / n) * 2 * n + part % 2 * n + scattered % n;
}

// A light as a surface that points are picked from.
typedef struct Emitter {
  Affine frame;  // X and Y span it
  LightShape shape;
  Vec3 half_size;
  double radius;  // of a disc that is as soft; may be more than half_size
  double distance;
} Emitter;

// `softness` on a lamp is no real size, so its points stay clear of what is around it, and the filter blurs the
// rest.
static Emitter emitter_of(const StageLight *light, const Subject *subject) {
  Emitter emitter = {
      .frame = light->frame, .shape = light->shape, .distance = light->is_distant ? 1 : subject->distance};
  const float *half = light->row.half_size;
  emitter.half_size = v3(half[0], half[1], half[0]);
  emitter.radius =
      sqrt((half[0] * half[0] + half[1] * half[1]) * (light->shape == LIGHT_SHAPE_RECTANGLE ? 2.0 / 3 : 0.5));
  if (light->shape == LIGHT_SHAPE_POINT) {
    emitter.radius = tan(radians(light->softness)) * emitter.distance;
    emitter.shape = light->is_distant ? LIGHT_SHAPE_DISC : LIGHT_SHAPE_BALL;
    emitter.half_size =
        v3_all(light->is_distant ? emitter.radius : lesser(emitter.radius, 0.9 * subject->clearance));
  }
  if (emitter.shape == LIGHT_SHAPE_BALL)
    emitter.frame = frame_along(light->frame.origin, v3_sub(subject->middle, light->frame.origin));
  return emitter;
}

static int faces_of(const StageLight *light) {
  return light->is_distant ? 0 : light->reach > WIDEST_SINGLE_FACE ? 6 : 1;
}

static void add_light(ShadowSources *sources, const Stage *stage, const StageLight *light, int most_parts,
                      SourceRequest request) {
  Subject subject = subject_of(stage, light);
  Emitter emitter = emitter_of(light, &subject);
  double width = v3_largest(emitter.half_size) / emitter.distance;
  int passes = width > 0 ? request.passes : 1;
  int parts = parts_for(width, most_parts, passes);
  double covered = light->shape == LIGHT_SHAPE_POINT ? emitter.half_size.x : emitter.radius;
  // The parts overlap a little, so that their shadows do not show one by one.
  double left = sqrt(pow(emitter.radius, 2) - pow(covered, 2) * (1 - lesser(1.5 / (parts * passes), 1)));
  Vec3 axis = v3_scale(light->frame.axis[2], -1);
  for (int part = 0; part < parts; part++) {
    Vec3 point =
        point_on(emitter.shape, index_in_pass(emitter.shape, part, parts, request.pass, passes), parts * passes);
    Vec3 aside = affine_vector(&emitter.frame, v3_mul(point, emitter.half_size));
    ShadowSource *source = &sources->list[sources->count++];
    *source = (ShadowSource){.light = light,
                             .faces = faces_of(light),
                             .softness = left,
                             .angle = left / emitter.distance,
                             .weight = v3_all(light->shape >= LIGHT_SHAPE_RECTANGLE),
                             .taps = taps_for(left / emitter.distance, parts, passes)};
    source->frame = light->is_distant     ? frame_along(subject.middle, v3_add(axis, aside))
                    : light->reach >= 180 ? affine_identity()
                                          : frame_along(v3_all(0), axis);
    if (!light->is_distant) source->frame.origin = v3_add(light->frame.origin, aside);
  }
}

static void *make_even_surround(void *unused) {
  Error never;
  Image *image = image_new(1, 1, 3, PIXELS_F32, &never);
  v3_store(v3_all(1), image->pixels);
  return image;
}

static const SkyRegions *regions_of(Derived *cache, const Image *map, int count) {
  static GOnce even_surround = G_ONCE_INIT;
  if (!map) map = g_once(&even_surround, make_even_surround, NULL);
  uint64_t form = hash_word('r', (uint64_t)count);
  SkyRegions *regions = derived_find(cache, map, form);
  return regions ? regions : derived_add(cache, map, form, sky_regions_new(map, count), sky_regions_free);
}

static void add_environment(ShadowSources *sources, const Stage *stage, SourceRequest request, Derived *cache) {
  const StageEnvironment *environment = &stage->environment;
  int count = request.passes > 1 ? SKY_REGIONS_PER_PASS : SKY_REGIONS;
  const SkyRegions *regions = regions_of(cache, environment->map, count);
  Vec3 middle = subject_of(stage, NULL).middle;
  ShadowSpan *span = &sources->spans[sources->light_count];
  for (int i = count - 1; i >= 0; i--) {  // a sun is the last region, and becomes the first source
    SkyLight light = sky_regions_light(regions, i, request.pass, request.passes);
    if (v3_largest(light.irradiance) == 0) continue;
    double softness = tan(lesser(light.spread, 0.6));
    bool is_sun = i == count - 1 && softness < WIDEST_SINGLE_SOURCE;
    span->first_soft += is_sun;
    sources->list[sources->count++] = (ShadowSource){
        .frame = frame_along(middle, v3_scale(stage_environment_turned(environment, light.direction), -1)),
        .softness = softness,
        .angle = softness,
        .weight = light.irradiance,
        .taps = taps_for(request.passes > 1 ? 0 : softness, is_sun ? 1 : count, request.passes)};
  }
}

void shadow_sources_choose(ShadowSources *sources, const Stage *stage, const LightArray *lights,
                           SourceRequest request, Derived *cache) {
  int faces = 0;
  sources->count = sources->mask_count = 0;
  sources->light_count = lights->block.shadowed[1];
  for (int i = 0; i < sources->light_count; i++)
    faces += MAX(faces_of(lights->order->pdata[i]), 2);  // or too many sources
  for (int i = 0; i <= sources->light_count; i++) {
    ShadowSpan *span = &sources->spans[i];
    *span = (ShadowSpan){.first = sources->count, .first_soft = sources->count};
    if (i < sources->light_count) {
      add_light(sources, stage, lights->order->pdata[i], MOST_LIGHT_FACES / faces, request);
    } else if (request.environment && stage->environment.exists && stage->environment.shadows) {
      add_environment(sources, stage, request, cache);
    }
    span->end = sources->count;
    // Even over many passes, few of the sky's sources get in at a window, and would show as streaks. But a mask
    // fits only a view without a lens.
    bool is_blurred = request.passes == 1 || (i == sources->light_count && stage->viewpoint.lens_radius == 0);
    if (span->end - span->first_soft > 1 && is_blurred) span->mask = ++sources->mask_count;
  }
  sources->caster_thickness = sources->mask_count ? subject_of(stage, NULL).thickness : 0;
}
