// The small renders that some checks look at. Drawing them needs no scene, so it may be done on another thread.
#pragma once

#include "render/renderer.h"

typedef struct Survey {
  PicturePlan *color_plan, *ambient_plan;  // the second is NULL where no check looks at the ambient term
  PicturePlan *truth_plan;                 // tiny, and path-traced; NULL where the script has decided on `indirect`
  Image *ids;                              // see raster_id_pass
  // These are NULL if no object is in view.
  Image *color, *ambient, *truth;
  Image *nudged_ids;  // with the opposite nudge; NULL for a lone object
} Survey;

Survey *survey_new(Scene *scene, Derived *derived, Error *error);
bool survey_draw(Survey *survey, Renderer *renderer, Error *error);
void survey_free(Survey *survey);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Survey, survey_free)
