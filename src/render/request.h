// What a picture is asked to show.
#pragma once

#include "stage/renderer.h"

// The stages that the views `flow` and `flow_back` compare a picture with. Nothing moves towards one that is NULL.
enum { NEXT_FRAME, LAST_FRAME, OTHER_FRAME_COUNT };
typedef struct OtherFrames {
  Stage *of[OTHER_FRAME_COUNT];
} OtherFrames;

void other_frames_clear(OtherFrames *frames);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(OtherFrames, other_frames_clear)

// On either side of the wipe.
bool settings_show_flow(const Settings *settings);
// Whether a picture at `time` needs this frame; and if so, when that is. Nothing moves before the time 0.
bool other_frame_time(const Settings *settings, int which, double time, double fps, double *other_time);

typedef struct RenderRequest {
  Scene *scene;
  const Settings *settings;
  const Camera *camera;      // NULL for the scene's own
  OtherFrames other_frames;  // borrowed
  Wanted wanted;
  double caption_scale;  // for a picture whose pixels are not those that the script counts in; 0 means 1
  bool times_passes;     // for the RenderStats, which makes each pass wait for the GPU
  bool shows_meters;     // also without settings.markers
  int64_t seed;          // of the path tracer
} RenderRequest;

static inline const Camera *request_camera(const RenderRequest *request) {
  return request->camera ? request->camera : request->scene->camera;
}

// With other settings in place of its own.
static inline Stage *request_stage(const RenderRequest *request, const Settings *settings, Derived *derived,
                                   Error *error) {
  return stage_through(request_camera(request), request->scene, settings, request->seed, derived, error);
}
