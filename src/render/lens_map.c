#include "render/lens_map.h"

#include "base/hash.h"
#include "base/limits.h"
#include "base/parallel.h"

enum { MARGIN = 3 };  // of a face, in its pixels, for the footprints at its rim
// A strong distortion squeezes a very wide view into its rim. The faces then grow no larger than this many
// pictures.
#define MAX_PICTURES 4.0

// In the camera's frame: ahead, behind, right, left, above and below.
static const Affine face_frames[MAX_FACES] = {
    {.axis = {{{1, 0, 0}}, {{0, 1, 0}}, {{0, 0, 1}}}},  {.axis = {{{-1, 0, 0}}, {{0, 1, 0}}, {{0, 0, -1}}}},
    {.axis = {{{0, 0, 1}}, {{0, 1, 0}}, {{-1, 0, 0}}}}, {.axis = {{{0, 0, -1}}, {{0, 1, 0}}, {{1, 0, 0}}}},
    {.axis = {{{1, 0, 0}}, {{0, 0, 1}}, {{0, -1, 0}}}}, {.axis = {{{1, 0, 0}}, {{0, 0, -1}}, {{0, 1, 0}}}}};

static inline Vec3 direction_at(const LensMap *map, int x, int y) {
  return v3_from_floats(image_at(map->directions, x, y));
}

// -1 for no direction.
static inline int face_of(Lens lens, Vec3 direction) {
  Vec3 size = v3_abs(direction);
  if (v3_largest(size) == 0) return -1;
  if (lens == LENS_PINHOLE || size.z >= greater(size.x, size.y)) return direction.z > 0;
  return size.x >= size.y ? 2 + (direction.x < 0) : 4 + (direction.y < 0);
}

// X and Y at a depth of 1, and the direction's own depth.
static inline Vec3 on_face(int face, Vec3 direction) {
  Vec3 seen = frame_vector(&face_frames[face], direction);
  double scale = -1 / seen.z;
  return v3(seen.x * scale, seen.y * scale, -seen.z);
}

static inline double weight_on_face(const LensMap *map, int face, Vec3 direction) {
  if (map->overlap == 0) return face_of(map->lens, direction) == face;
  Vec3 seen = on_face(face, direction);
  double weight = seen.z > 0;
  for (int i = 0; weight > 0 && i < 2; i++)
    weight *= clamp(0.5 + (1 - fabs(seen.at[i])) / (2 * map->overlap), 0, 1);
  return weight;
}

typedef struct Filling {
  LensMap *map;
  const Viewpoint *view;
  GMutex lock;  // for the extents
} Filling;

static void fill_rows(void *user, int first, int end) {
  Filling *filling = user;
  LensMap *map = filling->map;
  Bounds extents[MAX_FACES];
  for (int face = 0; face < MAX_FACES; face++) extents[face] = bounds_empty();
  for (int y = first; y < end; y++) {
    for (int x = 0; x < filling->view->width; x++) {
      Vec3 direction;
      if (!viewpoint_direction(filling->view, x + 0.5, y + 0.5, &direction)) continue;
      v3_store(direction, image_at(map->directions, x, y));
      for (int face = 0; face < MAX_FACES; face++)
        if (weight_on_face(map, face, direction_at(map, x, y)) > 0)
          extents[face] = bounds_add(extents[face], on_face(face, direction));
    }
  }
  g_mutex_lock(&filling->lock);
  for (int face = 0; face < MAX_FACES; face++) map->extents[face] = bounds_union(map->extents[face], extents[face]);
  g_mutex_unlock(&filling->lock);
}

bool lens_map_update(LensMap *map, const Viewpoint *view, double overlap, Error *error) {
  if (view->lens == LENS_PINHOLE) overlap = 0;
  uint64_t key = hash_word(hash_word(viewpoint_lens_key(view), (uint64_t)view->width), (uint64_t)view->height);
  if (map->directions && map->key == key && map->overlap == overlap) return true;
  lens_map_clear(map);
  *map = (LensMap){.key = key,
                   .lens = view->lens,
                   .overlap = overlap,
                   .directions = image_new(view->width, view->height, 3, PIXELS_F32, error)};
  if (!map->directions) return false;
  for (int face = 0; face < MAX_FACES; face++) map->extents[face] = bounds_empty();
  Filling filling = {.map = map, .view = view};
  g_mutex_init(&filling.lock);
  parallel_ranges(view->height, 16, fill_rows, &filling);
  g_mutex_clear(&filling.lock);
  return true;
}

