// orbit SCENE WIDTH HEIGHT [NAME=VALUE...]: swings the camera of the window's engine to and fro, as a mouse would.
// Prints the pictures a second without sketches, their share of the full width, and the milliseconds of CPU for
// each; then the milliseconds from the start to the first picture, and to the first of full size.
#include <stdlib.h>
#include <time.h>

#include "os/os.h"
#include "viewer/engine.h"

enum { MOVE_MICROSECONDS = 8000, MOVES = 400, MOVES_PER_SWING = 40 };

static void wake(void) {}

static bool has_drawn(Engine *engine, double resolution) {
  g_autoptr(Snapshot) now = engine_snapshot(engine);
  return now && (now->error || (now->pictures_drawn && now->resolution >= resolution));
}

static double wait_for_picture(Engine *engine, double resolution, gint64 start) {
  while (!has_drawn(engine, resolution)) g_usleep(MOVE_MICROSECONDS);
  return (double)(g_get_monotonic_time() - start) / 1000;
}

static bool orbit(Engine *engine) {
  g_autoptr(Snapshot) before = engine_snapshot(engine);
  gint64 start = g_get_monotonic_time();
  clock_t cpu_start = clock();
  double share = 0;
  for (int i = 0; i < MOVES; i++, g_usleep(MOVE_MICROSECONDS)) {
    engine_send(engine, (Order){ORDER_ORBIT, .x = i / MOVES_PER_SWING % 2 ? -0.1 : 0.1});
    g_autoptr(Snapshot) now = engine_snapshot(engine);
    if (i >= MOVES / 2) share += 2 * now->resolution / MOVES;  // by then it has found its pace
  }
  g_autoptr(Snapshot) after = engine_snapshot(engine);
  double pictures = (double)(after->pictures_drawn - before->pictures_drawn);
  printf("%.1f %.2f %.2f ", pictures * G_USEC_PER_SEC / (double)(g_get_monotonic_time() - start), share,
         1000.0 * (double)(clock() - cpu_start) / CLOCKS_PER_SEC / pictures);
  return !after->error;
}

int main(int count, char **words) {
  if (count < 4) return EXIT_FAILURE;
  os_keep_freed_memory(OS_KEEP_IMAGES);
  g_auto(Options) options = options_default();
  g_ptr_array_add(options.operands, words[1]);
  for (int i = 4; i < count; i++) {
    g_auto(GStrv) pin = g_strsplit(words[i], "=", 2);
    pins_set(options.pins, pin[0], pin[1]);
  }
  Error error;
  gint64 start = g_get_monotonic_time();
  Engine *engine = engine_start(&options, &(GpuHost){0}, wake, &error);
  if (!engine) {
    error_print(&error);
    return EXIT_FAILURE;
  }
  engine_send(engine, (Order){.kind = ORDER_PAUSE});
  engine_send(engine, (Order){ORDER_RESIZE, .x = strtod(words[2], NULL), .y = strtod(words[3], NULL)});
  double first = wait_for_picture(engine, 0, start), whole = wait_for_picture(engine, 1, start);
  bool orbited = orbit(engine);
  printf("%.0f %.0f\n", first, whole);
  return engine_stop(engine) && orbited ? EXIT_SUCCESS : EXIT_FAILURE;
}
