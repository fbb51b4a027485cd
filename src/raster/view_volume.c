#include "raster/view_volume.h"

// Six-sided and convex, with corners numbered as by bounds_corner. A point is inside where normal·point <= limit.
typedef struct Solid {
  Vec3 corners[8], normals[6];
  double limits[6];
} Solid;

static Solid solid_of_bounds(Bounds bounds) {
  Solid solid = {0};
  for (int i = 0; i < 8; i++) solid.corners[i] = bounds_corner(bounds, i);
  for (int i = 0; i < 6; i++) {
    solid.normals[i].at[i / 2] = i % 2 ? 1 : -1;
    solid.limits[i] = i % 2 ? bounds.max.at[i / 2] : -bounds.min.at[i / 2];
  }
  return solid;
}

static Solid solid_of_view(const Viewpoint *view, double near, double far) {
  Solid solid;
  for (int i = 0; i < 8; i++)
    solid.corners[i] =
        viewpoint_unproject(view, bounds_corner((Bounds){v3(0, 0, near), v3(view->width, view->height, far)}, i));
  for (int i = 0; i < 6; i++) {
    double half =
        (i < 2 ? view->half_width : view->half_height) + (i < 4 ? (i % 2 ? 1 : -1) * view->shift[i / 2] : 0);
    solid.normals[i] = v3_step(v3_scale(view->frame.axis[i / 2], i % 2 ? 1 : -1), view->frame.axis[2],
                               i < 4 && !view->orthographic ? half : 0);
    solid.limits[i] = v3_dot(solid.normals[i], view->frame.origin) + (i == 4               ? far
                                                                      : i == 5             ? -near
                                                                      : view->orthographic ? half
                                                                                           : 0);
  }
  return solid;
}

// Every corner of the common part lies on an edge of one of the two.
static int add_edges_within(const Solid *edges, const Solid *within, Vec3 *points) {
  int count = 0;
  for (int i = 0; i < 8 * 3; i++) {
    int from = i / 3, to = from | 1 << i % 3;
    double enters = 0, leaves = from == to ? -1 : 1;
    for (int side = 0; side < 6; side++) {
      double start = v3_dot(within->normals[side], edges->corners[from]) - within->limits[side];
      double end = v3_dot(within->normals[side], edges->corners[to]) - within->limits[side];
      if (start > 0) enters = greater(enters, end > 0 ? 2 : start / (start - end));
      if (start <= 0 && end > 0) leaves = lesser(leaves, start / (start - end));
    }
    if (enters > leaves) continue;
    points[count++] = v3_lerp(edges->corners[from], edges->corners[to], enters);
    points[count++] = v3_lerp(edges->corners[from], edges->corners[to], leaves);
  }
  return count;
}

int view_volume_corners(const Viewpoint *view, double near, double far, Bounds bounds,
                        Vec3 points[MOST_VOLUME_POINTS]) {
  Solid box = solid_of_bounds(bounds), slice = solid_of_view(view, near, far);
  int count = add_edges_within(&box, &slice, points);
  return count + add_edges_within(&slice, &box, points + count);
}
