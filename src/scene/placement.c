#include "scene/placement.h"

// The part of `vector` that is square to the first `count` axes of the frame; zero if only rounding is left.
static Vec3 perpendicular_part(Vec3 vector, const Affine *frame, int count) {
  Vec3 rest = vector;
  for (int i = 0; i < count; i++) rest = v3_step(rest, frame->axis[i], -v3_dot(rest, frame->axis[i]));
  return v3_length(rest) > 1e-9 * v3_length(vector) ? v3_normalize(rest) : v3_all(0);
}

// Gram and Schmidt's method. Where an axis gives no new direction, one square to the later axes stands in.
static Affine orthonormal_frame(const Vec3 axis[3], bool mirrors) {
  Affine frame = {0};
  for (int i = 0; i < 2; i++) {
    const Vec3 candidates[] = {v3_scale(axis[i], mirrors && i == 0 ? -1 : 1),
                               i == 0 ? v3_cross(axis[1], axis[2]) : v3_cross(axis[2], frame.axis[0]), v3(1, 0, 0),
                               v3(0, 1, 0)};
    for (int c = 0; c < 4 && v3_length(frame.axis[i]) == 0; c++)
      frame.axis[i] = perpendicular_part(candidates[c], &frame, i);
  }
  frame.axis[2] = v3_cross(frame.axis[0], frame.axis[1]);
  return frame;
}

// Files hold floats, whose rounding would otherwise show as shear.
static double lean(Vec3 axis, Vec3 along) {
  double amount = v3_dot(axis, along);
  return fabs(amount) > 1e-6 * v3_length(axis) ? amount : 0;
}

Placement placement_from_affine(const Affine *transform) {
  const Vec3 *axis = transform->axis;
  Affine frame = orthonormal_frame(axis, affine_determinant(transform) < 0);
  return (Placement){
      .position = transform->origin,
      .rotation = affine_to_euler(&frame),
      .scale = v3(v3_dot(axis[0], frame.axis[0]), v3_dot(axis[1], frame.axis[1]), v3_dot(axis[2], frame.axis[2])),
      .shear = v3(lean(axis[1], frame.axis[0]), lean(axis[2], frame.axis[0]), lean(axis[2], frame.axis[1]))};
}

Affine placement_to_affine(const Placement *placement) {
  Affine turn = affine_from_euler(placement->rotation);
  Vec3 scale = placement->scale, shear = placement->shear;
  return (Affine){.axis = {v3_scale(turn.axis[0], scale.x), affine_vector(&turn, v3(shear.x, scale.y, 0)),
                           affine_vector(&turn, v3(shear.y, shear.z, scale.z))},
                  .origin = placement->position};
}
