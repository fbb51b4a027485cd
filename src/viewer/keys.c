// The keyboard. The script hears a key first, and the window acts on those that it does not claim.
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>

#include "viewer/window.h"

#define UNRESPONSIVE_SECONDS 1.0
#define FLYING_SPEED 0.8  // distances to the target, a second

// By LÖVE's names, which follow the keyboard's layout.
static const char *key_name(int key, int scancode, char buffer[16]) {
  static const char *const names[] = {[GLFW_KEY_SPACE] = "space",
                                      [GLFW_KEY_ESCAPE] = "escape",
                                      [GLFW_KEY_ENTER] = "return",
                                      [GLFW_KEY_TAB] = "tab",
                                      [GLFW_KEY_BACKSPACE] = "backspace",
                                      [GLFW_KEY_INSERT] = "insert",
                                      [GLFW_KEY_DELETE] = "delete",
                                      [GLFW_KEY_RIGHT] = "right",
                                      [GLFW_KEY_LEFT] = "left",
                                      [GLFW_KEY_DOWN] = "down",
                                      [GLFW_KEY_UP] = "up",
                                      [GLFW_KEY_PAGE_UP] = "pageup",
                                      [GLFW_KEY_PAGE_DOWN] = "pagedown",
                                      [GLFW_KEY_HOME] = "home",
                                      [GLFW_KEY_END] = "end",
                                      [GLFW_KEY_CAPS_LOCK] = "capslock",
                                      [GLFW_KEY_SCROLL_LOCK] = "scrolllock",
                                      [GLFW_KEY_NUM_LOCK] = "numlock",
                                      [GLFW_KEY_PRINT_SCREEN] = "printscreen",
                                      [GLFW_KEY_PAUSE] = "pause",
                                      [GLFW_KEY_KP_DECIMAL] = "kp.",
                                      [GLFW_KEY_KP_DIVIDE] = "kp/",
                                      [GLFW_KEY_KP_MULTIPLY] = "kp*",
                                      [GLFW_KEY_KP_SUBTRACT] = "kp-",
                                      [GLFW_KEY_KP_ADD] = "kp+",
                                      [GLFW_KEY_KP_ENTER] = "kpenter",
                                      [GLFW_KEY_KP_EQUAL] = "kp=",
                                      [GLFW_KEY_LEFT_SHIFT] = "lshift",
                                      [GLFW_KEY_LEFT_CONTROL] = "lctrl",
                                      [GLFW_KEY_LEFT_ALT] = "lalt",
                                      [GLFW_KEY_LEFT_SUPER] = "lgui",
                                      [GLFW_KEY_RIGHT_SHIFT] = "rshift",
                                      [GLFW_KEY_RIGHT_CONTROL] = "rctrl",
                                      [GLFW_KEY_RIGHT_ALT] = "ralt",
                                      [GLFW_KEY_RIGHT_SUPER] = "rgui",
                                      [GLFW_KEY_MENU] = "application"};
  if (key < 0) return NULL;
  if (names[key]) return names[key];
  if (key >= GLFW_KEY_0 && key <= GLFW_KEY_9) return g_snprintf(buffer, 16, "%d", key - GLFW_KEY_0) ? buffer : NULL;
  if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F25)
    return g_snprintf(buffer, 16, "f%d", key - GLFW_KEY_F1 + 1) ? buffer : NULL;
  if (key >= GLFW_KEY_KP_0 && key <= GLFW_KEY_KP_9)
    return g_snprintf(buffer, 16, "kp%d", key - GLFW_KEY_KP_0) ? buffer : NULL;
  return glfwGetKeyName(key, scancode);
}

static void toggle_help(Window *window) { window->shows_help = !window->shows_help; }

static void toggle_panel(Window *window) { window->shows_panel = !window->shows_panel; }

static void toggle_flying(Window *window) {
  window->flies = !window->flies;
  window_notice(window,
                window->flies ? "Fly camera: W A S D Q E move, and dragging looks round." : "Orbit camera.");
}

static void open_console(Window *window) {
  window->shows_panel = window->focuses_prompt = true;
  window->wanted_tab = TAB_CONSOLE;
}

