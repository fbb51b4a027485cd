// A bar with the time left, drawn only when stderr is a terminal, and a clean stop on Ctrl-C.
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct Progress {
  const char *noun;
  long total, done;
  gint64 started, drawn;
  bool shown;
} Progress;

// From here on, a first Ctrl-C, SIGTERM or SIGHUP only sets progress_interrupted. A second ends the program.
void catch_interrupts(void);
// Also does that.
Progress progress_begin(const char *noun, long total);
void progress_step(Progress *progress);
// For work that goes on between whole steps.
void progress_reach(Progress *progress, double done);
// Wipes the bar, for a message or at the end.
void progress_erase(Progress *progress);
bool progress_interrupted(void);
