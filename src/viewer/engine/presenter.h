// The window's picture. It is drawn small while things move, whole once they rest, and then refined in slices of
// time, so that orders never wait long.
#pragma once

#include "viewer/engine/sight.h"

typedef enum Quality {
  QUALITY_STALE,     // the scene has changed
  QUALITY_DRAFT,     // smaller, or with fewer samples
  QUALITY_WHOLE,     // as `moonlit render` would draw it, but it can get better
  QUALITY_REFINING,  // a render is under way
  QUALITY_FINAL,
} Quality;

typedef struct Presenter {
  Image *picture;  // the last good one, or NULL
  Error error;     // of the last render; an empty message is none
  Quality quality;
  RenderStats stats;
  RenderProgress progress;  // of the render that is under way, or that made a final picture
  bool traces;              // the path tracer has a part in it
  long seed, pictures_drawn;
  uint64_t fingerprint;  // of the scene that was drawn

  bool allows_drafts;
  double resolution;       // the picture's share of its whole width
  double full_seconds[2];  // what a whole picture would take: rasterised, and with one path a pixel
  gint64 touched;          // when the user last changed something
  gint64 drawn, read;      // when a changed scene was last drawn; when a refining picture was last shown
} Presenter;

void presenter_clear(Presenter *presenter);
// Call when the renderer draws another picture, which ends the one under way. The path tracer keeps its paths.
void presenter_interrupt(Presenter *presenter);
// Only the aids have changed, so a traced picture goes on without a draft.
void presenter_follow_aids(Presenter *presenter);
// Whether presenter_work would do something now. Refining has to wait while other pictures are due.
bool presenter_has_work(const Presenter *presenter, bool may_refine);
// Takes the picture one step further. Returns whether there is news of it.
bool presenter_work(Presenter *presenter, Renderer *renderer, const Sight *sight);
// "48 paths", or NULL for a picture that does not refine. The caller frees it.
char *presenter_describe_progress(const Presenter *presenter);
// Saves the picture as out/STEM-0001.png or the like, and returns that path for the caller to free.
char *presenter_screenshot(const Presenter *presenter, Renderer *renderer, const Sight *sight, const char *stem,
                           Error *error);
