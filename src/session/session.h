// A scene, the script that made it, and a renderer: what every job works with.
#pragma once

#include "script/script.h"
#include "session/options.h"
#include "session/subject.h"

// Whoever runs a session may set these; each may be NULL.
typedef struct SessionHooks {
  void *user;
  void (*print)(void *user, const char *line, size_t length);  // else to stdout, or to stderr under --json
  bool (*key_down)(void *user, const char *key);
  bool (*interrupts)(void *user, const Scene *scene);  // true ends a script that is rendering in a loop
  bool sliders_move_given;  // a parameter from the command line is only where its slider starts
} SessionHooks;

// A hook for runs whose print would only repeat itself.
void session_print_nothing(void *user, const char *line, size_t length);

typedef struct Session {
  Subject subject;
  SessionHooks hooks;
  ScriptOptions script_options;
  GPtrArray *named_paths;        // by the user, so that a script may read them; see readable.h
  const char *const *arguments;  // for a script; borrowed
  const Importer *importer;
  Scene *scene;  // the last that loaded, or NULL
  Script *script;
  Sources *sources;         // of that scene
  Sources *failed_sources;  // of a later load that failed, or NULL
  Pins *moved_params;       // by ml.set_param, and not yet acted on

  struct Lookaround *lookaround;  // NULL until a flow view needs it
  ScriptHost host;
  Renderer *renderer;
  const char *preview_arguments[3];
  GHashTable *warned;
  char *confined_for;
} Session;

// Finds the scene that the options name, if they name one, but does not load it.
Session *session_open(const Options *options, Error *error);
// Without a subject or options. It takes over the renderer.
Session *session_new(Renderer *renderer);
// Takes the seed, the frame rate, the timeout and the named paths for the loads that follow.
void session_take_options(Session *session, const Options *options);
void session_close(Session *session);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Session, session_close)

// Has the loads that follow run this subject, which it takes over.
void session_retarget(Session *session, Subject subject);
// Runs the script in a fresh state, and swaps the new scene in if that succeeds.
bool session_load(Session *session, const Pins *pins, Error *error);
// Steps ml.update to the time, and acts on ml.set_param.
bool session_step(Session *session, double time, Error *error);
// The same, and then checks that every pin was taken.
bool session_advance(Session *session, double time, Error *error);
// Runs the script again for as long as it moves parameters. With `updates`, each run gets one ml.update at the same
// time.
bool session_follow_moves(Session *session, bool updates, Error *error);
// With the scene's settings, but for `view` if that is not NULL.
Picture *session_render(Session *session, const char *view, bool wants_linear, bool wants_display, Error *error);
// Finishes the readings of a meter_plan_new, which the renderer's Meterings then have.
MeterPlan *session_read_meters(Session *session, Scene *scene, const Object *meter, Error *error);
// The roles of the files that have changed. moonlit's own shaders count as assets.
unsigned session_poll(Session *session);
