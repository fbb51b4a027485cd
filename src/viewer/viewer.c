// The window's loop. It sleeps until an event or the engine wakes it.
#include "viewer/viewer.h"

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <unistd.h>

#include "base/path.h"
#include "image/text.h"
#include "session/progress.h"
#include "viewer/window.h"

enum {
  PANEL_WIDTH = 380,
  LEAST_WIDTH = 320,
  LEAST_HEIGHT = 240,
  SETTLING_FRAMES = 3,
  NOTICE_MICROSECONDS = 4000000,
  CONSOLE_BYTES = 1 << 16
};
#define PATIENCE_SECONDS 0.4

void window_notice(Window *window, const char *text) {
  g_free(window->notice);
  window->notice = g_strdup(text);
  window->notice_until = g_get_monotonic_time() + NOTICE_MICROSECONDS;
}

void window_log(Window *window, const char *line) {
  GString *console = g_string_append_c(g_string_append(window->console, line), '\n');
  if (console->len > CONSOLE_BYTES)
    g_string_erase(console, 0, strchr(console->str + console->len - CONSOLE_BYTES / 2, '\n') + 1 - console->str);
}

static void on_event(GLFWwindow *handle) {
  ((Window *)glfwGetWindowUserPointer(handle))->frames_due = SETTLING_FRAMES;
}
static void on_move(GLFWwindow *handle, double x, double y) {
  ui_add_event((UiEvent){UI_MOVE, {(float)x, (float)y}});
}
static void on_wheel(GLFWwindow *handle, double x, double y) {
  ui_add_event((UiEvent){UI_WHEEL, {(float)x, (float)y}});
}
static void on_character(GLFWwindow *handle, unsigned character) {
  ui_add_event((UiEvent){UI_CHARACTER, .code = (int)character});
}
static void on_size(GLFWwindow *handle, int width, int height) { on_event(handle); }
static void on_button(GLFWwindow *handle, int button, int action, int modifiers) {
  ui_add_event((UiEvent){UI_BUTTON, .code = button, .down = action == GLFW_PRESS});
}

static void on_enter(GLFWwindow *handle, int entered) {
  double x = -FLT_MAX, y = -FLT_MAX;
  if (entered) glfwGetCursorPos(handle, &x, &y);
  if (entered || !glfwGetMouseButton(handle, GLFW_MOUSE_BUTTON_LEFT)) on_move(handle, x, y);
}

static void on_drop(GLFWwindow *handle, int count, const char **paths) {
  Window *window = glfwGetWindowUserPointer(handle);
  for (int i = 0; i < count; i++)
    window_send(window, (Order){ORDER_OPEN, paths[i], .gesture = window_new_gesture(window)});
}

static bool fail_in_glfw(Error *error, const char *what) {
  const char *cause = NULL;
  glfwGetError(&cause);
  return fail(error, "%s (%s); 'moonlit render SCENE -o picture.png --watch' reloads without a window", what,
              cause ? cause : "no reason given");
}

// Hidden at first, until the script has had a moment to say how large it wants to be.
static bool open_window(Window *window, Error *error) {
  glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
  glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
  glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
  glfwWindowHint(GLFW_DEPTH_BITS, 0);
  glfwWindowHint(GLFW_STENCIL_BITS, 0);
  glfwWindowHint(GLFW_VISIBLE, GLFW_FALSE);
  GLFWwindow *handle = window->handle = glfwCreateWindow(1280, 720, "moonlit", NULL, NULL);
  if (!handle) return fail_in_glfw(error, "cannot open a window");
  glfwMakeContextCurrent(handle);
  glfwSwapInterval(1);
  glfwSetWindowUserPointer(handle, window);
  glfwSetWindowSizeLimits(handle, LEAST_WIDTH, LEAST_HEIGHT, GLFW_DONT_CARE, GLFW_DONT_CARE);
  glfwSetKeyCallback(handle, keys_on_key);
  glfwSetDropCallback(handle, on_drop);
  glfwSetCursorPosCallback(handle, on_move);
  glfwSetCursorEnterCallback(handle, on_enter);
  glfwSetScrollCallback(handle, on_wheel);
  glfwSetCharCallback(handle, on_character);
  glfwSetMouseButtonCallback(handle, on_button);
  glfwSetFramebufferSizeCallback(handle, on_size);
  glfwSetWindowRefreshCallback(handle, on_event);
  g_autofree char *fixed_font = path_beside(text_font_file(), "DejaVuSansMono.ttf");
  ui_open(handle, text_font_file(), fixed_font);
  return true;
}

