#include "trace/camera.h"

TraceCamera trace_camera_of(const Stage *stage, const Geometry *geometry) {
  TraceCamera camera = {.view = stage->viewpoint, .far = stage->far > 0 ? stage->far : INFINITY};
  // A distant camera's rays start just before the objects, where floats are finer.
  double nearest = INFINITY;
  for (int i = 0; stage->object_count && i < 8; i++)
    nearest = lesser(nearest, -frame_point(&camera.view.frame, bounds_corner(geometry->bounds, i)).z);
  camera.near = greater(
      stage->near, stage->object_count ? 0.9999 * nearest - 1e-4 * v3_length(bounds_size(geometry->bounds)) : 0);
  camera.view.frame.origin = v3_sub(camera.view.frame.origin, geometry->origin);
  return camera;
}

Ray trace_camera_ray(const TraceCamera *camera, double x, double y, vec2 lens) {
  const Viewpoint *view = &camera->view;
  Vec3 on_film = v3((2 * x / view->width - 1) * view->half_width + view->shift[0],
                    (1 - 2 * y / view->height) * view->half_height + view->shift[1], 0);
  Vec3 from = view->orthographic ? on_film : v3_all(0);
  Vec3 slope = view->orthographic ? v3(0, 0, -1) : v3(on_film.x, on_film.y, -1);  // for a metre of depth
  if (view->lens_radius > 0) {
    Vec3 aside = v3_scale(vec_widened(on_cone(sqrtf(lens[0]), 0, lens[1])), view->lens_radius);
    from = v3_add(from, aside);
    slope = v3_step(slope, aside, -1 / view->focus);
  }
  double stretch = v3_length(slope);
  return (Ray){.from = vec_of(affine_point(&view->frame, v3_step(from, slope, camera->near))),
               .way = vec_of(affine_vector(&view->frame, v3_scale(slope, 1 / stretch))),
               .length = (float)(greater(camera->far - camera->near, 0) * stretch)};
}
