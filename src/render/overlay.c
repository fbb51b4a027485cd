#include "render/overlay.h"

#include "image/color.h"
#include "image/text.h"
#include "render/lamp_outline.h"

static const Ink lettering = {0xf4f4f2, 1}, backing = {0x0b0c10, 0.62};

typedef struct Overlay {
  Image *image;
  Viewpoint view;
  int text_size;
  double scale;  // the picture's pixels for each of the script's
} Overlay;

static Ink ink_of_color(Vec3 color) {
  Ink ink = {0, 1};
  for (int c = 0; c < 3; c++) ink.rrggbb = ink.rrggbb << 8 | srgb_nearest_code((float)lesser(color.at[c], 1));
  return ink;
}

static int plate_width(const char *text, int size) { return text_width(text, size) + 3 * (size / 4); }

// The backing's top left is at (x, y).
static void paint_plate(const Overlay *overlay, const char *text, int x, int y, int size, Ink ink) {
  int pad = size / 4;
  paint_rectangle(overlay->image, x, y, plate_width(text, size), text_height(text, size) + pad, backing);
  text_paint(overlay->image, text, x + pad + pad / 2, y + pad / 2, size, ink);
}

static void paint_plate_around(const Overlay *overlay, const char *text, Vec3 centre, int size, Ink ink) {
  if (!(centre.z > 0 && fabs(centre.x) < 1e6 && fabs(centre.y) < 1e6)) return;
  paint_plate(overlay, text, (int)centre.x - plate_width(text, size) / 2,
              (int)centre.y - (text_height(text, size) + size / 4) / 2, size, ink);
}

// z is the depth, which is above 0 for what can be seen.
static Vec3 pixel_of(const Overlay *overlay, Anchor anchor) {
  return anchor.kind == ANCHOR_WORLD ? viewpoint_project(&overlay->view, anchor.at)
                                     : v3(anchor.at.x * overlay->scale, anchor.at.y * overlay->scale, 1);
}

// Moves an end that lies behind the camera along the line, to just in front of it.
static void clip_to_front(const Overlay *overlay, Anchor *end, const Anchor *other) {
  double depth = pixel_of(overlay, *end).z, other_depth = pixel_of(overlay, *other).z, least = 1e-3 * other_depth;
  if (depth < least && other_depth > 0 && other->kind == ANCHOR_WORLD)
    end->at = v3_lerp(end->at, other->at, (least - depth) / (other_depth - depth));
}

// A dark rim keeps a line readable on any picture.
static void paint_stroke_caption(const Overlay *overlay, Caption line) {
  clip_to_front(overlay, &line.from, &line.to);
  clip_to_front(overlay, &line.to, &line.from);
  Vec3 from = pixel_of(overlay, line.from), to = pixel_of(overlay, line.to);
  if (!(from.z > 0 && to.z > 0)) return;
  double width = line.size > 0 ? line.size * overlay->scale : overlay->text_size / 8.0;
  Vec3 way = v3_normalize(v3(to.x - from.x, to.y - from.y, 0)), across = v3(-way.y, way.x, 0);
  double head = line.kind == CAPTION_ARROW ? lesser(5 + 3 * width, hypot(to.x - from.x, to.y - from.y)) : 0;
  Vec3 neck = v3_step(to, way, -head),
       starts[] = {from, v3_step(neck, across, head / 2), v3_step(neck, across, -head / 2)};
  for (int rim = 1; rim >= 0; rim--)
    for (int i = 0; i < (head > 0 ? 3 : 1); i++)
      paint_line(overlay->image, starts[i].at, to.at, width + 2 * rim, rim ? backing : ink_of_color(line.color));
  if (!line.text || !line.text[0]) return;
  int size = overlay->text_size;
  double clearance = fabs(way.x) * plate_width(line.text, size) / 2 + fabs(way.y) * size * 0.65 + width + 2;
  paint_plate_around(overlay, line.text, v3_step(to, way, clearance), size, ink_of_color(line.color));
}