void lens_map_clear(LensMap *map) { g_clear_pointer(&map->directions, resource_unref); }

// `focal_lengths` are in its pixels.
static Face face_with(const LensMap *map, const Viewpoint *view, int index, const double focal_lengths[2]) {
  Vec3 centre = bounds_centre(map->extents[index]), extent = bounds_size(map->extents[index]);
  int size[2];
  double half[2];
  for (int i = 0; i < 2; i++) {
    double focal_length = lesser(focal_lengths[i], (LIMIT_IMAGE_SIDE - 2 * MARGIN - 1) / extent.at[i]);
    size[i] = (int)ceil(extent.at[i] * focal_length) + 2 * MARGIN;
    half[i] = size[i] / (2 * focal_length);
  }
  Viewpoint own = {.frame = affine_multiply(&view->frame, &face_frames[index]),
                   .half_width = half[0],
                   .half_height = half[1],
                   .width = size[0],
                   .height = size[1],
                   .shift = {centre.x, centre.y},
                   .lens_radius = view->lens_radius,
                   .focus = view->focus};
  return (Face){.index = index, .view = own, .intrinsics = viewpoint_intrinsics(&own)};
}

int lens_map_faces(const LensMap *map, const Viewpoint *view, double oversampling, Face faces[MAX_FACES]) {
  Intrinsics k = viewpoint_intrinsics(view);
  double pixels = 0;
  for (const Bounds *extent = map->extents; extent < map->extents + MAX_FACES; extent++)
    if (!bounds_is_empty(*extent)) pixels += bounds_size(*extent).x * k.fx * bounds_size(*extent).y * k.fy;
  double scale = oversampling * lesser(sqrt(MAX_PICTURES * view->width * view->height / pixels), 1);
  int count = 0;
  for (int index = 0; index < MAX_FACES; index++)
    if (!bounds_is_empty(map->extents[index]))
      faces[count++] = face_with(map, view, index, (const double[]){k.fx * scale, k.fy * scale});
  return count;
}

// On the face, from `centre` to one of the pixel's two neighbours along x or y; zero if neither lies before it.
static inline Vec3 step_to_neighbour(const LensMap *map, int face, Vec3 centre, int x, int y, bool is_down) {
  for (int side = 1; side >= -1; side -= 2) {
    int column = is_down ? x : x + side, row = is_down ? y + side : y;
    if (column < 0 || row < 0 || column >= map->directions->width || row >= map->directions->height) continue;
    Vec3 neighbour = on_face(face, direction_at(map, column, row));
    if (neighbour.z > 0) return v3_sub(neighbour, centre);
  }
  return v3_all(0);
}

bool lens_map_footprint(const LensMap *map, const Face *face, int x, int y, Footprint *footprint) {
  Vec3 direction = direction_at(map, x, y);
  double weight = weight_on_face(map, face->index, direction), so_far = weight;
  if (weight == 0) return false;
  for (int before = 0; before < face->index; before++) so_far += weight_on_face(map, before, direction);
  const Intrinsics *k = &face->intrinsics;
  Vec3 centre = on_face(face->index, direction);
  Vec3 across = step_to_neighbour(map, face->index, centre, x, y, false);
  Vec3 down = step_to_neighbour(map, face->index, centre, x, y, true);
  *footprint = (Footprint){.centre = {k->cx + k->fx * centre.x, k->cy - k->fy * centre.y},
                           .half_size = {k->fx * sqrt(across.x * across.x + down.x * down.x) / 2,
                                         k->fy * sqrt(across.y * across.y + down.y * down.y) / 2},
                           .share = (float)(weight / so_far)};
  return true;
}
