#include "raster/head_start.h"

#include "base/cancel.h"
#include "base/parallel.h"
#include "os/os.h"
#include "raster/forward.h"

typedef struct HeadStart {
  Estimator *estimator;
  const Stage *stage;
  EstimateRequest request;
  Linker *linker;  // that goes first; may be NULL
  atomic_bool is_over;
  GThread *thread;
} HeadStart;

static void *estimate(void *data) {
  const HeadStart *start = data;
  Error later;
  cancel_heed(&start->is_over);
  if (start->linker) linker_wait(start->linker);
  return (void *)estimator_run(start->estimator, start->stage, &start->request, &later);
}

static void begin(HeadStart *start) {
  parallel_reserve_cores(1);
  start->thread = os_thread_new("head start", estimate, start);
}

static void end(HeadStart *start, Device *device) {
  start->is_over = true;
  const Estimates *estimates = g_thread_join(start->thread);
  parallel_reserve_cores(-1);
  if (estimates) device->stats.shadows_cast += estimates->shadows_cast;
}

// Embree starts first, since it loads libraries too, and would wait for the driver's.
bool head_start_open_device(Estimator *estimator, const Stage *first, Device *device, int number,
                            const GpuHost *host, Error *error) {
  Error later;
  if (!first || first->settings->view != VIEW_COLOR || !stage_needs_estimates(first) ||
      !estimator_build_bvh(estimator, first, &later))
    return device_open(device, number, host, error);
  HeadStart start = {estimator, first, estimate_request_for(first)};
  begin(&start);
  bool is_open = device_open(device, number, host, error);
  end(&start, device);
  return is_open;
}

// The first program shows whether the driver has them in its cache. If not, compiling takes longer than the rays
// do, so where cores are few, those wait for the linker.
void head_start_compile(Estimator *estimator, const Frame *frame, const Aim *aim) {
  Device *device = frame->painter.device;
  HeadStart start = {estimator, frame->painter.stage, frame_estimate_request(frame, aim)};
  EstimateKinds kinds;
  Error later;
  if (!estimator_find_kinds(estimator, start.stage, &kinds, &later)) return;
  forward_warm_up(frame, aim, &kinds, 1);
  if (parallel_threads() <= 2) start.linker = device->programs->linker;
  begin(&start);
  forward_warm_up(frame, aim, &kinds, frame->batches.list->len);
  end(&start, device);
}
