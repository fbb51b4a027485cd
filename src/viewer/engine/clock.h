// The scene's time, and the calls of ml.update that move it.
#pragma once

#include "session/session.h"

typedef struct Clock {
  double time;
  gint64 ticked;  // when the time last moved
  bool paused;
  double lua_seconds;  // what the last ml.update took
} Clock;

// Whether the picture can change with the time alone, whatever the things' fields do.
bool scene_shows_time(const Scene *scene);
// How far the time is due to move: 0 if it is paused, if nothing would change, or if the last step was just now.
double clock_due_step(Clock *clock, const Session *session);
// Moves the time, and calls ml.update.
bool clock_move_to(Clock *clock, Session *session, double time, Error *error);