// `next` is the top of the next caption that has no place of its own.
static void paint_text_caption(const Overlay *overlay, const Caption *caption, int *next) {
  int size = caption->size > 0 ? (int)clamp(round(caption->size * overlay->scale), 1, 4096) : overlay->text_size;
  int margin = overlay->text_size * 2 / 3;
  Vec3 place = caption->from.kind == ANCHOR_NONE ? v3(margin, *next, 1) : pixel_of(overlay, caption->from);
  if (!caption->text[0]) return;
  if (caption->from.kind == ANCHOR_WORLD) {
    paint_plate_around(overlay, caption->text, place, size, ink_of_color(caption->color));
  } else if (place.y < overlay->image->height) {
    g_autofree char *wrapped = text_wrap(caption->text, size, overlay->image->width - (int)place.x - margin - size);
    paint_plate(overlay, wrapped, (int)place.x, (int)place.y, size, ink_of_color(caption->color));
    if (caption->from.kind == ANCHOR_NONE) *next += text_height(wrapped, size) + size / 4;
  }
}

// Text goes over lines, so that it stays readable.
static void paint_captions(const Overlay *overlay, const GArray *captions) {
  const Caption *all = (const Caption *)captions->data;
  int next = overlay->text_size * 2 / 3;
  for (guint i = 0; i < captions->len; i++)
    if (all[i].kind != CAPTION_TEXT) paint_stroke_caption(overlay, all[i]);
  for (guint i = 0; i < captions->len; i++)
    if (all[i].kind == CAPTION_TEXT) paint_text_caption(overlay, &all[i], &next);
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
              (int)foot.y + size / 4, size, lettering);
}

static void paint_stroke(const Overlay *overlay, Vec3 from, Vec3 to, double width, Ink ink) {
  paint_line(overlay->image, from.at, to.at, width + 2, backing);
  paint_line(overlay->image, from.at, to.at, width, ink);
}

static Ink ink_of(const PlacedLight *placed) {
  return ink_of_color(v3_scale(placed->strength, 1 / greater(v3_largest(placed->strength), 1e-30)));
}

double overlay_sky_radius(const Viewpoint *view, Vec3 focus) {
  return 0.75 * view->half_height * (view->orthographic ? 1 : v3_distance(focus, view->frame.origin));
}

Vec3 overlay_marker_place(const Viewpoint *view, const PlacedLight *placed, Vec3 focus) {
  return light_is_distant(placed->light) ? v3_step(focus, placed->direction, -overlay_sky_radius(view, focus))
                                         : placed->position;
}

static void paint_lamp_outline(const Overlay *overlay, const PlacedLight *placed, double reach, double width) {
  for (int curve = 0; curve < LAMP_CURVES; curve++) {
    Vec3 points[LAMP_CURVE_POINTS];
    int count = lamp_outline(placed->light, &placed->frame, &overlay->view, reach, curve, points);
    for (int i = 0; i < count; i++) points[i] = viewpoint_project(&overlay->view, points[i]);
    for (int rim = 1; rim >= 0; rim--)
      for (int i = 1; i < count; i++)
        if (is_near_picture(overlay, points[i - 1]) && is_near_picture(overlay, points[i]))
          paint_line(overlay->image, points[i - 1].at, points[i].at, width + 2 * rim,
                     rim ? backing : ink_of(placed));
  }
}

static void paint_marker(const Overlay *overlay, const PlacedLight *placed, Vec3 focus) {
  const Viewpoint *view = &overlay->view;
  Vec3 place = overlay_marker_place(view, placed, focus), pixel = viewpoint_project(view, place);
  if (!is_near_picture(overlay, pixel)) return;
  double unit = overlay->text_size / 10.0, length = 0.25 * view->half_height * (view->orthographic ? 1 : pixel.z);
  Affine aim = affine_looking(place, placed->direction, view->frame.axis[2]);
  int rays = light_kind(placed->light) == LIGHT_POINT ? 0 : light_kind(placed->light) == LIGHT_SPOT ? 5 : 1;
  paint_lamp_outline(overlay, placed, 1.5 * length, unit / 2);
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
  Overlay overlay = {.image = display,
                     .view = camera_viewpoint(scene->camera, request->settings->size),
                     .text_size = (int)greater(natural, 11 * lesser(scale, 2)),
                     .scale = scale};
  for (guint i = 0; request->settings->markers && i < layout->lights->len; i++)
    paint_marker(&overlay, layout_light(layout, i), scene->camera->target);
  EACH (Object, object, scene->objects) {
    if (!object->label || !object->label[0] || !is_shown(&object->node)) continue;
    if (!text_load_font(error)) return false;
    paint_label(&overlay, object);
  }
  if (scene->captions->len && !text_load_font(error)) return false;
  paint_captions(&overlay, scene->captions);
  return true;
}
