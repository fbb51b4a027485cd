#include "scene/shapes.h"

// Triangles are listed in narrow bands, so that a vertex is used again while the driver still has it transformed.
enum { BAND_COLUMNS = 12 };

typedef struct Builder {
  GArray *positions, *normals, *uvs, *indices;
  Affine place;  // a rotation and a move, for the part being added
  int segments;
} Builder;

// A point of the outline that is turned about Y. The surface faces right of the way that the outline runs.
typedef struct Ring {
  double radius, y, normal_angle;  // the normal's elevation, in degrees
  double v;
} Ring;

static void add_vertex(Builder *b, Vec3 position, Vec3 normal, double u, double v) {
  float floats[3];
  v3_store(affine_point(&b->place, position), floats);
  g_array_append_vals(b->positions, floats, 3);
  v3_store(affine_vector(&b->place, normal), floats);
  g_array_append_vals(b->normals, floats, 3);
  g_array_append_vals(b->uvs, (float[]){(float)u, (float)v}, 2);
}

static void add_triangle(Builder *b, uint32_t first, uint32_t second, uint32_t third) {
  g_array_append_vals(b->indices, (uint32_t[]){first, second, third}, 3);
}

static uint32_t vertex_count(const Builder *b) { return b->positions->len / 3; }

static void add_ring(Builder *b, Ring ring, bool flat_uvs) {
  double outward = cos(radians(ring.normal_angle)), upward = sin(radians(ring.normal_angle));
  for (int i = 0; i <= b->segments; i++) {
    double angle = i < b->segments ? 2 * M_PI * i / b->segments : 0;
    double x = -sin(angle), z = -cos(angle);  // the seam is at the back
    Vec3 position = v3(ring.radius * x, ring.y, ring.radius * z);
    add_vertex(b, position, v3(outward * x, upward, outward * z),
               flat_uvs ? 0.5 + position.x / 2 : (double)i / b->segments,
               flat_uvs ? 0.5 - upward * position.z / 2 : ring.v);
  }
}

static void add_lathe(Builder *b, const Ring *rings, int count, bool flat_uvs) {
  uint32_t first = vertex_count(b), stride = (uint32_t)b->segments + 1;
  for (int i = 0; i < count; i++) add_ring(b, rings[i], flat_uvs);
  for (int band = 0; band < b->segments; band += BAND_COLUMNS) {
    for (int row = 0; row + 1 < count; row++) {
      for (int column = band; column < MIN(band + BAND_COLUMNS, b->segments); column++) {
        uint32_t below = first + (uint32_t)row * stride + (uint32_t)column, above = below + stride;
        if (rings[row].radius > 0) add_triangle(b, below, below + 1, above + 1);
        if (rings[row + 1].radius > 0) add_triangle(b, below, above + 1, above);
      }
    }
  }
}

// A piece of a circle in the outline's plane. A negative radius makes it hollow.
typedef struct Arc {
  double centre_radius, centre_y, radius;
  double from, to;  // the normal's elevation, in degrees
  int steps;
} Arc;

static void add_arcs(Builder *b, const Arc *arcs, size_t count) {
  g_autoptr(GArray) rings = g_array_new(false, false, sizeof(Ring));
  double length = 0;
  Ring last = {0};
  for (const Arc *arc = arcs; arc < arcs + count; arc++) {
    for (int i = 0; i <= arc->steps; i++) {
      double angle = lerp(arc->from, arc->to, (double)i / arc->steps);
      Ring ring = {.radius = arc->centre_radius + arc->radius * cos(radians(angle)),
                   .y = arc->centre_y + arc->radius * sin(radians(angle)),
                   .normal_angle = angle};
      if (ring.radius < 1e-12) ring.radius = 0;
      if (rings->len) length += hypot(ring.radius - last.radius, ring.y - last.y);
      ring.v = length;
      g_array_append_val(rings, ring);
      last = ring;
    }
  }
  for (guint i = 0; i < rings->len; i++) g_array_index(rings, Ring, i).v /= length;
  add_lathe(b, &g_array_index(rings, Ring, 0), (int)rings->len, false);
}

static void add_cap(Builder *b, double y, double radius, bool top) {
  Ring centre = {.y = y, .normal_angle = top ? 90 : -90}, rim = centre;
  rim.radius = radius;
  add_lathe(b, (Ring[]){top ? rim : centre, top ? centre : rim}, 2, true);
}

static void add_square(Builder *b, Vec3 normal, Vec3 up, double distance) {
  uint32_t first = vertex_count(b);
  for (int i = 0; i < 4; i++) {
    int u = i == 1 || i == 2, v = i >= 2;
    add_vertex(b, v3_step(v3_step(v3_scale(normal, distance), v3_cross(up, normal), u - 0.5), up, v - 0.5), normal,
               u, v);
  }
  add_triangle(b, first, first + 1, first + 2);
  add_triangle(b, first, first + 2, first + 3);
}

