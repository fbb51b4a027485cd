// Vectors, affine transforms and boxes in doubles. The world is held in these; cglm's floats take over once the
// camera's position has been subtracted.
#pragma once

#include <math.h>
#include <stdbool.h>

typedef union Vec3 {
  struct {
    double x, y, z;
  };
  double at[3];
} Vec3;

typedef struct Affine {
  Vec3 axis[3];  // where X, Y and Z go
  Vec3 origin;
} Affine;

typedef struct Bounds {
  Vec3 min, max;
} Bounds;

static inline double radians(double angle) { return angle * (M_PI / 180); }
static inline double degrees(double angle) { return angle * (180 / M_PI); }
static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double clamp(double x, double low, double high) { return lesser(greater(x, low), high); }
static inline double lerp(double a, double b, double t) { return a + (b - a) * t; }
static inline double smoothstep(double from, double to, double x) {
  double t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

static inline Vec3 v3(double x, double y, double z) { return (Vec3){{x, y, z}}; }
static inline Vec3 v3_all(double s) { return v3(s, s, s); }
static inline Vec3 v3_from_floats(const float *f) { return v3(f[0], f[1], f[2]); }
static inline Vec3 v3_add(Vec3 a, Vec3 b) { return v3(a.x + b.x, a.y + b.y, a.z + b.z); }
static inline Vec3 v3_sub(Vec3 a, Vec3 b) { return v3(a.x - b.x, a.y - b.y, a.z - b.z); }
static inline Vec3 v3_mul(Vec3 a, Vec3 b) { return v3(a.x * b.x, a.y * b.y, a.z * b.z); }
static inline Vec3 v3_scale(Vec3 a, double s) { return v3(a.x * s, a.y * s, a.z * s); }
static inline Vec3 v3_step(Vec3 from, Vec3 along, double s) { return v3_add(from, v3_scale(along, s)); }
static inline Vec3 v3_lerp(Vec3 a, Vec3 b, double t) { return v3_step(a, v3_sub(b, a), t); }
static inline Vec3 v3_min(Vec3 a, Vec3 b) { return v3(lesser(a.x, b.x), lesser(a.y, b.y), lesser(a.z, b.z)); }
static inline Vec3 v3_max(Vec3 a, Vec3 b) { return v3(greater(a.x, b.x), greater(a.y, b.y), greater(a.z, b.z)); }
static inline Vec3 v3_abs(Vec3 a) { return v3(fabs(a.x), fabs(a.y), fabs(a.z)); }
// To the power of ten at or below `step`.
Vec3 v3_round(Vec3 a, double step);
static inline double v3_largest(Vec3 a) { return greater(a.x, greater(a.y, a.z)); }
static inline double v3_dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline double v3_length(Vec3 a) { return sqrt(v3_dot(a, a)); }
static inline double v3_distance(Vec3 a, Vec3 b) { return v3_length(v3_sub(a, b)); }
static inline Vec3 v3_cross(Vec3 a, Vec3 b) {
  return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}
// The zero vector stays zero.
static inline Vec3 v3_normalize(Vec3 a) {
  double length = v3_length(a);
  return length > 0 ? v3(a.x / length, a.y / length, a.z / length) : a;
}
static inline void v3_store(Vec3 a, float *f) {
  for (int i = 0; i < 3; i++) f[i] = (float)a.at[i];
}

static inline Affine affine_scaling(Vec3 s) {
  return (Affine){.axis = {v3(s.x, 0, 0), v3(0, s.y, 0), v3(0, 0, s.z)}};
}
static inline Affine affine_identity(void) { return affine_scaling(v3_all(1)); }
static inline Vec3 affine_vector(const Affine *m, Vec3 v) {
  return v3_step(v3_step(v3_scale(m->axis[0], v.x), m->axis[1], v.y), m->axis[2], v.z);
}
static inline Vec3 affine_point(const Affine *m, Vec3 p) { return v3_add(affine_vector(m, p), m->origin); }
static inline double affine_determinant(const Affine *m) {
  return v3_dot(m->axis[0], v3_cross(m->axis[1], m->axis[2]));
}
// The components of a vector, and the coordinates of a point, in an orthonormal frame.
static inline Vec3 frame_vector(const Affine *frame, Vec3 v) {
  return v3(v3_dot(v, frame->axis[0]), v3_dot(v, frame->axis[1]), v3_dot(v, frame->axis[2]));
}
static inline Vec3 frame_point(const Affine *frame, Vec3 p) {
  return frame_vector(frame, v3_sub(p, frame->origin));
}

Affine affine_multiply(const Affine *outer, const Affine *inner);
Affine affine_inverse(const Affine *m);  // the identity, for a transform that flattens space
Affine affine_from_euler(Vec3 angles);   // degrees about X, then Y, then Z
Vec3 affine_to_euler(const Affine *rotation);
Affine affine_from_axis_angle(Vec3 axis, double angle);
Affine affine_from_quaternion(const double xyzw[4]);  // of any length; zero gives the identity
// An orthonormal frame at `origin` whose -Z is `forward`. An `up` along `forward` is replaced.
Affine affine_looking(Vec3 origin, Vec3 forward, Vec3 up);

static inline Bounds bounds_empty(void) { return (Bounds){v3_all(INFINITY), v3_all(-INFINITY)}; }
static inline bool bounds_is_empty(Bounds b) { return b.min.x > b.max.x || b.min.y > b.max.y || b.min.z > b.max.z; }
static inline Bounds bounds_add(Bounds b, Vec3 p) { return (Bounds){v3_min(b.min, p), v3_max(b.max, p)}; }
static inline Bounds bounds_union(Bounds a, Bounds b) {
  return (Bounds){v3_min(a.min, b.min), v3_max(a.max, b.max)};
}
static inline Vec3 bounds_centre(Bounds b) { return v3_scale(v3_add(b.min, b.max), 0.5); }
static inline Vec3 bounds_size(Bounds b) { return v3_sub(b.max, b.min); }
static inline Vec3 bounds_corner(Bounds b, int index) {
  return v3(index & 1 ? b.max.x : b.min.x, index & 2 ? b.max.y : b.min.y, index & 4 ? b.max.z : b.min.z);
}
static inline double bounds_distance(Bounds b, Vec3 p) { return v3_distance(p, v3_min(v3_max(p, b.min), b.max)); }
Bounds bounds_transformed(Bounds b, const Affine *m);
