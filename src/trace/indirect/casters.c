// A caster gets photons for its size in the picture, and more for its share of the lamp's light.
#include "trace/indirect/casters.h"

#include "base/golden.h"
#include "scene/slab.h"

enum { MAX_DEPTH = 12 };

#define SHARP_ALPHA 0.005F  // a rougher mirror throws a blurred patch, for which fewer photons are enough
#define FAINT 0.1F          // how much a pale, polished thing counts

typedef struct Search {
  const Work *work;
  const Lamp *lamp;
  GArray *casters;
  float per_cell, per_steradian;  // photons, for the object that is being searched
} Search;

// Its cosine to the lamp, at most. 0 if it is the far side of a closed mesh, where no light starts.
static float facing(const Search *search, const Point *point, float radius) {
  const Lamp *lamp = search->lamp;
  if (!lamp) return 0.5F;
  const World *world = search->work->world;
  const StageObject *object = &world->stage->objects[point->hit.object];
  Ray ray = lamp_ray_to_centre(lamp, point->position);
  float slack = lamp_sine_of_radius(lamp, point->position) + sqrtf(2 * lamp->disc_height) + radius / ray.length;
  float cosine = dot(ray.direction, point->face);
  bool may_be_inside =
      ray.length < INFINITY && box_contains(object->mesh->bounds, &object->world,
                                            v3_add(vec_to_doubles(lamp->position), world->geometry.origin));
  return point->mesh->closed && !may_be_inside && cosine < -slack ? 0 : minf(fabsf(cosine) + slack + 0.05F, 1);
}

// It stands for all nearby ones. NULL if none reaches there.
static const Lamp *likely_lamp(const Work *work, vec3 position) {
  LightPick pick = {.receiver.position = position, .random = 0.5F};
  lamps_pick_nearby(&work->lit->lamps, &pick, 1);
  return pick.source < 0 ? NULL : &work->lit->lamps.all[pick.source];
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static void add_patch(const Search *search, Patch patch) {
  const Work *work = search->work;
  const Lamp *lamp = search->lamp;
  Hit middle = patch_middle(&patch);
  Point point;
  point_on_triangle(work->world, &middle, &point);
  float radius = 0.67F * fabsf(patch.scale) * point_longest_edge(&point);
  float cosine = facing(search, &point, radius), cell = work_cell_size(work, point.position, radius);
  if (!(cosine > 0) || (lamp && !lamp_may_reach(lamp, point.position, radius))) return;
  if (!lamp && search->per_steradian > 0) lamp = likely_lamp(work, point.position);
  float distance = lamp ? maxf(lamp_ray_to_centre(lamp, point.position).length, radius) : INFINITY;
  float beam = distance < INFINITY ? distance * minf(sqrtf(lamp_solid_angle(lamp)), 1) : INFINITY;
  float shown = work->world->camera.view.orthographic ? INFINITY : cell * (float)work->pyramid->levels->height;
  if (radius > 0.2F * minf(beam, shown) && patch.depth < MAX_DEPTH && search->casters->len < (1 << 22)) {
    for (uint32_t i = 0; i < 4; i++) add_patch(search, patch_quarter(patch, i));
    return;
  }
  Caster caster = {.patch = patch,
                   .area = point_triangle_area(&point) * square(patch.scale),
                   .density = cosine * search->per_steradian / square(distance),
                   .for_size = cosine * search->per_cell / square(cell)};
  if ((caster.density + caster.for_size) * caster.area < 1e30F) g_array_append_val(search->casters, caster);
}

// Neither reason for photons may crowd out the other.
static void add_up(GArray *casters, float budget) {
  Caster *all = (Caster *)(void *)casters->data;
  double for_size = 0;
  for (guint i = 0; i < casters->len; i++) for_size += (double)all[i].for_size * all[i].area;
  for (guint i = 0; i < casters->len; i++)
    all[i].density += all[i].for_size * (float)(budget / greater(for_size, budget));
}

// The darker a polished non-metal is, the less its matte bounce hides the noise of what it throws.
static float strength_of(const StageMaterial *material) {
  float brightness = luminance(vec_at(material->row.base_color));
  return material_is_metallic(material) ? 1 : minf(maxf(0.02F / maxf(brightness, 1e-3F), FAINT), 1);
}

GArray *casters_find(const Work *work, SourceKind kind, const Lamp *lamp, float budget) {
  const World *world = work->world;
  Search search = {.work = work, .lamp = lamp, .casters = g_array_new(false, false, sizeof(Caster))};
  for (unsigned object = 0; object < world->stage->object_count; object++) {
    const StageMaterial *material = stage_material(world->stage, object);
    bool refracts = object_refracts_photons(world, object, lamp);
    if (kind == GLOW ? !world_material(world, object)->is_solid_glass
                     : !refracts && !world_material(world, object)->throws_photons)
      continue;
    const Box *box = &world->geometry.boxes[object];
    if (lamp && !lamp_may_reach(lamp, box->centre, box_radius(box))) continue;
    float strength = refracts ? 1 : strength_of(material);
    float blur = refracts ? 1 : maxf(square(material->row.roughness) / SHARP_ALPHA, 1);
    search.per_cell = 2 * strength * exp2f((float)work->effort) / blur;
    bool has_place = lamp ? !lamp->staged->is_distant : kind == NEARBY_LAMPS;
    search.per_steradian = has_place ? strength * budget / (lamp ? lamp_solid_angle(lamp) : 4 * PI) : 0;
    for (unsigned triangle = 0; triangle < world->stage->objects[object].mesh->index_count / 3; triangle++)
      add_patch(&search, (Patch){.object = object, .triangle = triangle, .scale = 1});
  }
  add_up(search.casters, budget);
  return search.casters;
}

double casters_photons(const GArray *casters) {
  double sum = 0;
  for (guint i = 0; i < casters->len; i++)
    sum += (double)g_array_index(casters, Caster, i).density * g_array_index(casters, Caster, i).area;
  return sum;
}

// Triangles that follow each other have numbers that do.
static uint32_t number_of(const Patch *patch) { return mix_bits(patch->object + patch->code) + patch->triangle; }

int casters_allot(GArray *casters, int count) {
  double all = casters_photons(casters);
  uint32_t end = 0;
  for (guint i = 0; i < casters->len; i++) {
    Caster *caster = &g_array_index(casters, Caster, i);
    float deserved = all > 0 ? (float)((double)caster->density * caster->area * count / all) : 0;
    uint32_t own = (uint32_t)(deserved + golden_fraction(number_of(&caster->patch)));
    caster->end = end += own;
    caster->stands_for = own ? caster->area / (deserved < 1 ? deserved : (float)own) : 0;
  }
  return (int)end;
}

PhotonStart casters_start(const GArray *casters, uint32_t photon) {
  guint low = 0, high = casters->len - 1;
  while (low < high) {
    guint middle = (low + high) / 2;
    if (g_array_index(casters, Caster, middle).end > photon) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  const Caster *caster = &g_array_index(casters, Caster, low);
  return (PhotonStart){caster, mix_bits(number_of(&caster->patch)), photon - (low ? caster[-1].end : 0)};
}
