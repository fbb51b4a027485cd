// Embree 3 or 4, whichever the build found.
#pragma once

#if EMBREE_MAJOR >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext QueryContext;
#define SCENE_FLAG_QUERY_FILTER RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext QueryContext;
#define SCENE_FLAG_QUERY_FILTER RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
#endif

// In both, `filter` may be NULL. It is handed `context`, which these fill.
#if EMBREE_MAJOR >= 4
#define QUERY_ARGUMENTS(Type, initialize) \
  struct Type arguments;                  \
  initialize(&arguments);                 \
  rtcInitRayQueryContext(context);        \
  arguments.context = context;            \
  arguments.filter = filter;              \
  if (filter) arguments.flags |= RTC_RAY_QUERY_FLAG_INVOKE_ARGUMENT_FILTER

static inline void embree_intersect(RTCScene scene, QueryContext *context, RTCFilterFunctionN filter,
                                    struct RTCRayHit *ray) {
  QUERY_ARGUMENTS(RTCIntersectArguments, rtcInitIntersectArguments);
  rtcIntersect1(scene, ray, &arguments);
}

static inline void embree_occlude(RTCScene scene, QueryContext *context, RTCFilterFunctionN filter,
                                  struct RTCRay *ray) {
  QUERY_ARGUMENTS(RTCOccludedArguments, rtcInitOccludedArguments);
  rtcOccluded1(scene, ray, &arguments);
}
#else
static inline void embree_intersect(RTCScene scene, QueryContext *context, RTCFilterFunctionN filter,
                                    struct RTCRayHit *ray) {
  rtcInitIntersectContext(context);
  context->filter = filter;
  rtcIntersect1(scene, context, ray);
}

static inline void embree_occlude(RTCScene scene, QueryContext *context, RTCFilterFunctionN filter,
                                  struct RTCRay *ray) {
  rtcInitIntersectContext(context);
  context->filter = filter;
  rtcOccluded1(scene, context, ray);
}
#endif
