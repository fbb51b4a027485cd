#include "render/blend_order.h"

enum { MOST_REFINED = 512 };  // every pair is compared

static Batch *batch_at(const GArray *batches, guint index) { return &g_array_index(batches, Batch, index); }

static const PlacedObject *placed_of(const Frame *frame, const Batch *batch) {
  return layout_object(frame_layout(frame), batch->item.object);
}

// 1 if the other object lies on the camera's side of the pane, -1 if beyond it, and 0 if the pane cuts it.
static int side_of_pane(const Frame *frame, const PlacedObject *pane, const PlacedObject *other) {
  Slab slab = slab_of(pane);
  const Affine *camera = &frame->viewpoint.frame;
  double facing =
      v3_dot(slab.normal, frame->viewpoint.orthographic ? camera->axis[2] : v3_sub(camera->origin, slab.sides[1]));
  double least = INFINITY, most = -INFINITY, slack = 0.01 * v3_largest(bounds_size(other->bounds));
  for (int i = 0; i < 8; i++) {
    Vec3 corner = affine_point(&other->world, bounds_corner(other->object->mesh->bounds, i));
    least = lesser(least, v3_dot(slab.normal, v3_sub(corner, slab.sides[1])));
    most = greater(most, v3_dot(slab.normal, v3_sub(corner, slab.sides[0])));
  }
  return (least > -slack ? 1 : most < slack ? -1 : 0) * (facing > 0 ? 1 : -1);
}

// The pane goes after all that lies beyond it, and all on this side goes after the pane.
static void order_about_pane(const Frame *frame, GArray *batches, guint pane, const GArray *blended) {
  Batch *own = batch_at(batches, pane);
  double step = 1e-9 * frame->far;
  own->order = -own->item.farthest;
  for (int side = -1; side <= 1; side += 2) {
    for (guint i = 0; i < blended->len; i++) {
      Batch *other = batch_at(batches, g_array_index(blended, guint, i));
      bool is_smaller = v3_length(bounds_size(placed_of(frame, other)->bounds)) <
                        v3_length(bounds_size(placed_of(frame, own)->bounds));
      if (!is_smaller || side_of_pane(frame, placed_of(frame, own), placed_of(frame, other)) != side) continue;
      if (side < 0) own->order = greater(own->order, other->order + step);
      if (side > 0 && other->order <= own->order)
        other->order = own->order + step * (2 - other->item.depth / frame->far);
    }
  }
}

static bool is_pane(const PlacedObject *placed) {
  Slab slab = slab_of(placed);
  return placed->object->mesh->fills_bounds && fabs(v3_dot(slab.normal, v3_sub(slab.sides[1], slab.sides[0]))) <
                                                   v3_largest(bounds_size(placed->bounds)) / 10;
}

// Its back faces go before what it holds, and its front faces after.
static void split_if_holder(const Frame *frame, GArray *batches, guint holder, const GArray *blended) {
  Batch *own = batch_at(batches, holder);
  Bounds bounds = placed_of(frame, own)->bounds;
  for (guint i = 0; i < blended->len; i++) {
    Bounds inner = placed_of(frame, batch_at(batches, g_array_index(blended, guint, i)))->bounds;
    if (v3_length(bounds_size(inner)) >= v3_length(bounds_size(bounds)) ||
        bounds_distance(bounds, bounds_centre(inner)) > 0)
      continue;
    Batch backs = *own;
    backs.draws_fronts = own->draws_backs = false;
    backs.order = -own->item.farthest;
    own->order = own->item.farthest - 2 * own->item.depth;
    g_array_append_val(batches, backs);
    return;
  }
}

void blend_order_refine(const Frame *frame, GArray *batches) {
  g_autoptr(GArray) blended = g_array_new(false, false, sizeof(guint));
  for (guint i = 0; i < batches->len; i++)
    if (batch_at(batches, i)->blended) g_array_append_val(blended, i);
  for (guint i = 0; blended->len <= MOST_REFINED && i < blended->len; i++) {
    guint index = g_array_index(blended, guint, i);
    const PlacedObject *placed = placed_of(frame, batch_at(batches, index));
    bool has_smaller = false;
    for (guint k = 0; k < blended->len; k++)
      has_smaller |=
          v3_length(bounds_size(placed_of(frame, batch_at(batches, g_array_index(blended, guint, k)))->bounds)) <
          0.9 * v3_length(bounds_size(placed->bounds));
    if (has_smaller) (is_pane(placed) ? order_about_pane : split_if_holder)(frame, batches, index, blended);
  }
}
