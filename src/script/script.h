// One run of a Lua script, which builds a scene. It belongs to the thread that makes it.
#pragma once

#include "render/brdf.h"

// In the working folder. The window saves there, and a script that is not trusted cannot.
#define SCREENSHOT_FOLDER "screenshots"

// What a script can ask of whoever runs it.
typedef struct ScriptHost {
  void *user;
  Picture *(*render)(void *user, RenderRequest request, Error *error);
  Derived *(*derived)(void *user);  // for stages that go into such a request
  Document *(*probe)(void *user, Scene *scene, int x, int y, Error *error);
  bool (*brdf)(void *user, const Scene *scene, const Material *material, BrdfSample *samples, size_t count,
               Error *error);
  bool (*meter)(void *user, const Object *meter, MeterReading *reading, Error *error);
  bool (*key_down)(void *user, const char *key);
  void (*print)(void *user, const char *line, size_t length);
  bool (*set_param)(void *user, const Scene *scene, const char *name, const char *text);  // false if it is held
} ScriptHost;

typedef struct ScriptOptions {
  const char *out_folder;        // where it may write, and where relative paths that it writes land
  bool out_folder_was_named;     // by the user, so it may be a link
  const char *const *arguments;  // NULL-terminated, or NULL
  bool trusted;
  // One of a sweep's many runs. They share the lists that they read, and need not look at the declared axes again.
  bool is_cell;
  // A cell searches anew for an ml.files that took less than these microseconds, so that it sees every new file.
  gint64 quick_listing;
  // For a script that the timeout cannot stop. The program would else end, with the timeout's error.
  bool waits_if_stuck;
  bool stdout_is_taken;  // by JSON, so io.write goes to stderr
  double timeout;        // seconds of Lua without rendering
  int64_t seed;
  double fps;
  double start_time;  // where ml.render first steps to, unless it is given a time
  const char *state;  // what ml.state starts as, from script_save_state; NULL for an empty table
} ScriptOptions;

typedef struct Script Script;

// The scene, options and host must outlive it.
Script *script_new(Scene *scene, const ScriptOptions *options, const ScriptHost *host);
void script_free(Script *script);

// Runs the file; or, unless `text` is NULL, that as if the file held it.
bool script_run_text(Script *script, const char *path, const char *text, Error *error);
// Runs a file of the Lua library, which acts on the user's behalf.
bool script_run_shipped(Script *script, const char *name, Error *error);
// Calls ml.update once.
bool script_update(Script *script, double time, double step, Error *error);
// Calls it at 0, then at each multiple of 1/fps, and last at `time`. A later call goes on from there.
// It stops early after a call that moves a parameter; the scene's time says where.
bool script_step_to(Script *script, double time, Error *error);
// Makes the stages that the request's flow views need, if it has any. For each, ml.update runs at the other frame,
// and then at the scene's own time again.
bool script_stage_other_frames(Script *script, const RenderRequest *request, Derived *derived, OtherFrames *frames,
                               Error *error);
// The last multiple of 1/fps on the way there.
double script_last_frame(const ScriptOptions *options, double time);
bool script_press_key(Script *script, const char *key, bool *claimed, Error *error);
// The pixel is counted from the picture's top left. Buttons are LÖVE's: 1 is the left one, 2 the right.
bool script_press_mouse(Script *script, const double pixel[2], int button, bool *claimed, Error *error);
// ml.state as text, for ScriptOptions. The caller frees it. Fails if it holds anything but plain data.
char *script_save_state(Script *script, Error *error);
// The table that ml.measure returns.
Document *script_measure(Script *script, const Picture *picture, Error *error);
// Runs a line at a prompt, and prints what it returns.
bool script_evaluate(Script *script, const char *line, Error *error);
// Notes all that the script holds and its scene says. The note lasts until it is found to be true again.
void script_mark(Script *script);
// Whether all that is as it was at the mark, so that the script will go on as it would have from there. It may say
// no in vain.
bool script_is_at_mark(Script *script);
// Whether ml has a function of this name: "update", "keypressed", "mousepressed" or "measure".
bool script_defines(Script *script, const char *callback);
