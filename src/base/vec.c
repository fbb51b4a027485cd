#include "base/vec.h"

Vec3 v3_round(Vec3 a, double step) {
  double per_unit = pow(10, ceil(-log10(greater(step, 1e-17))));
  for (int i = 0; i < 3; i++) a.at[i] = round(a.at[i] * per_unit) / per_unit + 0.0;  // the sum turns -0 into 0
  return a;
}

Affine affine_multiply(const Affine *outer, const Affine *inner) {
  Affine product = {.origin = affine_point(outer, inner->origin)};
  for (int i = 0; i < 3; i++) product.axis[i] = affine_vector(outer, inner->axis[i]);
  return product;
}

Affine affine_inverse(const Affine *m) {
  double determinant = affine_determinant(m);
  if (determinant == 0) return affine_identity();
  Affine inverse = {0};
  for (int row = 0; row < 3; row++) {
    Vec3 cofactors = v3_cross(m->axis[(row + 1) % 3], m->axis[(row + 2) % 3]);
    for (int column = 0; column < 3; column++) inverse.axis[column].at[row] = cofactors.at[column] / determinant;
  }
  inverse.origin = v3_scale(affine_vector(&inverse, m->origin), -1);
  return inverse;
}

Affine affine_from_euler(Vec3 angles) {
  if (angles.x == 0 && angles.y == 0 && angles.z == 0) return affine_identity();
  double sx = sin(radians(angles.x)), cx = cos(radians(angles.x));
  double sy = sin(radians(angles.y)), cy = cos(radians(angles.y));
  double sz = sin(radians(angles.z)), cz = cos(radians(angles.z));
  return (Affine){.axis = {v3(cy * cz, cy * sz, -sy), v3(sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy),
                           v3(cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy)}};
}

Vec3 affine_to_euler(const Affine *rotation) {
  const Vec3 *axis = rotation->axis;
  double cy = hypot(axis[0].x, axis[0].y);
  // At Y = ±90° the other two angles turn about one axis, so Z is free. X is solved given Z, which is exact there
  // too.
  double z = cy > 1e-9 ? atan2(axis[0].y, axis[0].x) : 0;
  double x = atan2(sin(z) * axis[2].x - cos(z) * axis[2].y, cos(z) * axis[1].y - sin(z) * axis[1].x);
  return v3(degrees(x) + 0.0, degrees(atan2(-axis[0].z, cy)) + 0.0, degrees(z) + 0.0);
}

// Rodrigues' formula.
Affine affine_from_axis_angle(Vec3 axis, double angle) {
  Vec3 k = v3_normalize(axis);
  double s = sin(radians(angle)), c = cos(radians(angle));
  Affine rotation = affine_identity();
  for (int i = 0; i < 3; i++) {
    Vec3 v = rotation.axis[i];
    rotation.axis[i] = v3_step(v3_step(v3_scale(v, c), v3_cross(k, v), s), k, v3_dot(k, v) * (1 - c));
  }
  return rotation;
}

Affine affine_looking(Vec3 origin, Vec3 forward, Vec3 up) {
  Vec3 back = v3_length(forward) > 0 ? v3_normalize(v3_scale(forward, -1)) : v3(0, 0, 1);
  Vec3 right = v3_cross(v3_normalize(up), back);
  // Straight down shows -Z at the top, as a camera that tilted there from +Z would.
  if (v3_length(right) < 1e-9) right = v3_cross(fabs(back.y) > 0.5 ? v3(0, 0, -back.y) : v3(0, 1, 0), back);
  right = v3_normalize(right);
  return (Affine){.axis = {right, v3_cross(back, right), back}, .origin = origin};
}

Bounds bounds_transformed(Bounds b, const Affine *m) {
  if (bounds_is_empty(b)) return b;
  Vec3 centre = affine_point(m, bounds_centre(b)), size = bounds_size(b), reach = v3_all(0);
  for (int i = 0; i < 3; i++) reach = v3_step(reach, v3_abs(m->axis[i]), size.at[i] / 2);
  return (Bounds){v3_sub(centre, reach), v3_add(centre, reach)};
}

Affine affine_from_quaternion(const double xyzw[4]) {
  double x = xyzw[0], y = xyzw[1], z = xyzw[2], w = xyzw[3], norm = x * x + y * y + z * z + w * w;
  double s = norm > 0 ? 2 / norm : 0;
  return (Affine){.axis = {v3(1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w)),
                           v3(s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w)),
                           v3(s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y))}};
}
