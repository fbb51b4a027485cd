#include "formulas/albedo_tables.h"

#include <glib.h>

#include "base/golden.h"
#include "base/vec.h"
#include "formulas/surface.h"

enum { SAMPLES = 256 };

typedef struct Points {
  float x[SAMPLES], height[SAMPLES], y[SAMPLES];
} Points;

// A Fibonacci spiral. The lobe is symmetric about the plane of V, so half a turn is enough.
static void *make_points(void *memory) {
  Points *points = memory;
  for (int i = 0; i < SAMPLES; i++) {
    double angle = M_PI * fmod((i + 0.5) * GOLDEN_SHARE, 1);
    points->x[i] = (float)cos(angle);
    points->y[i] = (float)sin(angle);
    points->height[i] = ((float)i + 0.5F) / SAMPLES;
  }
  return points;
}

// Samples the facets that V sees (Dupuy and Benyoub 2023), so that each sample's weight is only G2 / G1.
void split_sum_integrate(double n_dot_v, double roughness, float scale_and_bias[2]) {
  static Points memory;
  static GOnce once = G_ONCE_INIT;
  const Points *points = g_once(&once, make_points, &memory);
  float alpha = (float)(roughness * roughness), a2 = alpha * alpha, vz = (float)n_dot_v, vx = sqrtf(1 - vz * vz);
  float view_root = sqrtf(vz * vz * (1 - a2) + a2), sx = alpha * vx / view_root, sz = vz / view_root, scale = 0,
        bias = 0;
  for (int i = 0; i < SAMPLES; i++) {
    float z = (1 - points->height[i]) * (1 + sz) - sz, ring = sqrtf(MAX(1 - z * z, 0));
    float hx = alpha * (ring * points->x[i] + sx), hy = alpha * ring * points->y[i], hz = z + sz;
    float inverse = 1 / sqrtf(hx * hx + hy * hy + hz * hz), v_dot_h = (vx * hx + vz * hz) * inverse;
    float lz = MAX(2 * v_dot_h * hz * inverse - vz, 0);
    float weight = lz * (vz + view_root) / (lz * view_root + vz * sqrtf(lz * lz * (1 - a2) + a2) + 1e-20F);
    float x = 1 - v_dot_h, grazing = x * x * x * x * x;
    scale += weight * (1 - grazing);
    bias += weight * grazing;
  }
  scale_and_bias[0] = scale / SAMPLES;
  scale_and_bias[1] = bias / SAMPLES;
}

static void *fill_split_sum(void *memory) {
  float(*tables)[ALBEDO_CELLS + 1][ALBEDO_CELLS + 1] = memory;
  for (int row = 0; row <= ALBEDO_CELLS; row++) {
    for (int column = 0; column <= ALBEDO_CELLS; column++) {
      float sums[2];
      split_sum_integrate(greater(pow((double)column / ALBEDO_CELLS, 2), 1e-4),
                          greater((double)row / ALBEDO_CELLS, 0.01), sums);
      tables[ALBEDO_WHITE][row][column] = sums[0] + sums[1];
      tables[ALBEDO_BIAS][row][column] = sums[1];
    }
  }
  return tables;
}

static void *fill_sheen(void *memory) {
  float(*table)[ALBEDO_CELLS + 1] = memory;
  for (int row = 0; row <= ALBEDO_CELLS; row++)
    for (int column = 0; column <= ALBEDO_CELLS; column++)
      table[row][column] = formula_sheen_albedo((float)greater(pow((double)column / ALBEDO_CELLS, 2), 1e-4),
                                                (float)row / ALBEDO_CELLS);
  return table;
}

// As split_sum_integrate, over a whole turn of the spiral. The view is in the lobe's own axes.
static float anisotropic_albedo(const Points *points, const float view[3], float along, float across) {
  float sx = along * view[0], sy = across * view[1], vz = view[2], view_root = sqrtf(sx * sx + sy * sy + vz * vz);
  float sz = vz / view_root, weights[SAMPLES], sum = 0;
  sx /= view_root;
  sy /= view_root;
  for (int i = 0; i < SAMPLES; i++) {
    float z = (1 - points->height[i]) * (1 + sz) - sz, ring = sqrtf(fabsf(1 - z * z));
    float x = points->x[i], y = points->y[i];  // whose angle is doubled here
    float hx = along * (ring * (x * x - y * y) + sx), hy = across * (ring * 2 * x * y + sy), hz = z + sz;
    float twice = 2 * (view[0] * hx + view[1] * hy + vz * hz) / (hx * hx + hy * hy + hz * hz);
    float lx = along * (twice * hx - view[0]), ly = across * (twice * hy - view[1]), lz = twice * hz - vz;
    lz = (lz + fabsf(lz)) / 2;
    weights[i] = lz * (vz + view_root) / (lz * view_root + vz * sqrtf(lx * lx + ly * ly + lz * lz) + 1e-20F);
  }
  for (int i = 0; i < SAMPLES; i++) sum += weights[i];
  return sum / SAMPLES;
}

static void *fill_anisotropic(void *memory) {
  float *next = memory;
  Points points;
  make_points(&points);
  for (int table = 0; table < ALBEDO_TABLE_COUNT - ALBEDO_ANISOTROPIC; table++) {
    int quarters = table / 3 + 1;
    double stretch = pow(quarters / 4.0, 2), bearing = table % 3 / 2.0;
    for (int row = 0; row <= ALBEDO_CELLS; row++) {
      double alpha = pow(greater((double)row / ALBEDO_CELLS, 0.01), 2);
      for (int column = 0; column <= ALBEDO_CELLS; column++) {
        double cosine = greater(pow((double)column / ALBEDO_CELLS, 2), 1e-4), sine = sqrt(1 - cosine * cosine);
        float view[3];
        v3_store(v3(sine * bearing, sine * sqrt(1 - bearing * bearing), cosine), view);
        *next++ = anisotropic_albedo(&points, view, (float)lerp(alpha, 1, stretch), (float)alpha);
      }
    }
  }
  return memory;
}

const float *albedo_table(AlbedoTable table) {
  static float tables[ALBEDO_TABLE_COUNT][ALBEDO_CELLS + 1][ALBEDO_CELLS + 1];
  static GOnce split_sum = G_ONCE_INIT, sheen = G_ONCE_INIT, anisotropic = G_ONCE_INIT;
  if (table >= ALBEDO_ANISOTROPIC)
    g_once(&anisotropic, fill_anisotropic, tables[ALBEDO_ANISOTROPIC]);
  else if (table == ALBEDO_SHEEN)
    g_once(&sheen, fill_sheen, tables[table]);
  else
    g_once(&split_sum, fill_split_sum, tables);
  return &tables[table][0][0];
}
