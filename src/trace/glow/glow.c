#include "trace/glow/glow.h"

#include "rays/point.h"

enum { MAX_PATCHES = 1 << 20, MAX_DEPTH = 10, ALL_READINGS = 1 << 19 };
enum { SHADER_TEXELS = 1 << 12 };  // a shader's glow is read as finely as a map of so many

#define EVEN_ENOUGH 4  // a patch is divided if a place in it is more than this many times as bright as its mean

// Inside a closed mesh its own light comes from all round, which paths find best by themselves.
static bool is_sampled_from_behind(const Point *point) {
  return point->material->staged->double_sided && !point->mesh->closed &&
         point->hit.triangle < mesh_first_twin(point->mesh);
}

static uint32_t finest_code(float u, float v) {
  uint32_t code = 0;
  for (int depth = 0; depth < MAX_DEPTH; depth++) {
    uint32_t which = u + v < 0.5F ? 0 : u > 0.5F ? 1 : v > 0.5F ? 2 : 3;
    u = which == 3 ? 1 - 2 * u : 2 * u - (float)(which & 1);
    v = which == 3 ? 1 - 2 * v : 2 * v - (float)(which >> 1);
    code |= which << (30 - 2 * depth);
  }
  return code;
}

static vec3 glow_at(const Point *point, vec3 V) {
  return point_emission(point, V) * (point->material->may_be_missed ? point_opacity(point) : 1);
}

typedef struct Survey {
  const World *world;
  GArray *patches, *means;
} Survey;

typedef struct Brightness {
  vec3 mean;
  float peak;  // of the channels together
} Brightness;

// Reads the glow at `finest` divisions, and lists the largest patches that are even enough.
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static Brightness list_patch(const Survey *survey, Patch patch, int coarsest, int finest) {
  guint before = survey->patches->len;
  Brightness all = {0};
  if (patch.depth == finest) {
    Hit middle = patch_middle(&patch);
    Point point;
    point_on_triangle(survey->world, &middle, &point);
    all.mean = glow_at(&point, point.face);
    all.peak = total(all.mean);
  }
  for (uint32_t i = 0; patch.depth < finest && i < 4; i++) {
    Brightness part = list_patch(survey, patch_quarter(patch, i), coarsest, finest);
    all = (Brightness){all.mean + part.mean / 4, maxf(all.peak, part.peak)};
  }
  if (patch.depth < coarsest ||
      !(total(all.mean) > 0 && all.peak <= EVEN_ENOUGH * total(all.mean) && all.peak < 1e30F))
    return all;
  g_array_append_val(g_array_set_size(survey->patches, before), patch);
  g_array_append_val(g_array_set_size(survey->means, before), all.mean);
  return all;
}

static bool is_shaded_glow(const RayMaterial *material) {
  const Shader *shader = material->staged->shader;
  return shader &&
         (shader->discards || shader->sets & (FIELD_BIT(MATERIAL_EMISSION) | FIELD_BIT(MATERIAL_OPACITY)) ||
          (shader->sets && material->staged->shading == SHADING_UNLIT));
}

static bool may_be_uneven(const RayMaterial *material) { return material->textures || is_shaded_glow(material); }

// About a reading for each texel, as far as `readings` go.
static int depth_for(const RayMaterial *material, size_t triangles, size_t readings) {
  size_t texels = 0;
  for (MapRole role = 0; material->textures && role < MAP_ROLE_COUNT; role++) {
    const Image *image = material->textures[role].image;
    bool may_shape =
        role == MAP_EMISSION || ((role == MAP_DIFFUSE || role == MAP_OPACITY) &&
                                 (material->may_be_missed || material->staged->shading == SHADING_UNLIT));
    if (image && may_shape) texels = MAX(texels, (size_t)image->width * (size_t)image->height);
  }
  if (is_shaded_glow(material)) texels = SHADER_TEXELS;
  size_t each = MIN(4 * texels, readings) / MAX(triangles, 1);
  return texels ? CLAMP((int)g_bit_storage(each) / 2, 1, MAX_DEPTH) : 0;
}

// What lies beside a glowing strip is lit by only a short part of it, which the tree can pick once the strip is
// divided.
static int depth_for_shape(const World *world, const Patch *whole, size_t triangles) {
  enum { MAX_PARTS = 4096 };
  Hit middle = patch_middle(whole);
  Point point;
  point_on_triangle(world, &middle, &point);
  float thinness = minf(square(point_longest_edge(&point)) / maxf(8 * point_triangle_area(&point), 1e-30F), 16);
  return MIN((int)log2f(maxf(thinness, 1)), ((int)g_bit_storage(MAX_PARTS / triangles) - 1) / 2);
}

static LightSource source_of(const World *world, const Patch *patch, float mean) {
  Hit middle = patch_middle(patch);
  Point point;
  point_on_triangle(world, &middle, &point);
  vec3 centre = (point.corners[0] + point.corners[1] + point.corners[2]) / 3;
  LightSource source = {.centre = point.position,
                        .axis = point.face,
                        .intensity = minf(mean * point_triangle_area(&point) * square(patch->scale), 1e30F),
                        .cos_edge = is_sampled_from_behind(&point) ? -1 : 0,
                        .range = INFINITY};
  for (int i = 0; i < 3; i++)
    source.radius = maxf(source.radius, length(point.corners[i] - centre) * fabsf(patch->scale));
  return source;
}

