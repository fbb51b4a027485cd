#include "trace/trace.h"

static bool begin(Backend *self, const Stage *stage, Wanted wanted, Error *error) {
  return fail(error, "the path tracer is not built yet");
}

static void close_tracer(Backend *self) { g_free(self); }

Backend *trace_open(void) { return g_memdup2(&(Backend){.begin = begin, .close = close_tracer}, sizeof(Backend)); }

bool trace_has_view(View view) {
  return view_is_light(view) || view == VIEW_IRRADIANCE || view == VIEW_COVERAGE || view == VIEW_SHADOW ||
         view == VIEW_TERMS || view == VIEW_FALSE_COLOR;
}

bool trace_probe(Backend *tracer, const Stage *stage, int x, int y, TraceProbe *probe, Error *error) {
  return begin(tracer, stage, (Wanted){0}, error);
}