// On X11 a dense screen has a content scale but no larger framebuffer; on Wayland it has both.
static void measure(Window *window, int pixels[2]) {
  int width = 0, height = 0;
  float content = 1;
  glfwGetWindowSize(window->handle, &width, &height);
  glfwGetFramebufferSize(window->handle, &pixels[0], &pixels[1]);
  glfwGetWindowContentScale(window->handle, &content, NULL);
  float density = width && pixels[0] ? (float)pixels[0] / (float)width : 1, scale = MAX(content / density, 1);
  if (scale != window->scale || density != window->density) ui_set_scale(scale, density);
  window->scale = scale;
  window->density = density;
  window->size = (UiPoint){(float)MAX(width, 2), (float)MAX(height, 2)};
  window->view = (UiPoint){
      window->size.x - (window->shows_panel ? floorf(MIN(PANEL_WIDTH * scale, 0.5F * window->size.x)) : 0),
      window->size.y};
}

// The view takes the script's size, or as much of its shape as the screen has room for.
static void take_size(Window *window, const int wanted[2]) {
  int left = 0, top = 0, room[2] = {1280, 720};
  if (glfwGetPrimaryMonitor()) glfwGetMonitorWorkarea(glfwGetPrimaryMonitor(), &left, &top, &room[0], &room[1]);
  double panel = PANEL_WIDTH * window->scale, width = (double)MAX(wanted[0], 480) * window->scale,
         height = (double)MAX(wanted[1], 480) * window->scale;
  double shrink = clamp(lesser((room[0] - panel) / width, room[1] / height), 0.01, 1);
  int size[2] = {MAX((int)(width * shrink + panel), LEAST_WIDTH), MAX((int)(height * shrink), LEAST_HEIGHT)};
  glfwSetWindowSize(window->handle, size[0], size[1]);
  glfwSetWindowPos(window->handle, left + MAX(room[0] - size[0], 0) / 2, top + MAX(room[1] - size[1], 0) / 2);
  glfwShowWindow(window->handle);
  window->has_its_size = true;
}

static void take_reply(Window *window, const Reply *reply) {
  switch (reply->kind) {
    case REPLY_KEY: keys_act(window, reply->text, reply->modifiers); break;
    case REPLY_CLIPBOARD: glfwSetClipboardString(window->handle, reply->text); break;
    case REPLY_CONSOLE: window_log(window, reply->text); break;
    case REPLY_NOTICE: window_notice(window, reply->text); break;
    case REPLY_THUMBNAIL:
      g_array_append_vals(window->thumbnails, &(Thumbnail){g_strdup(reply->text), texture_upload(0, reply->image)},
                          1);
      break;
  }
  window->frames_due = SETTLING_FRAMES;
}

static void take_snapshot(Window *window) {
  g_autoptr(Snapshot) latest = engine_snapshot(window->engine);
  const Snapshot *old = window->snapshot;
  if (latest == old) return;
  if (!old || !g_str_equal(old->title, latest->title) || !old->edits != !latest->edits) {
    g_autofree char *title = g_strconcat(latest->edits ? "• " : "", latest->title, " - moonlit", NULL);
    glfwSetWindowTitle(window->handle, title);
  }
  bool words_changed =
      !old || g_strcmp0(old->findings, latest->findings) != 0 || g_strcmp0(old->error, latest->error) != 0;
  if (words_changed) window->hides_findings = false;
  if (latest->picture && latest->picture->resource.serial != window->picture_serial) {
    window->picture_texture = texture_upload(window->picture_texture, latest->picture);
    window->picture_serial = latest->picture->resource.serial;
  }
  window->frames_due = MAX(window->frames_due, words_changed ? SETTLING_FRAMES : 1);
  resource_unref(window->snapshot);
  window->snapshot = g_steal_pointer(&latest);
}

