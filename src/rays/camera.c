#include "rays/camera.h"

RayCamera ray_camera_of(const Stage *stage, const Viewpoint *view, const Geometry *geometry) {
  RayCamera camera = {.view = *view, .far = stage->far > 0 ? stage->far : INFINITY};
  // A distant camera's rays start just before the objects and the fog, where floats are finer.
  Bounds all = geometry->bounds;
  for (guint i = 0; i < stage->fog_count; i++)
    all = bounds_union(all, bounds_transformed((Bounds){v3_all(-0.5), v3_all(0.5)}, &stage->fogs[i].world));
  bool looks_ahead = !bounds_is_empty(all) && camera.view.lens == LENS_PINHOLE;
  double nearest = INFINITY;
  for (int i = 0; looks_ahead && i < 8; i++)
    nearest = lesser(nearest, -frame_point(&camera.view.frame, bounds_corner(all, i)).z);
  camera.near = greater(stage->near, looks_ahead ? 0.9999 * nearest - 1e-4 * v3_length(bounds_size(all)) : 0);
  camera.view.frame.origin = v3_sub(camera.view.frame.origin, geometry->origin);
  return camera;
}

// A wide lens has no plane of its own, so its opening faces each ray.
static Vec3 on_aperture(const Viewpoint *view, Vec3 slope, const double lens[2]) {
  Vec3 aside = v3(lens[0], lens[1], 0);
  if (view->lens == LENS_PINHOLE) return aside;
  Affine facing = affine_looking(v3_all(0), slope, v3(0, 1, 0));
  return affine_vector(&facing, aside);
}

static inline RayFan fan_of_one(const RayCamera *camera, double x, double y, const double lens[2]) {
  const Viewpoint *view = &camera->view;
  Vec3 slope, from = v3_all(0);
  if (!viewpoint_direction(view, x, y, &slope)) return (RayFan){.slope = vec(0, 0, -1), .depth = -1};
  if (view->orthographic) {
    from = v3(slope.x, slope.y, 0);
    slope = v3(0, 0, -1);
  }
  if (view->lens_radius > 0) {
    Vec3 aside = on_aperture(view, slope, lens);
    from = v3_add(from, aside);
    slope = v3_step(slope, aside, -1 / view->focus);
  }
  return (RayFan){.origin = vec_of(affine_point(&view->frame, v3_step(from, slope, camera->near))),
                  .slope = vec_of(affine_vector(&view->frame, slope)),
                  .depth = (float)greater(camera->far - camera->near, 0)};
}

Ray camera_ray(const RayCamera *camera, double x, double y, const double lens[2]) {
  RayFan fan = fan_of_one(camera, x, y, lens);
  float stretch = length(fan.slope);
  return (Ray){.origin = fan.origin, .direction = fan.slope / stretch, .length = fan.depth * stretch};
}

RayFan camera_fan(const RayCamera *camera, double x, double y, double spacing, const double lens[2]) {
  const Viewpoint *view = &camera->view;
  RayFan fan = fan_of_one(camera, x, y, lens);
  const double on_film[2] = {2 * view->half_width / view->width, -2 * view->half_height / view->height};
  for (int i = 0; i < 2; i++) {
    Vec3 step = v3_scale(view->frame.axis[i], on_film[i] * spacing);
    fan.origin_steps[i] = vec_of(v3_scale(step, view->orthographic ? 1 : camera->near));
    fan.slope_steps[i] = view->orthographic ? splat(0) : vec_of(step);
  }
  return fan;
}
