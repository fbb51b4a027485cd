// Moving the camera, and dragging lights in its view.
#include "render/overlay.h"
#include "viewer/engine_state.h"

#define STEEPEST 89.5

// To a hundred-thousandth of `scale`, so that what is copied out is short.
static Value tidy(Vec3 vector, double scale, Arena *arena) {
  return value_vec3(arena, v3_round(vector, scale * 1e-5));
}

static void move_to(Engine *engine, Vec3 position, Vec3 target) {
  g_auto(Arena) arena = {0};
  double distance = v3_distance(position, target);
  Value places[] = {tidy(position, distance, &arena), tidy(target, distance, &arena)};
  if (distance < 1e-9 || distance > 1e12) return;
  edits_pin_value(engine, engine->camera, "camera", "position", &places[0]);
  edits_pin_value(engine, engine->camera, "camera", "target", &places[1]);
}

// Turns the way from the target to the camera about `up`, and raises it, but never over the pole.
static Vec3 turned(const Camera *camera, double around, double upward) {
  Affine frame = camera_frame(camera);
  double elevation = degrees(asin(clamp(v3_dot(frame.axis[2], v3_normalize(camera->up)), -1, 1)));
  Affine tilt = affine_from_axis_angle(frame.axis[0], elevation - clamp(elevation + upward, -STEEPEST, STEEPEST));
  Affine turn = affine_from_axis_angle(camera->up, around);
  return affine_vector(&turn, affine_vector(&tilt, v3_sub(camera->node.position, camera->target)));
}

static void frame_selection(Engine *engine) {
  const Scene *scene = engine_scene(engine);
  const Thing *selected = engine_selected(engine);
  Bounds bounds = selected && thing_node(selected) ? node_bounds_to_frame(thing_node(selected)) : bounds_empty();
  if (bounds_is_empty(bounds)) bounds = scene_bounds(scene);
  if (bounds_is_empty(bounds)) return;
  g_auto(Arena) arena = {0};
  Value fields = camera_fields_framing(scene->camera, scene->settings->size, bounds, &arena);
  for (size_t i = 0; i < fields.count; i++)
    edits_pin_value(engine, engine->camera, "camera", fields.items[i].key, &fields.items[i]);
}

static void reset(Engine *engine) {
  g_ptr_array_set_size(engine->camera, 0);
  if (edits_touch_thing(engine, &engine_scene(engine)->camera->node.thing)) edits_begin_gesture(engine, 0);
  for (guint i = engine->edits->len; i-- > 0;)
    if (g_str_has_prefix(((Pin *)engine->edits->pdata[i])->name, "camera."))
      g_ptr_array_remove_index(engine->edits, i);
  engine->needs_load = true;
}

void camera_obey(Engine *engine, const Order *order) {
  const Camera *camera = engine_scene(engine)->camera;
  Viewpoint view = camera_viewpoint(camera, engine_scene(engine)->settings->size);
  Vec3 position = camera->node.position, target = camera->target;
  double distance = v3_distance(position, target),
         height = 2 * view.half_height * (view.orthographic ? 1 : distance);
  Vec3 shift =
      affine_vector(&view.frame, order->kind == ORDER_PAN ? v3(-order->x * height, order->y * height, 0)
                                                          : v3_scale(v3(order->x, order->y, order->z), distance));
  Value zoomed = value_number(camera->ortho_height * order->x);
  switch (order->kind) {
    case ORDER_ORBIT: move_to(engine, v3_add(target, turned(camera, -order->x, order->y)), target); break;
    case ORDER_LOOK: move_to(engine, position, v3_sub(position, turned(camera, -order->x, order->y))); break;
    case ORDER_PAN:
    case ORDER_FLY: move_to(engine, v3_add(position, shift), v3_add(target, shift)); break;
    case ORDER_ZOOM:
      if (view.orthographic) edits_pin_value(engine, engine->camera, "camera", "ortho_height", &zoomed);
      if (!view.orthographic) move_to(engine, v3_lerp(target, position, order->x), target);
      break;
    case ORDER_FRAME: frame_selection(engine); break;
    case ORDER_RESET_CAMERA: reset(engine); break;
    default: break;
  }
}

// The marker stays on its half, near or far, of the sky's sphere.
static Vec3 sky_direction(const Viewpoint *view, Vec3 focus, Vec3 pixel, Vec3 to_light) {
  double radius = overlay_sky_radius(view, focus);
  pixel.z = viewpoint_project(view, v3_step(focus, to_light, radius)).z;
  Vec3 on_sky = v3_scale(frame_vector(&view->frame, v3_sub(viewpoint_unproject(view, pixel), focus)), 1 / radius);
  on_sky.z = copysign(sqrt(greater(1 - on_sky.x * on_sky.x - on_sky.y * on_sky.y, 1e-6)),
                      v3_dot(to_light, view->frame.axis[2]));
  return v3_normalize(affine_vector(&view->frame, on_sky));
}

void camera_drag_light(Engine *engine, const Order *order) {
  const Scene *scene = engine_scene(engine);
  const Thing *thing = scene_find_thing(scene, order->name);
  if (!thing || !g_str_equal(thing->type->family, "light")) return;
  const Light *light = (const Light *)thing;
  Viewpoint view = camera_viewpoint(scene->camera, scene->settings->size);
  Affine world = node_world(&light->node), parent = node_parent_world(&light->node),
         from_world = affine_inverse(&parent);
  Vec3 pixel = v3(order->x * view.width, order->y * view.height, viewpoint_project(&view, world.origin).z);
  Vec3 to_light = sky_direction(&view, scene->camera->target, pixel, v3_scale(light_direction(light, &world), -1));
  Vec3 local = light_is_distant(light) ? v3_normalize(affine_vector(&from_world, to_light))
                                       : affine_point(&from_world, viewpoint_unproject(&view, pixel));
  g_auto(Arena) arena = {0};
  g_autofree char *name = edits_name_for(scene, thing);
  Value place = tidy(local, light_is_distant(light) ? 100 : 100 * pixel.z, &arena);
  Value angles = tidy(v3(degrees(asin(clamp(local.y, -1, 1))), degrees(atan2(local.x, -local.z)), 0), 1e4, &arena);
  edits_begin_gesture(engine, order->gesture);
  if (light_kind(light) == LIGHT_SUN) {
    edits_pin_value(engine, engine->edits, name, "elevation", &angles.items[0]);
    edits_pin_value(engine, engine->edits, name, "azimuth", &angles.items[1]);
  } else {
    edits_pin_value(engine, engine->edits, name, light_is_distant(light) ? "to_light" : "position", &place);
  }
}
