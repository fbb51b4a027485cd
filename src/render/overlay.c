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

// Under the middle of the object's lower front edge.
static void paint_label(const Overlay *overlay, const Object *object) {
  Bounds bounds = node_bounds(&object->node);
  if (bounds_is_empty(bounds)) bounds = bounds_add(bounds, node_world(&object->node).origin);
  Vec3 down = v3_scale(overlay->view.frame.axis[1], -1), centre = bounds_centre(bounds);
  double reach = v3_largest(v3_mul(v3_abs(down), bounds_size(bounds))) / 2;
  Vec3 middle = viewpoint_project(&overlay->view, centre),
       foot = viewpoint_project(&overlay->view, v3_step(centre, down, 1.06 * reach));
  if (!is_near_picture(overlay, middle) || !is_near_picture(overlay, foot)) return;
  int size = MAX(10, overlay->text_size * 4 / 5);
  paint_plate(overlay, object->label, (int)middle.x - (text_width(object->label, size) + size * 3 / 4) / 2,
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

// A distant light has no place, so its marker hangs in the sky above what the camera looks at.
static void paint_marker(const Overlay *overlay, const PlacedLight *placed, Vec3 focus) {
  const Viewpoint *view = &overlay->view;
  bool distant = light_is_distant(placed->light);
  double half_view = view->half_height * (view->orthographic ? 1 : v3_distance(focus, view->frame.origin));
  Vec3 place = distant ? v3_step(focus, placed->direction, -0.75 * half_view) : placed->position,
       pixel = viewpoint_project(view, place);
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