static void add_box(Builder *b) {
  for (int side = -1; side <= 1; side += 2) {
    add_square(b, v3(side, 0, 0), v3(0, 1, 0), 0.5);
    add_square(b, v3(0, side, 0), v3(0, 0, -side), 0.5);
    add_square(b, v3(0, 0, side), v3(0, 1, 0), 0.5);
  }
}

// In several rings, since one triangle from rim to tip would shade in streaks.
static void add_cone(Builder *b) {
  enum { RINGS = 13 };
  Ring rings[RINGS];
  for (int i = 0; i < RINGS; i++) {
    double radius = pow(1 - (double)i / (RINGS - 1), 2);
    rings[i] = (Ring){.radius = radius, .y = 1 - 2 * radius, .normal_angle = degrees(atan(0.5)), .v = 1 - radius};
  }
  add_cap(b, -1, 1, false);
  add_lathe(b, rings, RINGS, false);
}

// A shell with a grooved waist and an opening onto a core, on a stepped foot: it shows a material on convex, hollow
// and flat parts, and on tight edges.
static void add_shader_ball(Builder *b) {
  int fine = MAX(2, b->segments / 16), wide = MAX(2, b->segments / 4);
  // Each row of these tables is: centre_radius, centre_y, radius, from, to, steps.
  const Arc foot[] = {{0.7, -0.97, 0.03, -90, 0, fine},
                      {0.69, -0.92, 0.04, 0, 90, fine},
                      {0.58, -0.86, -0.02, 90, 0, fine},
                      {0.53, -0.82, 0.03, 0, 90, fine},
                      {0.46, -0.72, -0.07, 90, -40, fine}};
  add_cap(b, -1, 0.7, false);
  add_arcs(b, foot, G_N_ELEMENTS(foot));
  b->place = affine_from_euler(v3(62, 24, 0));
  b->place.origin.y = 0.1;
  double lip = radians(46), waist = 0.88 * sin(radians(4));
  const Arc shell[] = {{0, 0, 0.9, -90, -4, wide},
                       {0.8779, -waist, 0.02, -4, 90, fine},
                       {0.86, 0, -(waist - 0.02), 90, -90, fine},
                       {0.8779, waist, 0.02, -90, 4, fine},
                       {0, 0, 0.9, 4, 46, wide},
                       {0.85 * cos(lip), 0.85 * sin(lip), 0.05, 46, 226, 2 * fine},
                       {0.76 * cos(radians(30)), 0.76 * sin(radians(30)), -0.04, 210, 30, fine},
                       {0, 0, 0.72, 30, 90, wide}};
  add_arcs(b, shell, G_N_ELEMENTS(shell));
}

static void add_shape(Builder *b, Shape shape, double tube) {
  int rings = MAX(2, b->segments / 2);
  switch (shape) {
    case SHAPE_SPHERE: add_arcs(b, &(Arc){.radius = 1, .from = -90, .to = 90, .steps = rings}, 1); break;
    case SHAPE_BOX: add_box(b); break;
    case SHAPE_PLANE: add_square(b, v3(0, 1, 0), v3(0, 0, -1), 0); break;
    case SHAPE_CYLINDER:
      add_cap(b, -1, 1, false);
      add_lathe(b, (Ring[]){{.radius = 1, .y = -1, .v = 0}, {.radius = 1, .y = 1, .v = 1}}, 2, false);
      add_cap(b, 1, 1, true);
      break;
    case SHAPE_CONE: add_cone(b); break;
    case SHAPE_TORUS:
      add_arcs(b, &(Arc){.centre_radius = 1, .radius = tube, .from = -180, .to = 180, .steps = MAX(3, rings)}, 1);
      break;
    case SHAPE_SHADER_BALL: add_shader_ball(b); break;
  }
}

static Mesh *build(Shape shape, int segments, double tube) {
  Builder b = {
      .place = affine_identity(), .segments = segments, .indices = g_array_new(false, false, sizeof(uint32_t))};
  b.positions = g_array_new(false, false, sizeof(float));
  b.normals = g_array_new(false, false, sizeof(float));
  b.uvs = g_array_new(false, false, sizeof(float));
  add_shape(&b, shape, tube);
  Mesh *mesh = mesh_new(0, 0);
  mesh->vertex_count = vertex_count(&b);
  mesh->index_count = b.indices->len;
  mesh->attributes[ATTRIBUTE_POSITION] = (void *)g_array_free(b.positions, false);
  mesh->attributes[ATTRIBUTE_NORMAL] = (void *)g_array_free(b.normals, false);
  mesh->attributes[ATTRIBUTE_UV] = (void *)g_array_free(b.uvs, false);
  mesh->indices = (void *)g_array_free(b.indices, false);
  mesh->closed = shape != SHAPE_PLANE;
  mesh->fills_bounds = shape == SHAPE_BOX || shape == SHAPE_PLANE;
  mesh_finish(mesh);
  return mesh;
}

Mesh *shape_mesh(Shape shape, int segments, double tube) {
  char key[64];
  g_snprintf(key, sizeof key, "shape %d %d %a", shape, segments, tube);
  Mesh *mesh = cache_find(key);
  return mesh ? mesh : cache_add(key, build(shape, segments, tube));
}
