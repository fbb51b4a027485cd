#include "viewer/engine/camera_control.h"

#include "viewer/engine/light_pose.h"

#define STEEPEST 89.5
#define FINEST_MOVE 1e-3  // of the distance to the target; finer digits would only clutter the script

static bool move_camera(Scene *scene, Edits *edits, Vec3 position, Vec3 target, Error *error) {
  g_auto(Arena) arena = {0};
  double step = FINEST_MOVE * v3_distance(position, target);
  Value places[] = {value_vec3(&arena, v3_round(position, step)), value_vec3(&arena, v3_round(target, step))};
  bool target_stays = v3_distance(target, scene->camera->target) == 0;
  return edits_move_camera(edits, scene, "position", &places[0], error) &&
         (target_stays || edits_move_camera(edits, scene, "target", &places[1], error));
}

// Turns the way from the target to the camera about `up`, and raises it, but never over the pole.
static Vec3 turned(const Camera *camera, double around, double upward) {
  Affine frame = camera_frame(camera);
  double elevation = degrees(asin(clamp(v3_dot(frame.axis[2], v3_normalize(camera->up)), -1, 1)));
  Affine tilt = affine_from_axis_angle(frame.axis[0], elevation - clamp(elevation + upward, -STEEPEST, STEEPEST));
  Affine turn = affine_from_axis_angle(camera->up, around);
  return affine_vector(&turn, affine_vector(&tilt, v3_sub(camera->node.position, camera->target)));
}

bool camera_steer(const Sight *sight, Edits *edits, const Order *order, Error *error) {
  Scene *scene = (Scene *)sight->scene;
  Camera camera = *sight->camera;
  if (sight->through) camera.up = scene->camera->up;
  Vec3 position = camera.node.position, target = camera.target;
  double distance = v3_distance(position, target),
         height = 2 * sight->view.half_height * (sight->view.orthographic ? 1 : distance);
  if (order->kind == ORDER_ZOOM && sight->view.orthographic) {
    double zoomed = camera.ortho_height * order->x;
    Value value = value_number(v3_round(v3_all(zoomed), FINEST_MOVE * zoomed).x);
    return sight->through || edits_move_camera(edits, scene, "ortho_height", &value, error);
  }
  if (order->kind == ORDER_ORBIT) position = v3_add(target, turned(&camera, -order->x, order->y));
  if (order->kind == ORDER_TURN) target = v3_sub(position, turned(&camera, -order->x, order->y));
  if (order->kind == ORDER_ZOOM) position = v3_lerp(target, position, order->x);
  if (order->kind == ORDER_PAN || order->kind == ORDER_FLY) {
    Vec3 shift = affine_vector(&sight->view.frame, order->kind == ORDER_PAN
                                                       ? v3(-order->x * height, order->y * height, 0)
                                                       : v3_scale(v3(order->x, order->y, order->z), distance));
    position = v3_add(position, shift);
    target = v3_add(target, shift);
  }
  distance = v3_distance(position, target);
  if (distance < 1e-9 || distance > 1e12) return true;
  if (!sight->through) return move_camera(scene, edits, position, target, error);
  Hand hand = {.edits = edits, .gesture = order->gesture, .step = FINEST_MOVE * distance};
  return hand_pose_light(hand, (Light *)sight->through, (LightPose){.position = position, .focus = target}, error);
}

bool camera_frame_node(Scene *scene, Edits *edits, Node *node, Error *error) {
  Bounds bounds = node ? node_bounds_to_frame(node) : bounds_empty();
  if (bounds_is_empty(bounds)) bounds = scene_bounds(scene);
  if (bounds_is_empty(bounds)) return true;
  g_auto(Arena) arena = {0};
  Value fields = camera_fields_framing(scene->camera, scene->settings->size, bounds, &arena);
  const Value *height = value_get(&fields, "ortho_height");
  Vec3 position, target;
  return value_to_numbers(value_get(&fields, "position"), position.at, 3) &&
         value_to_numbers(value_get(&fields, "target"), target.at, 3) &&
         move_camera(scene, edits, position, target, error) &&
         (!height || edits_move_camera(edits, scene, "ortho_height", height, error));
}
