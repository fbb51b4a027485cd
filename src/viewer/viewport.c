// The picture, what is drawn over it, and the mouse in it.
#include "viewer/window.h"

#define DEGREES_PER_VIEW 220.0  // of a drag from top to bottom
#define ZOOM_PER_NOTCH 0.88
#define BUSY_SECONDS 0.8
#define OUTLINE_COLOR 0xffffff90U

static UiPoint in_view(const Window *window, double x, double y) {
  return (UiPoint){(float)x * window->view.x, (float)y * window->view.y};
}

static const LightHandle *handle_under(const Window *window, UiPoint mouse) {
  const GArray *handles = window->snapshot->handles;
  for (guint i = 0; i < handles->len; i++) {
    const LightHandle *handle = &g_array_index(handles, LightHandle, i);
    UiPoint place = in_view(window, handle->x, handle->y);
    bool is_shown = window->snapshot->shows_markers || g_strcmp0(handle->address, window->snapshot->selection) == 0;
    if (is_shown && hypotf(place.x - mouse.x, place.y - mouse.y) < ui_em()) return handle;
  }
  return NULL;
}

static void begin_drag(Window *window, const UiMouse *mouse) {
  const LightHandle *handle = handle_under(window, mouse->place);
  bool on_wipe = window->snapshot->wipe >= 0 &&
                 fabsf(in_view(window, window->snapshot->wipe, 0).x - mouse->place.x) < 0.7F * ui_em();
  window->grab = handle ? GRAB_LIGHT : on_wipe ? GRAB_WIPE : GRAB_CAMERA;
  window_new_gesture(window);
  if (!handle) return;
  g_free(window->grabbed_light);
  window->grabbed_light = g_strdup(handle->address);
  window_send(window, (Order){ORDER_SELECT, handle->address});
}

static void follow_mouse(Window *window, const UiMouse *mouse) {
  double x = mouse->place.x / window->view.x, y = mouse->place.y / window->view.y,
         dx = mouse->moved.x / window->view.y, dy = mouse->moved.y / window->view.y;
  bool moved = !mouse->pressed && (dx != 0 || dy != 0), drags = moved && mouse->down[0] && mouse->dragged;
  char wipe[G_ASCII_DTOSTR_BUF_SIZE];
  if (mouse->pressed) begin_drag(window, mouse);
  if (mouse->wheel != 0) window_send(window, (Order){ORDER_ZOOM, .x = pow(ZOOM_PER_NOTCH, mouse->wheel)});
  if (mouse->released && !mouse->dragged && window->grab == GRAB_CAMERA)
    window_send(window, (Order){ORDER_PICK, .x = x, .y = y});
  if ((moved && (mouse->down[1] || mouse->down[2])) || (drags && mouse->shift)) {
    window_send(window, (Order){ORDER_PAN, .x = dx, .y = dy});
  } else if (drags && window->grab == GRAB_LIGHT) {
    window_send(window,
                (Order){ORDER_DRAG_LIGHT, window->grabbed_light, .x = x, .y = y, .gesture = window->gesture});
  } else if (drags && window->grab == GRAB_WIPE) {
    window_send(window,
                (Order){ORDER_EDIT, "settings.wipe", g_ascii_formatd(wipe, sizeof wipe, "%.4f", clamp(x, 0, 1)),
                        .gesture = window->gesture});
  } else if (drags) {
    double speed = window->flies ? DEGREES_PER_VIEW / 3 : DEGREES_PER_VIEW;
    window_send(window, (Order){window->flies ? ORDER_LOOK : ORDER_ORBIT, .x = dx * speed, .y = dy * speed});
  }
}

// Only the corners of the bounds, so that the object stays easy to judge.
static void draw_outline(const Window *window) {
  const Vec3 *corners = window->snapshot->outline;
  for (int i = 0; i < 8 * 3; i++) {
    Vec3 from = corners[i / 3], other = corners[i / 3 ^ 1 << i % 3], to = v3_lerp(from, other, 0.12);
    if (from.z > 0 && other.z > 0)
      ui_draw_lines((UiPoint[]){in_view(window, from.x, from.y), in_view(window, to.x, to.y)}, 2, OUTLINE_COLOR,
                    window->scale);
  }
}

static void draw_marks(const Window *window) {
  const Snapshot *snapshot = window->snapshot;
  if (snapshot->has_outline && window->shows_panel) draw_outline(window);
  for (guint i = 0; i < snapshot->handles->len; i++) {
    const LightHandle *handle = &g_array_index(snapshot->handles, LightHandle, i);
    if (g_strcmp0(handle->address, snapshot->selection) == 0)
      ui_draw_circle(in_view(window, handle->x, handle->y), 0.8F * ui_em(), UI_ACCENT, false);
  }
  if (snapshot->probe && window->shows_panel && window->tab == TAB_PROBE)
    ui_draw_circle(in_view(window, snapshot->probe_place[0], snapshot->probe_place[1]), 0.45F * ui_em(), UI_EDITED,
                   false);
  if (snapshot->wipe < 0) return;
  ui_draw_lines((UiPoint[]){in_view(window, snapshot->wipe, 0), in_view(window, snapshot->wipe, 1)}, 2,
                OUTLINE_COLOR, 1.5F * window->scale);
  ui_draw_circle(in_view(window, snapshot->wipe, 0.85), 0.5F * ui_em(), UI_TEXT, true);
}

static void draw_error(const Window *window) {
  float margin = 0.7F * ui_em();
  ui_begin_panel("error", (UiPoint){margin, margin}, (UiPoint){window->view.x - 2 * margin, 0}, (UiPoint){0, 0},
                 0x2a1214f0);
  ui_text(window->snapshot->error, UI_ERROR);
  if (window->snapshot->error_source) ui_fixed_text(window->snapshot->error_source, UI_TEXT, false);
  ui_end_panel();
}

static void draw_messages(Window *window) {
  const char *findings =
      window->snapshot && !window->hides_findings && !window->snapshot->error ? window->snapshot->findings : NULL;
  double busy = engine_busy_seconds(window->engine);
  if (!findings && !window->notice && busy < BUSY_SECONDS) return;
  float margin = 0.7F * ui_em();
  UiPoint size = {MIN(window->view.x - 2 * margin, (findings ? 52 : 28) * ui_em()), 0};
  ui_begin_panel("messages", (UiPoint){margin, window->view.y - margin}, size, (UiPoint){0, 1}, 0x14161ce8);
  g_autofree char *working = g_strdup_printf("Working, for %.0f s now…", busy);
  if (busy >= BUSY_SECONDS) ui_text(working, UI_DIM);
  if (window->notice) ui_text(window->notice, UI_TEXT);
  if (findings) ui_text(findings, UI_EDITED);
  if (findings && ui_button("Hide", true)) window->hides_findings = true;
  ui_end_panel();
}

void viewport_draw(Window *window) {
  bool has_mouse = ui_begin_canvas(window->view);
  UiMouse mouse = ui_mouse();
  if (window->picture_texture) ui_draw_image(window->picture_texture, (UiPoint){0, 0}, window->view);
  if (window->snapshot && has_mouse) follow_mouse(window, &mouse);
  if (window->snapshot) draw_marks(window);
  ui_end_panel();
  if (window->snapshot && window->snapshot->error) draw_error(window);
  draw_messages(window);
}