void glow_update(Glow *glow, const World *world) {
  glow_clear(glow);
  GArray *means = g_array_new(false, false, sizeof(vec3));
  Survey survey = {world, g_array_new(false, false, sizeof(Patch)), means};
  size_t mapped = 0;
  for (unsigned object = 0; object < world->stage->object_count; object++)
    mapped += world_material(world, object)->glows && may_be_uneven(world_material(world, object));
  for (unsigned object = 0; object < world->stage->object_count; object++) {
    const RayMaterial *material = world_material(world, object);
    size_t count = world->stage->objects[object].mesh->index_count / 3;
    if (!material->glows || means->len + count > MAX_PATCHES) continue;
    int depth = depth_for(material, count, ALL_READINGS / MAX(mapped, 1) / 2);
    for (Patch whole = {.object = object, .scale = 1}; whole.triangle < count; whole.triangle++) {
      int coarsest = means->len < MAX_PATCHES / 16 ? depth_for_shape(world, &whole, count) : 0;
      list_patch(&survey, whole, coarsest, MAX(depth, coarsest));
    }
  }
  glow->count = means->len;
  glow->patches = (Patch *)(void *)g_array_free(survey.patches, false);
  glow->means = (vec3 *)(void *)g_array_free(means, false);
  g_autofree LightSource *sources = g_new(LightSource, glow->count + 1);
  for (size_t i = 0; i < glow->count; i++) sources[i] = source_of(world, &glow->patches[i], total(glow->means[i]));
  light_tree_build(&glow->tree, sources, glow->count);
}

void glow_clear(Glow *glow) {
  g_free(glow->patches);
  g_free(glow->means);
  light_tree_clear(&glow->tree);
  *glow = (Glow){0};
}

GlowTriangle glow_triangle(const Glow *glow, const World *world, size_t index) {
  const Patch *patch = &glow->patches[index];
  Hit middle = patch_middle(patch);
  Point point;
  point_on_triangle(world, &middle, &point);
  GlowTriangle triangle = {.normal = point.face,
                           .luminance = lanes_max(glow->means[index], splat(0)),
                           .area = point_triangle_area(&point) * square(patch->scale),
                           .is_two_sided = is_sampled_from_behind(&point)};
  vec3 centre = (point.corners[0] + point.corners[1] + point.corners[2]) / 3;
  for (int i = 0; i < 3; i++) triangle.corners[i] = point.position + (point.corners[i] - centre) * patch->scale;
  return triangle;
}

static float density_at(const Point *point, vec3 from, float chance) {
  vec3 between = point->position - from;
  float squared = dot(between, between);
  return chance * squared * sqrtf(squared) /
         maxf(fabsf(dot(between, point->face)) * point_triangle_area(point), 1e-30F);
}

bool glow_sample(const Glow *glow, const World *world, const LightPick *pick, vec2 random, LightSample *sample) {
  const Receiver *receiver = &pick->receiver;
  if (pick->source < 0) return false;
  const Patch *patch = &glow->patches[pick->source];
  Hit hit = patch_place(patch, random[0], random[1]);
  Point point;
  point_on_triangle(world, &hit, &point);
  vec3 between = point.position - receiver->position;
  float height = -dot(between, point.face);
  if (!(fabsf(height) > point.margin) || (height < 0 && !is_sampled_from_behind(&point))) return false;
  point.side = copysignf(1, height);
  point.smooth *= point.side;
  sample->distance = length(between);
  sample->direction = between / sample->distance;
  sample->end = point.position + point.face * (point.side * (point.margin + 0x1p-21F * sample->distance));
  sample->light = glow_at(&point, -sample->direction);
  sample->density = density_at(&point, receiver->position, pick->chance / square(patch->scale));
  return sample->density > 0;
}

// Finds the patch that holds the key's code.
static int compare_patches(const void *key, const void *listed) {
  const Patch *first = key, *second = listed;
  if (first->object != second->object) return first->object < second->object ? -1 : 1;
  if (first->triangle != second->triangle) return first->triangle < second->triangle ? -1 : 1;
  uint32_t code = first->code & ~(UINT32_MAX >> 2 * second->depth);
  return (code > second->code) - (code < second->code);
}

float glow_density(const Glow *glow, const World *world, const Receiver *receiver, const Point *point) {
  if (!glow->count || (point->side < 0 && !is_sampled_from_behind(point))) return 0;
  Patch key = {.object = point->hit.object,
               .triangle = point->hit.triangle,
               .code = finest_code(point->hit.u, point->hit.v)};
  const Patch *patch = bsearch(&key, glow->patches, glow->count, sizeof key, compare_patches);
  if (!patch) return 0;
  return density_at(point, receiver->position,
                    light_tree_chance(&glow->tree, receiver, (int)(patch - glow->patches)) / square(patch->scale));
}

bool glow_sample_around(const Glow *glow, const World *world, vec3 position, float choice, vec2 random,
                        LightSample *sample) {
  LightPick pick = {.receiver.position = position, .random = choice};
  light_tree_pick(&glow->tree, &pick, 1);
  return glow_sample(glow, world, &pick, random, sample);
}