static void escape(Window *window) {
  if (ui_close_popups()) return;
  glfwSetWindowShouldClose(window->handle, !window->shows_help);
  window->shows_help = false;
}

typedef struct KeyBinding {
  const char *key;
  int modifiers;
  const char *label, *help;  // NULL where the entry before describes it too
  Order order;
  void (*act)(Window *window);  // in place of the order
} KeyBinding;

static const KeyBinding bindings[] = {
    {"v", 0, "V, Shift+V", "Next or previous view", {ORDER_CYCLE, "view", .x = 1}},
    {"v", GLFW_MOD_SHIFT, .order = {ORDER_CYCLE, "view", .x = -1}},
    {"b", 0, "B, Shift+B", "Force the next or previous shading", {ORDER_CYCLE, "shading", .x = 1}},
    {"b", GLFW_MOD_SHIFT, .order = {ORDER_CYCLE, "shading", .x = -1}},
    {"l", 0, "L", "Light markers", {ORDER_CYCLE, "markers"}},
    {"x", 0, "X", "Wireframe", {ORDER_CYCLE, "wireframe"}},
    {"-", 0, "-  =", "Half a stop darker or brighter", {ORDER_CYCLE, "exposure", .x = -0.5}},
    {"=", 0, .order = {ORDER_CYCLE, "exposure", .x = 0.5}},
    {"=", GLFW_MOD_SHIFT, .order = {ORDER_CYCLE, "exposure", .x = 0.5}},
    {"+", 0, .order = {ORDER_CYCLE, "exposure", .x = 0.5}},
    {"space", 0, "Space", "Pause or play", {ORDER_PAUSE}},
    {",", 0, ",  .", "A frame back or on", {ORDER_SHIFT_TIME, .y = -1}},
    {".", 0, .order = {ORDER_SHIFT_TIME, .y = 1}},
    {"[", 0, "[  ]", "Scrub a quarter of a second back or on", {ORDER_SHIFT_TIME, .x = -0.25}},
    {"]", 0, .order = {ORDER_SHIFT_TIME, .x = 0.25}},
    {"home", 0, "Home", "Back to time 0", {ORDER_SET_TIME}},
    {"f", 0, "F", "Frame the selection", {ORDER_FRAME}},
    {"r", 0, "R", "Back to the script's camera", {ORDER_RESET_CAMERA}},
    {"g", 0, "G", "Orbit or fly (W A S D Q E)", .act = toggle_flying},
    {"p", 0, "P, F12", "Screenshot, into out/", {ORDER_SCREENSHOT}},
    {"f12", 0, .order = {ORDER_SCREENSHOT}},
    {"f5", 0, "F5", "Run the script again", {ORDER_RELOAD}},
    {"z", GLFW_MOD_CONTROL, "Ctrl+Z, Ctrl+Y", "Undo, redo", {ORDER_UNDO}},
    {"y", GLFW_MOD_CONTROL, .order = {ORDER_REDO}},
    {"z", GLFW_MOD_CONTROL | GLFW_MOD_SHIFT, .order = {ORDER_REDO}},
    {"s", GLFW_MOD_CONTROL, "Ctrl+S", "Save the material to its file", {ORDER_SAVE}},
    {"l", GLFW_MOD_CONTROL, "Ctrl+L, Ctrl+K", "Copy as Lua, as a command line", {ORDER_COPY_LUA}},
    {"k", GLFW_MOD_CONTROL, .order = {ORDER_COPY_COMMAND}},
    {"f2", 0, "F2", "Lua prompt", .act = open_console},
    {"tab", 0, "Tab", "Hide or show the panel", .act = toggle_panel},
    {"f1", 0, "F1", "This list", .act = toggle_help},
    {"escape", 0, "Escape", "Close", .act = escape},
};

void keys_act(Window *window, const char *key, int modifiers) {
  for (const KeyBinding *binding = bindings; binding < bindings + G_N_ELEMENTS(bindings); binding++) {
    if (!g_str_equal(binding->key, key) || binding->modifiers != (modifiers & (GLFW_MOD_CONTROL | GLFW_MOD_SHIFT)))
      continue;
    Order order = binding->order;
    order.gesture = window_new_gesture(window);
    if (binding->act) binding->act(window);
    if (!binding->act) window_send(window, order);
  }
}