static void draw(Window *window) {
  int pixels[2];
  measure(window, pixels);
  int view[2] = {(int)(window->view.x * window->density), (int)(window->view.y * window->density)};
  if (memcmp(view, window->sent_size, sizeof view) != 0)
    window_send(window, (Order){ORDER_RESIZE, .x = view[0], .y = view[1], .z = window->scale * window->density});
  memcpy(window->sent_size, view, sizeof view);
  ui_begin_frame(window->handle);
  viewport_draw(window);
  if (window->shows_panel) panel_draw(window);
  if (window->shows_help) keys_draw_help(window);
  screen_clear(pixels[0], pixels[1]);
  ui_end_frame();
  glfwSwapBuffers(window->handle);
}

static void loop(Window *window) {
  int pixels[2];
  gint64 opened = g_get_monotonic_time();
  measure(window, pixels);
  while (!glfwWindowShouldClose(window->handle) && !progress_interrupted()) {
    bool flying = keys_fly(window);
    glfwWaitEventsTimeout(window->frames_due && window->has_its_size ? 0.001
                          : flying                                   ? 0.015
                                                                     : PATIENCE_SECONDS / 2);
    if (ui_has_events()) window->frames_due = SETTLING_FRAMES;
    take_snapshot(window);
    for (Reply *reply; (reply = engine_next_reply(window->engine)); reply_free(reply)) take_reply(window, reply);
    gint64 now = g_get_monotonic_time();
    if (!window->has_its_size && (window->snapshot || (double)(now - opened) > PATIENCE_SECONDS * G_USEC_PER_SEC))
      take_size(window, window->snapshot && window->snapshot->wanted_size[0] ? window->snapshot->wanted_size
                                                                             : (int[]){1280, 720});
    bool notice_ends = window->notice && now > window->notice_until;
    if (notice_ends) g_clear_pointer(&window->notice, g_free);
    if (notice_ends || engine_busy_seconds(window->engine) > PATIENCE_SECONDS)
      window->frames_due = MAX(window->frames_due, 1);
    if (!window->frames_due || !window->has_its_size) continue;
    window->frames_due--;
    draw(window);
  }
}

static void thumbnail_clear(void *thumbnail) { g_free(((Thumbnail *)thumbnail)->name); }

static bool run_window(const Options *options, Error *error) {
  g_autoptr(GString) console = g_string_new("");
  g_autoptr(GArray) thumbnails = g_array_new(false, false, sizeof(Thumbnail));
  g_array_set_clear_func(thumbnails, thumbnail_clear);
  Window window = {.shows_panel = true, .wanted_tab = TAB_COUNT, .console = console, .thumbnails = thumbnails};
  catch_interrupts();  // so that Ctrl-C closes the window as Escape does
  window.engine = engine_start(options, glfwPostEmptyEvent, error);
  if (!window.engine) return false;
  bool opened = text_load_font(error) && open_window(&window, error);
  if (opened) loop(&window);
  if (opened) glfwHideWindow(window.handle);
  if (!engine_stop(window.engine) && opened) {
    fflush(NULL);
    _exit(EXIT_SUCCESS);  // the engine is deep in a script or a load, and exit handlers would pull the driver from
                          // under it
  }
  if (opened) ui_close();
  resource_unref(window.snapshot);
  g_free(window.notice);
  g_free(window.pending_pin);
  g_free(window.grabbed_light);
  return opened;
}

bool job_view(const Options *options, Error *error) {
  if (!glfwInit()) return fail_in_glfw(error, "there is no display");
  bool ran = run_window(options, error);
  glfwTerminate();
  return ran;
}
