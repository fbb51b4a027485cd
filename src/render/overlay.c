#include "render/overlay.h"

#include "image/color.h"
#include "image/text.h"

static const Ink lettering = {0xf4f4f2, 1}, backing = {0x0b0c10, 0.62};

typedef struct Overlay {
  Image *image;
  Viewpoint view;
  int text_size;
} Overlay;

// The backing's top left is at (x, y).
static void paint_plate(const Overlay *overlay, const char *text, int x, int y, int size) {
  int pad = size / 4;
  paint_rectangle(overlay->image, x, y, text_width(text, size) + 3 * pad, text_height(text, size) + pad, backing);
  text_paint(overlay->image, text, x + pad + pad / 2, y + pad / 2, size, lettering);
}

static void paint_captions(const Overlay *overlay, const GArray *captions, double scale) {
  int size = overlay->text_size, margin = size * 2 / 3, next = margin;
  for (guint i = 0; i < captions->len; i++) {
    const Caption *caption = &g_array_index(captions, Caption, i);
    int x = caption->placed ? (int)(caption->x * scale) : margin,
        y = caption->placed ? (int)(caption->y * scale) : next;
    if (!caption->text[0] || y >= overlay->image->height) continue;
    g_autofree char *wrapped = text_wrap(caption->text, size, overlay->image->width - x - margin - size);
    paint_plate(overlay, wrapped, x, y, size);
    if (!caption->placed) next += text_height(wrapped, size) + size / 4;
  }
}

static bool is_near_picture(const Overlay *overlay, Vec3 pixel) {
  return pixel.z > 0 && fabs(pixel.x) < 4.0 * overlay->view.width && fabs(pixel.y) < 4.0 * overlay->view.height;
}

static bool is_shown(const Node *node) {
  while (node && node->visible) node = node->parent;
  return !node;
}

// Where the node's triangles fall in the picture, from a sample of their vertices.
static Bounds outline_of(const Overlay *overlay, const Node *root) {
  enum { MOST_VERTICES = 1000 };
  Bounds outline = bounds_empty();
  for (const Node *node = root; node; node = node_next(node, root)) {
    const Mesh *mesh = node->role == NODE_OBJECT ? ((const Object *)node)->mesh : NULL;
    if (!mesh) continue;
    Affine place = object_placement((const Object *)node);
    for (size_t v = 0; v < mesh->vertex_count; v += 1 + mesh->vertex_count / MOST_VERTICES)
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
  paint_plate(overlay, object->label, (int)foot.x - (text_width(object->label, size) + size * 3 / 4) / 2,
              (int)foot.y + size / 4, size);
}

static void paint_stroke(const Overlay *overlay, Vec3 from, Vec3 to, double width, Ink ink) {
  paint_line(overlay->image, from.at, to.at, width + 2, backing);
  paint_line(overlay->image, from.at, to.at, width, ink);
}

static Ink ink_of(const PlacedLight *placed) {
  Ink ink = {0, 1};
  for (int c = 0; c < 3; c++)
    ink.rrggbb = ink.rrggbb << 8 |
                 srgb_nearest_code((float)(placed->strength.at[c] / greater(v3_largest(placed->strength), 1e-30)));
  return ink;
}

double overlay_sky_radius(const Viewpoint *view, Vec3 focus) {
  return 0.75 * view->half_height * (view->orthographic ? 1 : v3_distance(focus, view->frame.origin));
}

Vec3 overlay_marker_place(const Viewpoint *view, const PlacedLight *placed, Vec3 focus) {
  return light_is_distant(placed->light) ? v3_step(focus, placed->direction, -overlay_sky_radius(view, focus))
                                         : placed->position;
}
static void paint_marker(const Overlay *overlay, const PlacedLight *placed, Vec3 focus) {
  const Viewpoint *view = &overlay->view;
  bool distant = light_is_distant(placed->light);
  Vec3 place = overlay_marker_place(view, placed, focus), pixel = viewpoint_project(view, place);
  if (!is_near_picture(overlay, pixel)) return;
  double unit = overlay->text_size / 10.0, length = 0.25 * view->half_height * (view->orthographic ? 1 : pixel.z);
  Affine aim = affine_looking(place, placed->direction, view->frame.axis[2]);
  int rays = light_kind(placed->light) == LIGHT_POINT ? 0 : distant ? 1 : 5;
  for (int i = 0; i < rays; i++) {
    double spread = i ? radians(placed->light->outer) : 0, around = i * M_PI / 2;
    Vec3 ray = v3(sin(spread) * cos(around), sin(spread) * sin(around), -cos(spread));
    Vec3 tip = viewpoint_project(view, affine_point(&aim, v3_scale(ray, i ? 0.7 * length : length)));
    if (is_near_picture(overlay, tip)) paint_stroke(overlay, pixel, tip, i ? unit / 2 : unit, ink_of(placed));
  }
  paint_stroke(overlay, pixel, pixel, 6 * unit, ink_of(placed));
}

bool overlay_paint(Image *display, const RenderRequest *request, const Layout *layout, Error *error) {
  const Scene *scene = request->scene;
  double scale = request->caption_scale > 0 ? request->caption_scale : 1;
  double natural = lesser(display->height / 32.0, display->width / 48.0);
  Overlay overlay = {display, camera_viewpoint(scene->camera, request->settings->size),
                     (int)greater(natural, 11 * lesser(scale, 2))};
  for (guint i = 0; request->settings->markers && i < layout->lights->len; i++)
    paint_marker(&overlay, layout_light(layout, i), scene->camera->target);
  EACH (Object, object, scene->objects) {
    if (!object->label || !object->label[0] || !is_shown(&object->node)) continue;
    if (!text_load_font(error)) return false;
    paint_label(&overlay, object);
  }
  if (scene->captions->len && !text_load_font(error)) return false;
  paint_captions(&overlay, scene->captions, scale);
  return true;
}
