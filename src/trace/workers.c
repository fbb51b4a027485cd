#include "trace/workers.h"

#include <glib.h>
#include <stdbool.h>
#ifdef __SSE2__
#include <xmmintrin.h>
#endif

struct Workers {
  GThreadPool *pool;  // NULL on one core
  GAsyncQueue *finished;
  int helpers;
  void (*work)(void *job);
};

// Numbers too small for a normal float become 0, as Embree asks: they would take many times as long.
void workers_run_here(void (*work)(void *job), void *job) {
#ifdef __SSE2__
  enum { FLUSH_TO_ZERO = 0x8000, DENORMALS_ARE_ZERO = 0x40 };
  unsigned mode = _mm_getcsr();
  _mm_setcsr(mode | FLUSH_TO_ZERO | DENORMALS_ARE_ZERO);
  work(job);
  _mm_setcsr(mode);
#else
  work(job);
#endif
}

static void help(void *job, void *user) {
  Workers *workers = user;
  workers_run_here(workers->work, job);
  g_async_queue_push(workers->finished, job);
}

Workers *workers_new(int count) {
  Workers *workers = g_new0(Workers, 1);
  workers->helpers = count - 1;
  workers->finished = g_async_queue_new();
  if (workers->helpers) workers->pool = g_thread_pool_new(help, workers, workers->helpers, true, NULL);
  return workers;
}

void workers_free(Workers *workers) {
  if (workers->pool) g_thread_pool_free(workers->pool, false, true);
  g_async_queue_unref(workers->finished);
  g_free(workers);
}

void workers_run(Workers *workers, void (*work)(void *job), void *job) {
  workers->work = work;
  for (int i = 0; i < workers->helpers; i++) g_thread_pool_push(workers->pool, job, NULL);
  workers_run_here(work, job);
  for (int i = 0; i < workers->helpers; i++) g_async_queue_pop(workers->finished);
}
