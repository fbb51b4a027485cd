#include "check/check.h"

enum { LONGEST_SIDE = 400, TRUTH_SIDE = 20, TRUTH_PATHS = 128 };
#define NUDGE 5e-5

static Settings *small_settings(const Scene *scene, double longest_side) {
  Error unreachable;
  Settings *settings = settings_with(scene->settings, NULL, &unreachable);
  double shrink = lesser(1, longest_side / MAX(settings->size[0], settings->size[1]));
  for (int i = 0; i < 2; i++) settings->size[i] = MAX(1, (int)(settings->size[i] * shrink));
  settings->indirect |= settings->renderer == RENDERER_PATH;
  settings->renderer = RENDERER_RASTER;
  settings->view = VIEW_COLOR;
  settings->samples = 1;
  settings->wireframe = false;
  g_clear_pointer(&settings->compare, resource_unref);
  return settings;
}

static bool has_only_plain_ambient_light(Scene *scene) {
  Check check = {.scene = scene};
  layout_fill(&check.layout, scene);
  bool has = check_ambient_source(&check) && !scene->environment->exists;
  layout_clear(&check.layout);
  return has;
}

// Whether `indirect` is left at its default, and would take effect.
static bool may_advise_indirect(Scene *scene, const Stage *stage) {
  bool may = !stage->settings->indirect && !thing_has(&scene->settings->thing, SETTINGS_INDIRECT) &&
             !settings_fault(scene->settings);
  for (guint i = 0; i < stage->material_count; i++)
    may &= stage->materials[i].interpolation != INTERPOLATION_VERTEX;
  return may;
}

static PicturePlan *plan_truth(Scene *scene, Derived *derived, Error *error) {
  g_autoptr(Settings) settings = small_settings(scene, TRUTH_SIDE);
  settings->renderer = RENDERER_PATH;
  settings->paths = TRUTH_PATHS;
  settings->denoise = false;
  return picture_plan_new(&(RenderRequest){.scene = scene, .settings = settings, .wanted.linear = true}, derived,
                          error);
}

Survey *survey_new(Scene *scene, Derived *derived, Error *error) {
  g_autoptr(Survey) survey = g_new0(Survey, 1);
  g_autoptr(Settings) settings = small_settings(scene, LONGEST_SIDE);
  RenderRequest request = {.scene = scene, .settings = settings, .wanted.linear = true};
  if (!(survey->color_plan = picture_plan_new(&request, derived, error))) return NULL;
  if (may_advise_indirect(scene, survey->color_plan->stages[0]) &&
      !(survey->truth_plan = plan_truth(scene, derived, error)))
    return NULL;
  settings->view = VIEW_AMBIENT;
  if (has_only_plain_ambient_light(scene) && !(survey->ambient_plan = picture_plan_new(&request, derived, error)))
    return NULL;
  return g_steal_pointer(&survey);
}

static bool shows_objects(const Image *ids) {
  for (size_t i = 0; i < image_bytes(ids) / sizeof(float); i += 4)
    if (((const float *)ids->pixels)[i] > 0) return true;
  return false;
}

static Image *draw(Renderer *renderer, const PicturePlan *plan, Error *error) {
  g_autoptr(Picture) picture = renderer_draw_plan(renderer, plan, error);
  return picture ? resource_ref(picture->linear) : NULL;
}

bool survey_draw(Survey *survey, Renderer *renderer, Error *error) {
  const Stage *stage = survey->color_plan->stages[0];
  if (!(survey->ids = renderer_id_pass(renderer, stage, NUDGE, error))) return false;
  if (!shows_objects(survey->ids)) return true;
  return (survey->color = draw(renderer, survey->color_plan, error)) &&
         (!survey->ambient_plan || (survey->ambient = draw(renderer, survey->ambient_plan, error))) &&
         (!survey->truth_plan || (survey->truth = draw(renderer, survey->truth_plan, error))) &&
         (stage->object_count < 2 || (survey->nudged_ids = renderer_id_pass(renderer, stage, -NUDGE, error)));
}

void survey_free(Survey *survey) {
  if (!survey) return;
  void *parts[] = {survey->color_plan, survey->ambient_plan, survey->truth_plan, survey->truth,
                   survey->ids,        survey->color,        survey->ambient,    survey->nudged_ids};
  for (size_t i = 0; i < G_N_ELEMENTS(parts); i++) resource_unref(parts[i]);
  g_free(survey);
}
