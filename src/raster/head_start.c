#include "raster/head_start.h"

#include "base/cancel.h"
#include "os/os.h"

struct HeadStart {
  Estimator *estimator;
  const Stage *stage;
  GThread *thread;
  atomic_bool is_over;
};

// Any error comes again when the picture asks.
static void *estimate(void *data) {
  HeadStart *start = data;
  EstimateRequest request = estimate_request_for(start->stage);
  Error later;
  cancel_heed(&start->is_over);
  return (void *)estimator_run(start->estimator, start->stage, &request, &later);
}

// Embree starts first, since it loads libraries too, and would wait for the driver's.
HeadStart *head_start_begin(Estimator *estimator, const Stage *stage) {
  Error later;
  if (!stage || stage->settings->view != VIEW_COLOR || !stage_needs_estimates(stage) ||
      !estimator_build_bvh(estimator, stage, &later))
    return NULL;
  HeadStart *start = g_new0(HeadStart, 1);
  start->estimator = estimator;
  start->stage = stage;
  start->thread = os_thread_new("head start", estimate, start);
  return start;
}

int head_start_end(HeadStart *start) {
  if (!start) return 0;
  start->is_over = true;
  const Estimates *estimates = g_thread_join(start->thread);
  g_free(start);
  return estimates ? estimates->shadows_cast : 0;
}
