#include "session/progress.h"

#include <signal.h>
#include <stdio.h>
#include <unistd.h>

enum { BAR_WIDTH = 30, REDRAW_MICROSECONDS = 100000 };

static volatile sig_atomic_t interrupted;

static void on_interrupt(int signal) {
  static const char message[] = "\nStopping after the work in hand; Ctrl-C again stops at once.\n";
  interrupted = true;
  if (isatty(STDERR_FILENO) && write(STDERR_FILENO, message, sizeof message - 1) < 0) return;
}

void catch_interrupts(void) {
  struct sigaction action = {.sa_handler = on_interrupt, .sa_flags = (int)(SA_RESETHAND | SA_RESTART)};
  sigaction(SIGINT, &action, NULL);
  sigaction(SIGTERM, &action, NULL);
  struct sigaction hangup;  // nohup has it ignored, and so it must stay
  if (sigaction(SIGHUP, NULL, &hangup) == 0 && hangup.sa_handler != SIG_IGN) sigaction(SIGHUP, &action, NULL);
}

Progress progress_begin(const char *noun, long total) {
  catch_interrupts();
  return (Progress){
      .noun = noun, .total = total, .started = g_get_monotonic_time(), .shown = isatty(STDERR_FILENO)};
}

void progress_step(Progress *progress) { progress_reach(progress, (double)progress->done + 1); }

void progress_reach(Progress *progress, double done) {
  gint64 now = g_get_monotonic_time();
  progress->done = (long)done;
  if (!progress->shown || now - progress->drawn < REDRAW_MICROSECONDS) return;
  progress->drawn = now;
  long left = (long)((double)(now - progress->started) / G_USEC_PER_SEC * ((double)progress->total - done) /
                         MAX(done, 1e-6) +
                     0.5);
  g_autoptr(GString) bar = g_string_new("");
  for (long i = 0; i < BAR_WIDTH; i++)
    g_string_append_c(bar, i < BAR_WIDTH * progress->done / progress->total ? '#' : '.');
  fprintf(stderr, "\r[%s] %ld/%ld %s, %ld:%02ld:%02ld left\033[K", bar->str, progress->done, progress->total,
          progress->noun, left / 3600, left / 60 % 60, left % 60);
}

void progress_erase(Progress *progress) {
  if (progress->drawn) fputs("\r\033[K", stderr);
  progress->drawn = 0;
}

bool progress_interrupted(void) { return interrupted; }
