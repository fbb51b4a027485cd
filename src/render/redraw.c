#include "render/redraw.h"

#include <float.h>

#include "base/hash.h"
#include "render/batches.h"

enum { MARGIN_PIXELS = 2 };  // for rounding, and the scissor's edge

// Every field at once, so that a new one cannot be forgotten.
static uint64_t hash_fields(uint64_t hash, const Thing *thing) {
  return hash_bytes(hash_word(hash, thing->set), thing + 1, thing->type->size - sizeof *thing);
}

static uint64_t hash_batches(uint64_t hash, const GArray *batches) {
  for (guint i = 0; i < batches->len; i++) {
    const Batch *batch = &g_array_index(batches, Batch, i);
    guint layout[] = {batch->first, batch->count, batch->mirrored, batch->draws_backs, batch->blended};
    hash = hash_bytes(hash_word(hash, batch->mesh->resource.serial), layout, sizeof layout);
  }
  return hash;
}

// A look that can cut holes, as a user's shader can, changes the depths too.
static uint64_t hash_cutting_looks(uint64_t hash, const Frame *frame) {
  for (guint i = 0; i < frame->items->len; i++) {
    const Look *look = frame_look(frame, g_array_index(frame->items, Item, i).object);
    hash = hash_word(hash, look_lets_light_through(look) || look->material->shader ? look->fingerprint : 0);
  }
  return hash;
}

// All that the forward pass reads, but for the looks of solid objects.
static uint64_t surroundings(const Frame *frame, Tile tile, int samples) {
  const Renderer *renderer = frame->renderer;
  const Environment *environment = frame->scene->environment;
  uint64_t parts[] = {renderer->frame_block.content,
                      renderer->lights.content,
                      renderer->instances.content,
                      renderer->shadows.block.content,
                      environment->map ? environment->map->resource.serial : 0,
                      frame->draws_by_material,
                      frame->purpose,
                      (uint64_t)samples};
  uint64_t hash = hash_bytes(hash_bytes(0, parts, sizeof parts), &tile, sizeof tile);
  hash = hash_bytes(hash, renderer->shadows.contents, (size_t)renderer->shadows.layers * sizeof(uint64_t));
  hash = hash_cutting_looks(hash_bytes(hash, frame->defines->str, frame->defines->len), frame);
  return hash_batches(hash_fields(hash_fields(hash, &frame->settings->thing), &environment->thing), frame->batches);
}

// In pixels. What reaches behind the camera may show anywhere.
static Bounds on_screen(const Viewpoint *view, const PlacedObject *placed) {
  const Mesh *mesh = placed->object->mesh;
  Bounds seen = bounds_empty();
  for (size_t i = 0; i < mesh->vertex_count; i++) {
    Vec3 pixel = viewpoint_project(view, affine_point(&placed->world, mesh_position(mesh, i)));
    if (!(pixel.z > 0)) return (Bounds){v3_all(-INFINITY), v3_all(INFINITY)};
    seen = bounds_union(seen, (Bounds){pixel, pixel});
  }
  return seen;
}

static Tile part_of(Tile tile, Bounds pixels) {
  int left = (int)clamp(pixels.min.x - tile.x - MARGIN_PIXELS, 0, tile.width);
  int top = (int)clamp(pixels.min.y - tile.y - MARGIN_PIXELS, 0, tile.height);
  int right = (int)clamp(ceil(pixels.max.x) - tile.x + MARGIN_PIXELS, left, tile.width);
  int bottom = (int)clamp(ceil(pixels.max.y) - tile.y + MARGIN_PIXELS, top, tile.height);
  return (Tile){left, top, right - left, bottom - top};
}

// Nothing is cleared, since a software driver's scissor cuts through the samples of its edge pixels. So drawing
// twice must give what drawing once does, and each object must stay where its vertices say.
static bool can_draw_over(const Frame *frame) {
  for (guint i = 0; i < frame->batches->len; i++)
    if (g_array_index(frame->batches, Batch, i).blended) return false;
  const Viewpoint *view = &frame->viewpoint;
  double rounding =
      4 * FLT_EPSILON * (view->orthographic ? frame->far : 1) * view->height / view->half_height;  // in pixels
  return rounding < 1 && frame->settings->object_culling && !frame->settings->wireframe &&
         !settings_fault(frame->settings);
}

bool redraw_suffices(const Frame *frame, Tile tile, int samples, Tile *part) {
  HeldPicture *held = &frame->renderer->held;
  uint64_t around = surroundings(frame, tile, samples);
  bool holds = around == held->surroundings && can_draw_over(frame);
  Bounds changed = bounds_empty();
  if (!holds) held->looks = g_renew(uint64_t, held->looks, frame->items->len);
  for (guint i = 0; i < frame->items->len; i++) {
    guint object = g_array_index(frame->items, Item, i).object;
    uint64_t look = frame_look(frame, object)->fingerprint;
    if (holds && held->looks[i] != look)
      changed = bounds_union(changed, on_screen(&frame->viewpoint, layout_object(frame_layout(frame), object)));
    held->looks[i] = look;
  }
  held->surroundings = around;
  *part = part_of(tile, changed);
  return holds;
}

void redraw_forget(Renderer *renderer) { renderer->held.surroundings = 0; }
