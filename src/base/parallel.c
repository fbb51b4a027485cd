#include "base/parallel.h"

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

#include "os/os.h"

// A picture is made by many short loops in a row, and waking a thread takes longer than some of them.
enum { SPIN_MICROSECONDS = 100 };

typedef struct Loop {
  void (*work)(void *user, int first, int end);
  void *user;
  int count, step;
  atomic_int next, seats;  // the helpers that may still join
} Loop;

// The helpers live as long as the process.
static struct {
  atomic_bool is_taken;
  _Atomic(Loop *) loop;
  atomic_uint loops_begun;
  atomic_int busy_helpers, threads, reserved;
  int helpers;
  GMutex mutex;
  GCond changed;
} pool;

int parallel_threads(void) {
  if (!pool.threads) pool.threads = os_core_count();
  return pool.threads;
}

void parallel_use_threads(int count) { pool.threads = count; }

void parallel_reserve_cores(int change) { pool.reserved += change; }

static void take_ranges(Loop *loop) {
#ifdef __SSE2__
  enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
  unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
#endif
  for (int first = 0; (first = atomic_fetch_add(&loop->next, loop->step)) < loop->count;)
    loop->work(loop->user, first, MIN(first + loop->step, loop->count));
#ifdef __SSE2__
  _mm_setcsr(mode);
#endif
}

static void announce_change(void) {
  g_mutex_lock(&pool.mutex);
  g_cond_broadcast(&pool.changed);
  g_mutex_unlock(&pool.mutex);
}

static void wait_until(bool (*holds)(unsigned value), unsigned value) {
  for (gint64 end = g_get_monotonic_time() + SPIN_MICROSECONDS; g_get_monotonic_time() < end;)
    if (holds(value)) return;
  g_mutex_lock(&pool.mutex);
  while (!holds(value)) g_cond_wait(&pool.changed, &pool.mutex);
  g_mutex_unlock(&pool.mutex);
}

static bool has_new_loop(unsigned seen) { return pool.loops_begun != seen; }
static bool helpers_are_idle(unsigned unused) { return pool.busy_helpers == 0; }

// A helper counts as busy before it looks at the loop, so the loop outlasts its look.
static void *help(void *unused) {
  for (unsigned seen = 0;;) {
    wait_until(has_new_loop, seen);
    seen = pool.loops_begun;
    pool.busy_helpers++;
    Loop *loop = pool.loop;
    if (loop && loop->seats-- > 0) take_ranges(loop);
    if (--pool.busy_helpers == 0) announce_change();
  }
  return NULL;
}

void parallel_ranges(int count, int min, void (*work)(void *user, int first, int end), void *user) {
  Loop loop = {.work = work, .user = user, .count = count, .step = MAX(min, 1)};
  int helpers = MIN(parallel_threads() - pool.reserved, (count + loop.step - 1) / loop.step) - 1;
  if (helpers <= 0 || atomic_exchange(&pool.is_taken, true)) return take_ranges(&loop);
  for (; pool.helpers < helpers; pool.helpers++) g_thread_unref(os_thread_new("helper", help, NULL));
  loop.seats = helpers;
  pool.loop = &loop;
  pool.loops_begun++;
  announce_change();
  take_ranges(&loop);
  pool.loop = NULL;
  wait_until(helpers_are_idle, 0);
  pool.is_taken = false;
}
