// Arithmetic on the shaders' vectors. The compiler gives them + - * and /, also with a float on one side.
#pragma once

#include <math.h>
#ifdef __SSE2__
#include <emmintrin.h>
#endif

#include "base/vec.h"
#include "formulas/surface.h"

#define BELOW_ONE 0x1.fffffep-1F

typedef int32_t LaneMask __attribute__((vector_size(16)));  // what comparing two vectors gives

static inline vec3 vec(float x, float y, float z) { return (vec3){x, y, z, 0}; }
static inline Lanes splat(float all) { return (Lanes){all, all, all, all}; }
static inline vec3 vec_of(Vec3 v) { return vec((float)v.x, (float)v.y, (float)v.z); }
static inline vec3 vec_at(const float *three) { return vec(three[0], three[1], three[2]); }
static inline void vec_store(float *three, vec3 v) {
  for (int i = 0; i < 3; i++) three[i] = v[i];
}
static inline Vec3 vec_to_doubles(vec3 v) { return v3(v[0], v[1], v[2]); }

// Unlike fminf and fmaxf, these are one instruction.
static inline float minf(float a, float b) { return a < b ? a : b; }
static inline float maxf(float a, float b) { return a > b ? a : b; }
static inline float square(float x) { return x * x; }
static inline float safe_sqrt(float x) { return sqrtf(maxf(x, 0)); }

static inline Lanes lanes_where(LaneMask mask, Lanes a, Lanes b) {
  return (Lanes)((mask & (LaneMask)a) | (~mask & (LaneMask)b));
}
static inline Lanes lanes_abs(Lanes a) { return (Lanes)((LaneMask)a & INT32_MAX); }
#ifdef __SSE2__
static inline Lanes lanes_min(Lanes a, Lanes b) { return _mm_min_ps(a, b); }
static inline Lanes lanes_max(Lanes a, Lanes b) { return _mm_max_ps(a, b); }
static inline Lanes lanes_sqrt(Lanes a) { return _mm_sqrt_ps(a); }
#else
static inline Lanes lanes_min(Lanes a, Lanes b) { return lanes_where(a < b, a, b); }
static inline Lanes lanes_max(Lanes a, Lanes b) { return lanes_where(a > b, a, b); }
static inline Lanes lanes_sqrt(Lanes a) { return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])}; }
#endif

static inline float total(vec3 v) { return v[0] + v[1] + v[2]; }
static inline float sum_of_four(Lanes lanes) { return total(lanes) + lanes[3]; }
static inline vec3 if_finite(vec3 light) { return total(light) < 1e30F ? light : splat(0); }
static inline float largest(vec3 v) { return maxf(v[0], maxf(v[1], v[2])); }
static inline float dot(vec3 a, vec3 b) { return total(a * b); }
// Writing to the lane itself would go through memory, and stall the next read.
static inline vec4 with_last(vec3 v, float last) { return __builtin_shufflevector(v, splat(last), 0, 1, 2, 4); }
static inline Lanes within_unit(Lanes v) { return lanes_min(lanes_max(v, splat(0)), splat(1)); }
static inline float luminance(vec3 color) { return dot(color, vec(0.2126F, 0.7152F, 0.0722F)); }
static inline float length(vec3 v) { return sqrtf(dot(v, v)); }
static inline vec3 normalize(vec3 v) { return v * (1 / sqrtf(maxf(dot(v, v), 1e-30F))); }
// For a vector whose square may be beyond a float's range. Zero stays zero.
static inline vec3 normalize_any_size(vec3 v) {
  float squared = dot(v, v);
  if (squared > 1e-30F && squared < 1e30F) return v * (1 / sqrtf(squared));
  return normalize(v / maxf(largest(lanes_abs(v)), 1e-37F));
}
static inline vec3 turned_lanes(vec3 v) { return __builtin_shufflevector(v, v, 1, 2, 0, 3); }
static inline vec3 cross(vec3 a, vec3 b) { return turned_lanes(a * turned_lanes(b) - turned_lanes(a) * b); }
// Of a direction that points away from the surface, as the result does.
static inline vec3 reflect(vec3 direction, vec3 normal) {
  return normal * (2 * dot(direction, normal)) - direction;
}
// e to the minus each.
static inline vec3 exp_minus(vec3 depth) { return vec(expf(-depth[0]), expf(-depth[1]), expf(-depth[2])); }

