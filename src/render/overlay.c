#include "render/overlay.h"

#include "render/overlay_canvas.h"

static bool is_shown(const Node *node) {
  while (node && node->visible) node = node->parent;
  return !node;
}

// Where the node's triangles fall in the picture, from a sample of their vertices.
static Bounds outline_of(const Overlay *overlay, const Node *root) {
  enum { MAX_VERTICES = 1000 };
  Bounds outline = bounds_empty();
  for (const Node *node = root; node; node = node_next(node, root)) {
    const Mesh *mesh = node->role == NODE_OBJECT ? ((const Object *)node)->mesh : NULL;
    if (!mesh) continue;
    Affine place = object_placement((const Object *)node);
    for (size_t v = 0; v < mesh->vertex_count; v += 1 + mesh->vertex_count / MAX_VERTICES)
      outline =
          bounds_add(outline, viewpoint_project(&overlay->view, affine_point(&place, mesh_position(mesh, v))));
  }
  return outline;
}

// Under its outline; or, for a group or a floor that runs out of the picture, under its position.
static void paint_label(const Overlay *overlay, const Object *object) {
  Bounds outline = outline_of(overlay, &object->node);
  bool has_outline = !bounds_is_empty(outline) && outline.min.z > 0 &&
                     outline.max.y < overlay->view.height - overlay->text_size / 2.0;
  Vec3 foot = has_outline ? v3(bounds_centre(outline).x, outline.max.y, outline.min.z)
                          : viewpoint_project(&overlay->view, node_world(&object->node).origin);
  if (!is_near_picture(overlay, foot)) return;
  int size = MAX(10, overlay->text_size * 4 / 5);
  paint_plate(overlay, object->label, (int)foot.x - plate_width(object->label, size) / 2, (int)foot.y + size / 4,
              size, (Ink){.rrggbb = 0xf4f4f2, .opacity = 1});
}

static double scale_of(const RenderRequest *request) {
  return request->caption_scale > 0 ? request->caption_scale : 1;
}

int overlay_text_size(const RenderRequest *request) {
  const int *size = request->settings->size;
  return (int)greater(lesser(size[1] / 32.0, size[0] / 48.0), greater(11 * lesser(scale_of(request), 2), 1));
}

bool overlay_record(const RenderRequest *request, const MeterPlan *meters, DrawList *list, Error *error) {
  Scene *scene = request->scene;
  Overlay overlay = {.list = list,
                     .view = camera_viewpoint_for(request_camera(request), request->settings),
                     .text_size = overlay_text_size(request),
                     .scale = scale_of(request)};
  for (int i = 0; meters && i < meters->count; i++) paint_square(&overlay, &meters->meters[i].grid.world);
  g_auto(Layout) layout = {0};
  if (request->settings->markers) layout_fill(&layout, scene);
  for (guint i = 0; request->settings->markers && i < layout.lights->len; i++)
    paint_marker(&overlay, layout_light(&layout, i), request_camera(request)->target);
  for (guint i = 0; request->settings->markers && i < layout.regions->len; i++)
    if (object_kind(layout_region(&layout, i)->object) == OBJECT_FOG)
      paint_cube(&overlay, &layout_region(&layout, i)->world);
  EACH (Object, object, scene->objects) {
    if (!object->label || !object->label[0] || !is_shown(&object->node)) continue;
    if (!text_load_font(error)) return false;
    paint_label(&overlay, object);
  }
  if ((scene->captions->len || meters) && !text_load_font(error)) return false;
  paint_captions(&overlay, scene->captions);
  return true;
}
