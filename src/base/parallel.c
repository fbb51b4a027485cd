#include "base/parallel.h"

#include <glib.h>
#include <stdbool.h>

typedef struct Loop {
  void (*work)(void *user, int first, int end);
  void *user;
  int count, step, next;
} Loop;

static void take_ranges(void *item, void *unused) {
  Loop *loop = item;
  for (int first = 0; (first = g_atomic_int_add(&loop->next, loop->step)) < loop->count;)
    loop->work(loop->user, first, MIN(first + loop->step, loop->count));
}

void parallel_ranges(int count, int least, void (*work)(void *user, int first, int end), void *user) {
  Loop loop = {.work = work, .user = user, .count = count, .step = MAX(least, 1)};
  int helpers = MIN((int)g_get_num_processors(), (count + loop.step - 1) / loop.step) - 1;
  GThreadPool *pool = helpers > 0 ? g_thread_pool_new(take_ranges, NULL, helpers, false, NULL) : NULL;
  for (int i = 0; i < helpers; i++) g_thread_pool_push(pool, &loop, NULL);
  take_ranges(&loop, NULL);
  if (pool) g_thread_pool_free(pool, false, true);
}