// Orthonormal axes. In a surface's, z is its normal.
typedef struct Basis {
  vec3 x, y, z;
} Basis;

// Duff et al. 2017.
static inline Basis basis_about(vec3 z) {
  float sign = copysignf(1, z[2]), a = -1 / (sign + z[2]), b = z[0] * z[1] * a;
  return (Basis){vec(1 + sign * z[0] * z[0] * a, sign * b, -sign * z[0]), vec(b, sign + z[1] * z[1] * a, -z[1]), z};
}
static inline vec3 basis_out(const Basis *b, vec3 local) {
  return b->x * local[0] + b->y * local[1] + b->z * local[2];
}
static inline vec3 basis_in(const Basis *b, vec3 direction) {
  return vec(dot(direction, b->x), dot(direction, b->y), dot(direction, b->z));
}

// The point of the unit circle at this share of a turn, from 0 to 1. Taylor's series of half the angle, doubled, is
// good to 1e-6, and several times as quick as sincosf.
static inline vec2 on_circle(float turn) {
  float x = PI * (turn - 0.5F), xx = x * x;
  Lanes sum = (Lanes){-1 / 3628800.0F, -1 / 39916800.0F} * xx + (Lanes){1 / 40320.0F, 1 / 362880.0F};
  sum = (sum * xx + (Lanes){-1 / 720.0F, -1 / 5040.0F}) * xx + (Lanes){1 / 24.0F, 1 / 120.0F};
  sum = (sum * xx + (Lanes){-1 / 2.0F, -1 / 6.0F}) * xx + 1;
  float cosine = sum[0], sine = sum[1] * x;
  return (vec2){sine * sine - cosine * cosine, -2 * sine * cosine};
}

// The same for four turns at once.
static inline void lanes_on_circle(Lanes turns, Lanes *cosines, Lanes *sines) {
  Lanes x = PI * (turns - 0.5F), xx = x * x;
  Lanes cosine =
      1 + xx * (-1 / 2.0F + xx * (1 / 24.0F + xx * (-1 / 720.0F + xx * (1 / 40320.0F - xx * (1 / 3628800.0F)))));
  Lanes sine =
      x * (1 + xx * (-1 / 6.0F +
                     xx * (1 / 120.0F + xx * (-1 / 5040.0F + xx * (1 / 362880.0F - xx * (1 / 39916800.0F))))));
  *cosines = sine * sine - cosine * cosine;
  *sines = -2 * sine * cosine;
}

// Picks one of a row of things by their weights, in one pass and with one random number, which it renews. `sum`
// starts at 0. The last for which this is true is the one.
static inline bool reservoir_takes(float *sum, float *random, float weight) {
  if (!(weight > 0)) return false;
  *sum += weight;
  float chance = weight / *sum;
  bool takes = *random < chance;
  *random = minf(takes ? *random / chance : (*random - chance) / (1 - chance), BELOW_ONE);
  return takes;
}

// A direction about +Z.
static inline vec3 on_cone(float sine, float cosine, float turn) {
  vec2 around = on_circle(turn) * sine;
  return vec(around[0], around[1], cosine);
}

// Evenly spread about `axis`. `height` is 1 - the cosine of the cap's angular radius.
static inline vec3 within_cap(vec3 axis, float height, vec2 random) {
  Basis basis = basis_about(axis);
  float drop = random[0] * height;
  return basis_out(&basis, on_cone(safe_sqrt(drop * (2 - drop)), 1 - drop, random[1]));
}
