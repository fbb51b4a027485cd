#include "render/warp.h"

#include "render/resample.h"
#include "trace/first_hit.h"

#define OVERSAMPLING 1.5        // resampling blurs by a face's pixel, so those are smaller than the picture's
#define OVERLAP 0.2             // each face has its own estimate of the bounced light, so they are blended
enum { FACE_SHARE = 1 << 20 };  // of the progress

typedef struct Warp {
  Backend backend, *raster;
  LitWorld *lit;
  LensMap map;
  Stage *stage;
  Wanted wanted;
  Face faces[MAX_FACES];
  int face_count, faces_done;
  bool is_face_begun;
  Image *ids;         // of a data view's pixels
  Rendering picture;  // of the faces that are done
} Warp;

static View view_of(const Warp *warp) { return (View)warp->stage->settings->view; }

static bool is_taken_at_centres(View view) { return !view_is_light(view) && view != VIEW_COVERAGE; }

static Image *cast_ids(const Warp *warp, const Face *face, Error *error) {
  g_autoptr(Stage) stage = stage_reframed(warp->stage, &face->view);
  return first_hit_id_pass(warp->lit, stage, error);
}

static void end_picture(Warp *warp) {
  g_clear_pointer(&warp->stage, resource_unref);
  g_clear_pointer(&warp->ids, resource_unref);
  rendering_clear(&warp->picture);
}

static bool begin(Backend *self, const Stage *stage, Wanted wanted, Error *error) {
  Warp *warp = (Warp *)self;
  const Viewpoint *view = &stage->viewpoint;
  end_picture(warp);
  warp->stage = resource_ref(stage);
  bool is_data = is_taken_at_centres(view_of(warp));
  if (view->lens != LENS_PINHOLE && view->lens_radius > 0 && !is_data)
    return fail(error, "the rasteriser cannot blur a %s; remove aperture, or use the path tracer",
                lens_names[view->lens]);
  bool blends = stage->is_indirect && !is_data && !wanted.is_draft;
  if (!lens_map_update(&warp->map, view, blends ? OVERLAP : 0, error)) return false;
  warp->wanted = wanted;
  warp->wanted.needs_floats = true;
  warp->face_count = lens_map_faces(&warp->map, view, wanted.is_draft ? 1 : OVERSAMPLING, warp->faces);
  warp->faces_done = 0;
  warp->is_face_begun = false;
  return !is_data || (warp->ids = first_hit_id_pass(warp->lit, stage, error));
}

static ResampleFilter filter_for(const Settings *settings) {
  View view = (View)settings->view;
  if (!is_taken_at_centres(view)) return settings->samples > 1 ? RESAMPLE_AREA : RESAMPLE_CENTRE;
  return first_hit_has_view(view) ? RESAMPLE_NEAREST : RESAMPLE_CENTRE;
}

// A reader may still hold the picture so far, which then must not change.
static bool paste(const Resampling *resampling, const Image *face_image, Image **picture, Error *error) {
  if (!face_image) return true;
  if (!*picture || (*picture)->resource.users > 1) {
    const Image *size = resampling->map->directions;
    g_autoptr(Image) before = *picture;
    if (!(*picture = image_new(size->width, size->height, face_image->channels, PIXELS_F32, error))) return false;
    if (before) memcpy((*picture)->pixels, before->pixels, image_bytes(before));
  }
  resample(resampling, face_image, *picture);
  return true;
}

static bool paste_face(Warp *warp, Rendering *picture, Error *error) {
  const Face *face = &warp->faces[warp->faces_done];
  g_auto(Rendering) drawn = {0};
  if (!warp->raster->read(warp->raster, &drawn, error)) return false;
  g_autoptr(Image) face_ids = warp->ids ? cast_ids(warp, face, error) : NULL;
  if (warp->ids && !face_ids) return false;
  Resampling resampling = {.map = &warp->map,
                           .face = face,
                           .filter = filter_for(warp->stage->settings),
                           .view = &warp->stage->viewpoint,
                           .ids = warp->ids,
                           .face_ids = face_ids};
  return paste(&resampling, drawn.linear, &picture->linear, error) &&
         paste(&resampling, drawn.toned, &picture->toned, error);
}

