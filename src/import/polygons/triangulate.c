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

// The corners that are not convex, since only those can lie in an ear. Neighbours in the outline are near each
// other, so each run of them has a box by which it can be passed over.
enum { RUN = 128 };

typedef struct Box {
  double left, right, bottom, top;
} Box;

typedef struct Dents {
  uint32_t *corners;
  Box *boxes;
  size_t count;
} Dents;

static Box box_at(const Point *p) { return (Box){.left = p->x, .right = p->x, .bottom = p->y, .top = p->y}; }

static Box box_with(Box box, const Point *p) {
  return (Box){.left = MIN(box.left, p->x),
               .right = MAX(box.right, p->x),
               .bottom = MIN(box.bottom, p->y),
               .top = MAX(box.top, p->y)};
}

static void find_dents(const Point *ring, uint32_t count, Dents *dents) {
  for (uint32_t i = 0; i < count; i++) {
    if (turn(&ring[ring[i].before], &ring[i], &ring[ring[i].after]) > 0) continue;
    Box *box = &dents->boxes[dents->count / RUN];
    *box = dents->count % RUN ? box_with(*box, &ring[i]) : box_at(&ring[i]);
    dents->corners[dents->count++] = i;
  }
}

static bool reaches_left_of(const Box *box, const Point *a, const Point *b) {
  Point leftmost = {.x = b->y > a->y ? box->left : box->right, .y = b->x > a->x ? box->top : box->bottom};
  return turn(a, b, &leftmost) >= 0;
}

static bool touches(const Box *box, const Point *a, const Point *b, const Point *c) {
  Box own = box_with(box_with(box_at(a), b), c);
  return box->left <= own.right && box->right >= own.left && box->bottom <= own.top && box->top >= own.bottom &&
         reaches_left_of(box, a, b) && reaches_left_of(box, b, c) && reaches_left_of(box, c, a);
}

// An outline that leads to a hole meets itself at its corners.
static bool is_ear(const Point *ring, uint32_t tip, const Dents *dents) {
  const Point *a = &ring[ring[tip].before], *b = &ring[tip], *c = &ring[ring[tip].after];
  if (turn(a, b, c) <= 0) return coincide(a, b) || coincide(b, c);
  for (size_t first = 0; first < dents->count; first += RUN) {
    if (!touches(&dents->boxes[first / RUN], a, b, c)) continue;
    for (size_t i = first; i < MIN(first + RUN, dents->count); i++) {
      const Point *p = &ring[dents->corners[i]];
      if (!p->is_cut && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) &&
          !coincide(p, b) && !coincide(p, c))
        return false;
    }
  }
  return true;
}

// A cut may make an ear of either neighbour, so both are tried before the search goes on round the ring.
static void clip_ears(Point *ring, uint32_t count, const Dents *dents, uint32_t *triangles) {
  bool is_stuck = false;  // as in an outline that crosses itself, whose rest becomes a fan
  for (uint32_t tip = 1, left = count, misses = 0; left > 2;
       tip = misses == 1 ? ring[tip].before : ring[tip].after) {
    is_stuck |= misses > left + 1;
    if (!is_stuck && left > 3 && !is_ear(ring, tip, dents)) {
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
  Box one_box;
  g_autofree Point *many_points = count > FEW ? g_new0(Point, count) : NULL;
  g_autofree uint32_t *many_dents = count > FEW ? g_new(uint32_t, count) : NULL;
  g_autofree Box *many_boxes = count > RUN ? g_new(Box, count / RUN + 1) : NULL;
  Point *ring = many_points ? many_points : few_points;
  Dents dents = {.corners = many_dents ? many_dents : few_dents, .boxes = many_boxes ? many_boxes : &one_box};
  flatten(polygons, face, ring);
  find_dents(ring, count, &dents);
  clip_ears(ring, count, &dents, triangles);
}
