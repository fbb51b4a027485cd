// What the parts of the engine share. All but its first members belong to its own thread.
#pragma once

#include "session/session.h"
#include "viewer/engine.h"

struct Engine {
  GAsyncQueue *orders, *replies;
  void (*wake)(void);
  GThread *thread;
  GMutex lock;  // for the members from here to `stopped`
  GCond changed;
  Snapshot *snapshot;
  char *unsaved;      // the edits as a command, or NULL
  gint64 busy_since;  // 0 while it waits
  bool started, stopping, stopped;
  unsigned orders_sent;

  const Options *options;
  Session *session;
  Error start_failure;
  char *scene_word;  // SCENE, as a command line would have it
  unsigned orders_done;
  GHashTable *held_keys;

  // Pins, in the order in which they apply.
  Pins *given;             // on the command line
  Pins *edits;             // in the panel, and by ml.set_param
  Pins *camera;            // where the user has moved it
  GPtrArray *undo, *redo;  // of Pins
  unsigned gesture;
  GHashTable *baselines;     // from a material's file to its Document when the editing began
  GHashTable *script_lines;  // from a script's path to a GPtrArray of its lines, as the scene was made from them
  GHashTable *unedited;      // from a setting that a key has changed in this run to the text of its own value

  double time;
  gint64 clock;         // when the time last moved
  bool paused, halted;  // halted: ml.update failed, and waits for a reload
  bool needs_load, needs_picture, has_news;
  unsigned changed_roles;  // of files that were saved while a script ran

  uint64_t drawn_fingerprint;

  int view_size[2], wanted_size[2];
  double pixel_scale;
  bool drafts, is_draft;            // whether smaller pictures are allowed; whether this is one
  double resolution, full_seconds;  // the picture's share of the view's size; what a whole one would take
  gint64 drawn;
  gint64 touched, settled;  // when the user last changed something; when that was last followed up
  Image *picture;
  RenderStats stats;
  double lua_seconds;
  long pictures_drawn;

  Error load_error, draw_error;  // an empty message is none
  char *selection, *findings, *probe;
  bool has_probe;
  double probe_place[2];
  LobePlot lobe;
  bool lobe_is_stale;
  GStrv thumbnail_names;
  guint thumbnails_done;
  Scene *thumbnail_scene;
};

static inline Scene *engine_scene(const Engine *engine) { return engine->session->scene; }
void engine_reply(Engine *engine, Reply reply);  // copies its parts
void engine_notice(Engine *engine, const char *format, ...) G_GNUC_PRINTF(2, 3);
void engine_notice_error(Engine *engine, const Error *error);
// Marks a change by the user, which needs a new picture.
void engine_touch(Engine *engine);
// Loads now, if a load is due.
void engine_load(Engine *engine);
void engine_update(Engine *engine, double step);
void engine_halt(Engine *engine, const Error *error);
void engine_obey(Engine *engine, const Order *order);
Snapshot *snapshot_take(const Engine *engine);
// What is selected, and the material that the panel shows for it; each may be NULL.
Thing *engine_selected(const Engine *engine);
Material *engine_selected_material(const Engine *engine);

// Pictures.
void engine_draw(Engine *engine);
// The settings at a share of the view's size.
Settings *engine_settings(const Engine *engine, double resolution);
// Replaces a draft with the whole picture, once nothing has moved for a moment.
void engine_refine(Engine *engine);
// Once the user has paused: the findings, the probe and the lobe.
void engine_settle(Engine *engine);
void engine_plot_lobe(Engine *engine);
void engine_screenshot(Engine *engine);
// False when all are done.
bool engine_next_thumbnail(Engine *engine);

// Edits.
Pins *edits_all_pins(const Engine *engine);
// Makes a pin hold in the running scene, and remembers it in `kept`. False, after a notice, if the value is
// refused.
bool edits_pin(Engine *engine, Pins *kept, const char *name, const char *text);
bool edits_pin_value(Engine *engine, Pins *kept, const char *thing, const char *field, const Value *value);
void edits_begin_gesture(Engine *engine, unsigned gesture);
void edits_set(Engine *engine, const char *name, const char *text, unsigned gesture);
void edits_revert(Engine *engine, const char *name);
// From one of the two stacks to the other.
void edits_step(Engine *engine, GPtrArray *from, GPtrArray *to);
// Its name if no other thing has that, else its address. The caller frees it.
char *edits_name_for(const Scene *scene, const Thing *thing);
bool edits_touch_thing(const Engine *engine, const Thing *thing);
// Before a run, notes what the numbered things are. After it, readdresses their edits, and says whether any moved.
GArray *edits_mark(const Engine *engine);
bool edits_follow(Engine *engine, const GArray *marks);
void edits_save_material(Engine *engine, bool as_local_copy);
// The caller frees these.
char *edits_as_lua(const Engine *engine);
char *edits_as_command(const Engine *engine);

void camera_obey(Engine *engine, const Order *order);
void camera_drag_light(Engine *engine, const Order *order);