static bool advance_face(Warp *warp, double seconds, RenderProgress *progress, Error *error) {
  if (!warp->is_face_begun) {
    g_autoptr(Stage) stage = stage_reframed(warp->stage, &warp->faces[warp->faces_done].view);
    if (!warp->raster->begin(warp->raster, stage, warp->wanted, error)) return false;
  }
  if (!warp->raster->advance(warp->raster, seconds, progress, error)) return false;
  warp->is_face_begun = progress->done < progress->total;
  if (warp->is_face_begun) return true;
  if (!paste_face(warp, &warp->picture, error)) return false;
  warp->faces_done++;
  progress->done = 0;
  return true;
}

static bool advance(Backend *self, double seconds, RenderProgress *progress, Error *error) {
  Warp *warp = (Warp *)self;
  gint64 start = g_get_monotonic_time();
  RenderProgress face = {.total = 1};
  for (double left = seconds; warp->faces_done < warp->face_count && left >= 0;) {
    if (!advance_face(warp, left, &face, error)) return false;
    left = seconds - (double)(g_get_monotonic_time() - start + 1) / G_USEC_PER_SEC;
  }
  bool has_begun_all = warp->faces_done + warp->is_face_begun == warp->face_count;
  *progress =
      (RenderProgress){.done = (long)(FACE_SHARE * (warp->faces_done + (double)face.done / (double)face.total)),
                       .total = (long)FACE_SHARE * warp->face_count,
                       .samples = has_begun_all ? face.samples : 0};
  if (!warp->face_count) progress->done = progress->total = 1;
  return true;
}

static bool read_picture(Backend *self, Rendering *rendering, Error *error) {
  Warp *warp = (Warp *)self;
  const Viewpoint *view = &warp->stage->viewpoint;
  *rendering =
      (Rendering){.linear = resource_ref(warp->picture.linear), .toned = resource_ref(warp->picture.toned)};
  if (warp->is_face_begun && !paste_face(warp, rendering, error)) return false;
  if (rendering->linear || rendering->toned) return true;
  int channels = view_is_light(view_of(warp)) && !warp->stage->settings->transparent ? 3 : 4;
  return (rendering->linear = image_new(view->width, view->height, channels, PIXELS_F32, error)) != NULL;
}

static void close_warp(Backend *self) {
  Warp *warp = (Warp *)self;
  end_picture(warp);
  lens_map_clear(&warp->map);
  g_free(warp);
}

Backend *warp_open(Raster *raster, LitWorld *lit) {
  Warp *warp = g_new(Warp, 1);
  *warp = (Warp){.backend = {.begin = begin, .advance = advance, .read = read_picture, .close = close_warp},
                 .raster = raster_backend(raster),
                 .lit = lit};
  return &warp->backend;
}

Image *warp_id_pass(Raster *raster, const Stage *stage, double nudge, Error *error) {
  const Viewpoint *view = &stage->viewpoint;
  LensMap map = {0};
  Face faces[MAX_FACES];
  g_autoptr(Image) ids = image_new(view->width, view->height, 4, PIXELS_F32, error);
  bool drawn = ids && lens_map_update(&map, view, 0, error);
  int count = drawn ? lens_map_faces(&map, view, OVERSAMPLING, faces) : 0;
  for (const Face *face = faces; drawn && face < faces + count; face++) {
    g_autoptr(Stage) own = stage_reframed(stage, &face->view);
    g_autoptr(Image) face_ids = raster_id_pass(raster, own, nudge, error);
    drawn = face_ids != NULL;
    if (drawn) resample(&(Resampling){.map = &map, .face = face, .filter = RESAMPLE_NEAREST}, face_ids, ids);
  }
  lens_map_clear(&map);
  return drawn ? g_steal_pointer(&ids) : NULL;
}
