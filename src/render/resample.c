#include "render/resample.h"

#include "base/parallel.h"

enum { WIDEST_SEARCH = 3 };  // in the face's pixels, for a sliver of an object that the nearest ones miss

typedef struct Job {
  const Resampling *how;
  const Image *source;
  Image *picture;
} Job;

static inline const float *clamped_at(const Image *image, int x, int y) {
  return image_at(image, CLAMP(x, 0, image->width - 1), CLAMP(y, 0, image->height - 1));
}

// The source's pixels count as squares. A box of one such pixel makes this bilinear.
static inline void average(const Image *source, int channels, const Footprint *footprint, float *mean) {
  const int size[2] = {source->width, source->height};
  float low[2], high[2], sum[4] = {0}, area = 0;
  for (int i = 0; i < 2; i++) {
    double half = greater(footprint->half_size[i], 0.5);
    low[i] = (float)clamp(footprint->centre[i] - half, 0, size[i] - 1);
    high[i] = (float)clamp(footprint->centre[i] + half, 1, size[i]);
  }
  for (int y = (int)low[1]; (float)y < high[1]; y++) {
    float height = MIN(high[1], (float)y + 1) - MAX(low[1], (float)y);
    const float *texel = image_at(source, (int)low[0], y);
    for (int x = (int)low[0]; (float)x < high[0]; x++, texel += channels) {
      float weight = height * (MIN(high[0], (float)x + 1) - MAX(low[0], (float)x));
      for (int c = 0; c < channels; c++) sum[c] += texel[c] * weight;
      area += weight;
    }
  }
  for (int c = 0; c < channels; c++) mean[c] = sum[c] / area;
}

// Whether the source shows this object there, as far as is known.
static bool shows_object(const Job *job, int column, int row, const float *id) {
  return !id ||
         (*clamped_at(job->how->face_ids, column, row) == *id && clamped_at(job->source, column, row)[3] > 0);
}

// Of the source pixels around the centre that show the same object, the one whose point lies nearest to the
// picture's own. If there is none, `texel` stays as it is.
static void find_same_surface(const Job *job, int x, int y, const double centre[2], int texel[2]) {
  const Resampling *how = job->how;
  const float *id = image_at(how->ids, x, y);
  Vec3 point =
      affine_point(&how->view->frame, v3_scale(v3_from_floats(image_at(how->map->directions, x, y)), id[1]));
  double min = INFINITY;
  for (int reach = 1; reach <= WIDEST_SEARCH && min == INFINITY; reach++) {
    for (int i = 0; i < 4 * reach * reach; i++) {
      int column = (int)lround(centre[0]) - reach + i % (2 * reach),
          row = (int)lround(centre[1]) - reach + i / (2 * reach);
      if (!shows_object(job, column, row, id)) continue;
      Vec3 pixel = v3(column + 0.5, row + 0.5, clamped_at(how->face_ids, column, row)[1]);
      double distance = v3_distance(point, viewpoint_unproject(&how->face->view, pixel));
      if (distance >= min) continue;
      min = distance;
      texel[0] = column;
      texel[1] = row;
    }
  }
}

// The minmod limiter: beside an edge it takes the gentle side's slope, so nothing of the other side comes in.
static inline float limited_slope(float before, float own, float after) {
  float a = own - before, b = after - own;
  return a * b > 0 ? (fabsf(a) < fabsf(b) ? a : b) : 0;
}

static void pick(const Job *job, int x, int y, const double centre[2], float *value) {
  const Image *source = job->source;
  int at[2] = {(int)floor(centre[0]), (int)floor(centre[1])};
  const float *id = job->how->ids ? image_at(job->how->ids, x, y) : NULL;
  if (id && *id == 0) return;
  if (id) find_same_surface(job, x, y, centre, at);
  const float *own = clamped_at(source, at[0], at[1]);
  memcpy(value, own, image_pixel_bytes(source));
  for (int axis = 0; job->how->filter == RESAMPLE_CENTRE && axis < 2; axis++) {
    int dx = axis == 0, dy = axis == 1;
    if (!shows_object(job, at[0] - dx, at[1] - dy, id) || !shows_object(job, at[0] + dx, at[1] + dy, id)) continue;
    const float *before = clamped_at(source, at[0] - dx, at[1] - dy),
                *after = clamped_at(source, at[0] + dx, at[1] + dy);
    float offset = (float)clamp(centre[axis] - at[axis] - 0.5, -0.5, 0.5);
    for (int c = 0; c < source->channels; c++) value[c] += offset * limited_slope(before[c], own[c], after[c]);
  }
}

static void resample_rows(void *user, int first, int end) {
  const Job *job = user;
  for (int y = first; y < end; y++) {
    for (int x = 0; x < job->picture->width; x++) {
      Footprint footprint;
      if (!lens_map_footprint(job->how->map, job->how->face, x, y, &footprint)) continue;
      float *pixel = image_at(job->picture, x, y), value[4] = {0};
      if (job->how->filter != RESAMPLE_AREA) {
        pick(job, x, y, footprint.centre, value);
      } else if (job->source->channels == 3) {
        average(job->source, 3, &footprint, value);
      } else {
        average(job->source, 4, &footprint, value);
      }
      for (int c = 0; c < job->source->channels; c++)
        pixel[c] = footprint.share < 1 ? pixel[c] + (value[c] - pixel[c]) * footprint.share : value[c];
    }
  }
}

void resample(const Resampling *resampling, const Image *face_image, Image *picture) {
  parallel_ranges(picture->height, 16, resample_rows, &(Job){resampling, face_image, picture});
}
