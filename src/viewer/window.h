// What the parts of the window's own thread share.
#pragma once

#include "viewer/engine.h"
#include "viewer/ui.h"

typedef enum Tab { TAB_SCENE, TAB_PROBE, TAB_PRESETS, TAB_CONSOLE, TAB_STATS, TAB_COUNT } Tab;
typedef enum Grab { GRAB_CAMERA, GRAB_LIGHT, GRAB_WIPE } Grab;

typedef struct Thumbnail {
  char *name;
  unsigned texture;
} Thumbnail;

typedef struct Window {
  GLFWwindow *handle;
  Engine *engine;
  Snapshot *snapshot;  // NULL until the engine's first
  unsigned picture_texture;
  uint64_t picture_serial;
  int frames_due;  // ImGui needs a few to settle after anything happens

  UiPoint size, view;  // of the window, and of its part left of the panel
  float scale, density;
  int sent_size[2];
  bool has_its_size;

  bool shows_panel, shows_help, flies, hides_findings, focuses_prompt;
  Tab tab, wanted_tab;  // TAB_COUNT for no wish
  unsigned gesture;
  Grab grab;
  char *grabbed_light;
  gint64 flown;

  // A control that is being changed shows its own value until the engine has caught up.
  char *pending_pin;
  double pending_numbers[4];
  unsigned pending_order;

  char *notice;
  gint64 notice_until;
  GString *console;
  char prompt[2048];
  GArray *thumbnails;  // of Thumbnail
  bool asked_for_thumbnails;
} Window;

static inline unsigned window_send(Window *window, Order order) { return engine_send(window->engine, order); }
// Starts a step of undo, and returns it for the order.
static inline unsigned window_new_gesture(Window *window) { return ++window->gesture; }
void window_notice(Window *window, const char *text);
void window_log(Window *window, const char *line);
// Fills the texture, or a new one for 0, and returns it.
unsigned texture_upload(unsigned texture, const Image *image);
void screen_clear(int width, int height);

void keys_on_key(GLFWwindow *handle, int key, int scancode, int action, int modifiers);
// Does what an unclaimed key is for.
void keys_act(Window *window, const char *key, int modifiers);
// Moves a flying camera while its keys are held, and says whether any are.
bool keys_fly(Window *window);
void keys_draw_help(Window *window);

void viewport_draw(Window *window);
void panel_draw(Window *window);
void controls_draw(Window *window, const Section *section);
void lobe_draw(const LobePlot *lobe);