// A script that is stuck cannot answer, so the window then takes its own keys at once.
void keys_on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers) {
  Window *window = glfwGetWindowUserPointer(handle);
  char buffer[16];
  const char *name = key_name(key, scancode, buffer);
  // A key that types a character need not cost the panel two frames.
  bool types = key < GLFW_KEY_ESCAPE && !(modifiers & GLFW_MOD_CONTROL) && action != GLFW_RELEASE;
  window->frames_due = MAX(window->frames_due, 2);
  if (key >= 0 && !types && action != GLFW_REPEAT &&
      ((key >= GLFW_KEY_ESCAPE && key != GLFW_KEY_TAB) || ui_is_typing() || action == GLFW_RELEASE))
    ui_add_event((UiEvent){UI_KEY, .code = key, .down = action == GLFW_PRESS});
  if (name && action == GLFW_RELEASE) window_send(window, (Order){ORDER_KEY_UP, name});
  if (!name || action == GLFW_RELEASE || ui_is_typing()) return;
  bool repeats = key >= GLFW_KEY_RIGHT && key <= GLFW_KEY_UP;
  if (action == GLFW_REPEAT && !repeats && !strchr(",.[]-=", name[0])) return;
  bool offered = window->snapshot && window->snapshot->hears_keys && !(modifiers & GLFW_MOD_CONTROL) &&
                 engine_busy_seconds(window->engine) < UNRESPONSIVE_SECONDS;
  window_send(window, (Order){ORDER_KEY, name, .x = offered, .y = modifiers});
  if (!offered) keys_act(window, name, modifiers);
}

bool keys_fly(Window *window) {
  static const int keys[3][2] = {{GLFW_KEY_A, GLFW_KEY_D}, {GLFW_KEY_Q, GLFW_KEY_E}, {GLFW_KEY_W, GLFW_KEY_S}};
  gint64 now = g_get_monotonic_time();
  Vec3 way = v3_all(0);
  for (int i = 0; window->flies && !ui_is_typing() && !glfwGetKey(window->handle, GLFW_KEY_LEFT_CONTROL) && i < 3;
       i++)
    way.at[i] = glfwGetKey(window->handle, keys[i][1]) - glfwGetKey(window->handle, keys[i][0]);
  Vec3 step = v3_scale(way, FLYING_SPEED * lesser((double)(now - window->flown) / G_USEC_PER_SEC, 0.05));
  window->flown = now;
  if (v3_length(way) > 0) window_send(window, (Order){ORDER_FLY, .x = step.x, .y = step.y, .z = step.z});
  return v3_length(way) > 0;
}

static void draw_help_row(const char *label, const char *help) {
  ui_text(label, UI_ACCENT);
  ui_same_line(9 * ui_em());
  ui_text(help, UI_TEXT);
}

void keys_draw_help(Window *window) {
  UiPoint size = {MIN(30 * ui_em(), window->size.x), MIN(39 * ui_em(), window->size.y)};
  ui_begin_panel("help", (UiPoint){MAX(window->view.x, size.x) / 2, window->size.y / 2}, size,
                 (UiPoint){0.5F, 0.5F}, 0x14161cf4);
  ui_begin_scroll("keys", 0, false);
  draw_help_row("Drag", "Orbit; on a light or the wipe, move it");
  draw_help_row("Right drag", "Pan (also the middle button, or Shift)");
  draw_help_row("Wheel", "Zoom");
  draw_help_row("Click", "Select, and probe that pixel");
  draw_help_row("Drop a file", "Use a material, model, environment or script");
  ui_separator();
  for (const KeyBinding *binding = bindings; binding < bindings + G_N_ELEMENTS(bindings); binding++)
    if (binding->label) draw_help_row(binding->label, binding->help);
  draw_help_row("Digits, arrows", "The script's");
  ui_end_scroll(false);
  ui_end_panel();
}
