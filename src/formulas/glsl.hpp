// As much of GLSL as the shared shaders use, for a C++ compiler. glsl_to_cpp.sed does what this cannot.
#pragma once

#include <cmath>

#include "formulas/lanes.h"

namespace glsl {

template <int N>
struct Vector {
  Lanes lanes;

  Vector() = default;
  Vector(Lanes all) : lanes(all) {}
  explicit Vector(float all) : lanes{all, all, all, all} {}
  Vector(float x, float y, float z = 0, float w = 0) : lanes{x, y, z, w} {}
  template <int M>
  explicit Vector(Vector<M> longer) : lanes(longer.lanes) {}
  Vector operator-() const { return -lanes; }

#define GLSL_OPERATOR(op)                                                      \
  friend Vector operator op(Vector a, Vector b) { return a.lanes op b.lanes; } \
  friend Vector operator op(Vector a, float b) { return a.lanes op b; }        \
  friend Vector operator op(float a, Vector b) { return a op b.lanes; }        \
  void operator op##=(Vector b) { lanes = lanes op b.lanes; }                  \
  void operator op##=(float b) { lanes = lanes op b; }
  GLSL_OPERATOR(+)
  GLSL_OPERATOR(-)
  GLSL_OPERATOR(*)
  GLSL_OPERATOR(/)
};

using vec2 = Vector<2>;
using vec3 = Vector<3>;
using vec4 = Vector<4>;

struct mat3 {
  float by_columns[9];

  vec3 operator*(vec3 v) const {
    const float *m = by_columns;
    return vec3(m[0], m[1], m[2]) * v.lanes[0] + vec3(m[3], m[4], m[5]) * v.lanes[1] +
           vec3(m[6], m[7], m[8]) * v.lanes[2];
  }
};
#define mat3(...) (mat3{{__VA_ARGS__}})

// Its functions are declared by GLSL_FUNCTIONS in the namespace of the shaders, where they hide those of <math.h>.
// clang-format off
#define GLSL_NAMES(X) \
  X(abs) X(atan) X(clamp) X(cos) X(cross) X(dot) X(exp) X(fract) X(inversesqrt) X(length) X(log) \
  X(log2) X(mat3) X(max) X(min) X(mix) X(normalize) X(pow) X(reflect) X(sin) X(smoothstep) X(sqrt)
// clang-format on
#define GLSL_USING(name) using glsl::name;
#define GLSL_FUNCTIONS GLSL_NAMES(GLSL_USING)

inline float min(float a, float b) { return a < b ? a : b; }
inline float max(float a, float b) { return a > b ? a : b; }
inline float atan(float y, float x) { return std::atan2(y, x); }
inline float pow(float base, float exponent) { return std::pow(base, exponent); }
inline float fract(float x) { return x - std::floor(x); }
inline float inversesqrt(float x) { return 1 / std::sqrt(x); }

#define GLSL_EACH_LANE(name)                          \
  inline float name(float x) { return std::name(x); } \
  inline vec3 name(vec3 v) { return {name(v.lanes[0]), name(v.lanes[1]), name(v.lanes[2])}; }
GLSL_EACH_LANE(abs)
GLSL_EACH_LANE(cos)
GLSL_EACH_LANE(exp)
GLSL_EACH_LANE(log)
GLSL_EACH_LANE(log2)
GLSL_EACH_LANE(sin)
GLSL_EACH_LANE(sqrt)

inline vec3 min(vec3 a, vec3 b) { return a.lanes < b.lanes ? a.lanes : b.lanes; }
inline vec3 max(vec3 a, vec3 b) { return a.lanes > b.lanes ? a.lanes : b.lanes; }
inline vec3 min(vec3 a, float b) { return min(a, vec3(b)); }
inline vec3 max(vec3 a, float b) { return max(a, vec3(b)); }
inline vec3 pow(vec3 a, vec3 b) {
  return {pow(a.lanes[0], b.lanes[0]), pow(a.lanes[1], b.lanes[1]), pow(a.lanes[2], b.lanes[2])};
}

template <typename T>
T clamp(T x, float low, float high) {
  return min(max(x, low), high);
}

template <typename T, typename Share>
T mix(T a, T b, Share share) {
  return a * (1.0F - share) + b * share;
}

inline float smoothstep(float from, float to, float x) {
  float t = clamp((x - from) / (to - from), 0, 1);
  return t * t * (3 - 2 * t);
}

template <int N>
float dot(Vector<N> a, Vector<N> b) {
  Lanes products = a.lanes * b.lanes;
  float sum = products[0];
  for (int i = 1; i < N; i++) sum += products[i];
  return sum;
}

template <int N>
float length(Vector<N> v) {
  return sqrt(dot(v, v));
}

template <int N>
Vector<N> normalize(Vector<N> v) {
  return v * inversesqrt(dot(v, v));
}

inline vec3 cross(vec3 a, vec3 b) {
  auto turned = [](vec3 v) { return vec3(__builtin_shufflevector(v.lanes, v.lanes, 1, 2, 0, 3)); };
  return turned(a * turned(b) - turned(a) * b);
}

inline vec3 reflect(vec3 incident, vec3 normal) { return incident - 2 * dot(normal, incident) * normal; }

}  // namespace glsl

using glsl::vec2;
using glsl::vec3;
using glsl::vec4;
