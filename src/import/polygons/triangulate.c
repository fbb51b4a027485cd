// Ear clipping: cuts off, one by one, the convex corners whose triangle holds no other corner.
#include "import/polygons/polygons.h"

// A corner in the face's plane, in the ring of those that are left.
typedef struct Point {
  double x, y;
  uint32_t before, after;
  bool is_cut;
} Point;

// Positive where the way from a through b to c turns left.
static double turn(const Point *a, const Point *b, const Point *c) {
  return (b->x - a->x) * (c->y - b->y) - (b->y - a->y) * (c->x - b->x);
}

static bool coincide(const Point *a, const Point *b) { return a->x == b->x && a->y == b->y; }

// Seen along the axis that is nearest to its normal, from the side where it runs counter-clockwise.
static void flatten(const Polygons *polygons, const Face *face, Point *ring) {
  Vec3 normal = face_normal(polygons, face), size = v3_abs(normal);
  int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
  for (uint32_t i = 0, count = face->corner_count; i < count; i++) {
    Vec3 position = corner_position(polygons, face_corners(polygons, face) + i);
    ring[i] = (Point){.x = position.at[(axis + 1) % 3] * copysign(1, normal.at[axis]),
                      .y = position.at[(axis + 2) % 3],
                      .before = (i + count - 1) % count,
                      .after = (i + 1) % count};
  }
}

// Only corners that are not convex can lie in the way. An outline that leads to a hole meets itself at its corners.
static bool is_ear(const Point *ring, uint32_t tip, const uint32_t *dents, size_t dent_count) {
  const Point *a = &ring[ring[tip].before], *b = &ring[tip], *c = &ring[ring[tip].after];
  if (turn(a, b, c) <= 0) return coincide(a, b) || coincide(b, c);
  for (size_t i = 0; i < dent_count; i++) {
    const Point *p = &ring[dents[i]];
    if (!p->is_cut && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) &&
        !coincide(p, b) && !coincide(p, c))
      return false;
  }
  return true;
}

static void clip_ears(Point *ring, uint32_t count, uint32_t *dents, uint32_t *triangles) {
  size_t dent_count = 0;
  for (uint32_t i = 0; i < count; i++)
    if (turn(&ring[ring[i].before], &ring[i], &ring[ring[i].after]) <= 0) dents[dent_count++] = i;
  bool is_stuck = false;  // as in an outline that crosses itself, whose rest becomes a fan
  for (uint32_t tip = 1, left = count, misses = 0; left > 2; tip = ring[tip].after) {
    is_stuck |= misses > left;
    if (!is_stuck && left > 3 && !is_ear(ring, tip, dents, dent_count)) {
      misses++;
      continue;
    }
    *triangles++ = ring[tip].before;
    *triangles++ = tip;
    *triangles++ = ring[tip].after;
    ring[ring[tip].before].after = ring[tip].after;
    ring[ring[tip].after].before = ring[tip].before;
    ring[tip].is_cut = true;
    left--;
    misses = 0;
  }
}

void face_triangulate(const Polygons *polygons, const Face *face, uint32_t *triangles) {
  enum { FEW = 8 };
  uint32_t count = face->corner_count;
  if (count == 3) {
    for (uint32_t i = 0; i < 3; i++) triangles[i] = i;
    return;
  }
  Point few_points[FEW] = {0};
  uint32_t few_dents[FEW];
  g_autofree Point *many_points = count > FEW ? g_new0(Point, count) : NULL;
  g_autofree uint32_t *many_dents = count > FEW ? g_new(uint32_t, count) : NULL;
  Point *ring = many_points ? many_points : few_points;
  flatten(polygons, face, ring);
  clip_ears(ring, count, many_dents ? many_dents : few_dents, triangles);
}
