#include "trace/indirect/inner_glow.h"

#include "base/parallel.h"
#include "rays/patch.h"
#include "trace/indirect/walks.h"

enum { PLACES = 4096, WALKS_OF_A_PLACE = 4 };

typedef struct Place {
  Hit hit;
  bool is_inside_out;  // its object's faces look inwards
} Place;

typedef struct Job {
  const Work *work;
  GArray *places;
  float area;  // that each stands for
  Photon *photons;
} Job;

// Returns the area of all such triangles. Unless `places` is NULL, it gets one on them for each `spacing` of area.
static double visit_triangles(const Work *work, double spacing, GArray *places) {
  const World *world = work->world;
  double area = 0;
  for (unsigned object = 0; object < world->stage->object_count; object++) {
    unsigned count =
        world_material(world, object)->may_hold_lamps ? world->stage->objects[object].mesh->index_count / 3 : 0;
    double volume = 0;  // three times its own, with a sign
    guint first = places ? places->len : 0;
    for (Patch patch = {.object = object, .scale = 1}; patch.triangle < count; patch.triangle++) {
      Hit middle = patch_middle(&patch);
      Point point;
      point_on_triangle(world, &middle, &point);
      area += point_triangle_area(&point);
      volume +=
          point_triangle_area(&point) * dot(point.position - world->geometry.boxes[object].centre, point.face);
      while (places && (places->len + 0.5) * spacing < area) {
        vec4 random = work->points[2 * places->len];
        Place place = {patch_place(&patch, random[0], random[1])};
        g_array_append_val(places, place);
      }
    }
    for (guint i = first; places && i < places->len; i++)
      g_array_index(places, Place, i).is_inside_out = volume < 0;
  }
  return area;
}

static void walk_places(void *user, int first, int end) {
  const Job *job = user;
  for (int i = first; i < end; i++) {
    Point point;
    const Place *place = &g_array_index(job->places, Place, i);
    point_on_triangle(job->work->world, &place->hit, &point);
    if (place->is_inside_out) point_turn_over(&point);
    vec3 outside = point.position + point.face * point.margin;
    vec3 luminance =
        walks_glow(job->work, &point, (uint32_t)i, WALKS_OF_A_PLACE) * albedos_at(job->work->world, &point).sunk;
    job->photons[i] = (Photon){outside, outside, point.smooth, .near = luminance * job->area};
  }
}

float inner_glow_add_photons(const Work *work, GArray *photons) {
  double area = work->world->materials.any_subsurface ? visit_triangles(work, 0, NULL) : 0;
  if (!(area > 0 && area < 1e30)) return 0;
  g_autoptr(GArray) places = g_array_new(false, false, sizeof(Place));
  visit_triangles(work, area / PLACES, places);
  g_autofree Photon *all = g_new(Photon, places->len);
  parallel_ranges((int)places->len, 64, walk_places, &(Job){work, places, (float)(area / PLACES), all});
  for (const Photon *photon = all; photon < all + places->len; photon++)
    if (total(photon->near) > 0 && total(photon->near) < 1e30F) g_array_append_vals(photons, photon, 1);
  return (float)area;
}
