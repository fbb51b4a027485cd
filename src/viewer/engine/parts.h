// The engine is these parts, each of which owns its state. Only its loop, its orders and its snapshot see them all.
#pragma once

#include "viewer/engine/clock.h"
#include "viewer/engine/inspector.h"
#include "viewer/engine/lessons.h"
#include "viewer/engine/presenter.h"
#include "viewer/engine/thumbnails.h"

// The script and its files.
typedef struct Loader {
  bool is_due;             // the script has to run again
  bool is_halted;          // a callback failed, so none is called until then
  unsigned changed_roles;  // of files that were saved while a script ran
  Error error;             // an empty message is none
  char *state;             // ml.state, on its way to the next run
  char *scene_word;        // SCENE, as a command line would have it
} Loader;

// All but the first two belong to the engine's own thread.
struct Engine {
  Mailbox *mailbox;
  GThread *thread;

  const Options *options;
  Session *session;
  Loader loader;
  Clock clock;
  Edits *edits;
  Aids aids;
  Presenter presenter;
  Inspector inspector;
  Thumbnails thumbnails;
  Course course;
  GHashTable *held_keys;
  unsigned orders_done;
  bool has_news;  // for a snapshot
};

// Marks a change by the user, which needs a new picture.
void engine_touch(Engine *engine);
// Runs the script now, if that is due.
void engine_load(Engine *engine);
// After a callback has failed.
void engine_halt(Engine *engine, const Error *error);
void engine_obey(Engine *engine, const Order *order);
Snapshot *snapshot_take(const Engine *engine);
// The unsaved edits as text to read, for the caller to free; NULL if there are none.
char *engine_describe_unsaved(const Engine *engine);
