#include "viewer/engine/thumbnails.h"

#include "base/value_text.h"
#include "import/importer.h"
#include "import/presets.h"

static Scene *thumbnail_scene(Error *error) {
  static const char *const pins[][2] = {{"settings.size", "128x128"},     {"settings.tonemap", "neutral"},
                                        {"settings.transparent", "true"}, {"camera.position", "0,1,7"},
                                        {"camera.fov", "17.5"},           {"environment.map", "studio"}};
  g_autoptr(GPtrArray) given = pins_new();
  for (size_t i = 0; i < G_N_ELEMENTS(pins); i++) pins_set(given, pins[i][0], pins[i][1]);
  g_autoptr(Scene) scene = scene_new(NULL, given, &file_importer, NULL, error);
  g_auto(Arena) arena = {0};
  Value ball = value_table(), key = value_from_option(&arena, "{ to_light: [-4, 5, 5], intensity: 1.2 }");
  bool made = scene && scene_add(scene, &object_types[OBJECT_SPHERE], &ball, &(Origin){0}, error) &&
              scene_add(scene, &light_types[LIGHT_DIRECTIONAL], &key, &(Origin){0}, error);
  return made ? g_steal_pointer(&scene) : NULL;
}

void thumbnails_ask(Thumbnails *thumbnails) {
  if (thumbnails->names) return;
  thumbnails->names = preset_names(false);
  thumbnails->classic_names = preset_names(true);
}

static PicturePlan *plan_preset(Scene *scene, Derived *derived, const char *name, bool as_twin, Error *error) {
  g_auto(Arena) arena = {0};
  g_autofree char *path = preset_path(name);
  Value material = value_table();
  value_put(&arena, &material, "extends", value_string(path));
  if (as_twin) value_put(&arena, &material, "shading", value_string("pbr"));
  if (!scene_set(scene->objects.head->data, &object_types[0].fields[OBJECT_MATERIAL], &material, &(Origin){0},
                 error))
    return NULL;
  return picture_plan_new(&(RenderRequest){.scene = scene, .settings = scene->settings, .wanted.display = true},
                          derived, error);
}

static bool draw_plans(void *data, Renderer *renderer, Error *error) {
  Thumbnails *thumbnails = data;
  for (int i = 0; i < 2 && thumbnails->plans[i]; i++)
    if (!(thumbnails->pictures[i] = renderer_draw_plan(renderer, thumbnails->plans[i], error))) return false;
  return true;
}

static void drop_job(Thumbnails *thumbnails) {
  for (int i = 0; i < 2; i++) {
    g_clear_pointer(&thumbnails->plans[i], resource_unref);
    g_clear_pointer(&thumbnails->pictures[i], resource_unref);
  }
}

bool thumbnails_begin(Thumbnails *thumbnails, Derived *derived, Mailbox *mailbox, RenderJob *job) {
  const char *name = thumbnails->names[thumbnails->done];
  bool has_twin = g_strv_contains((const char *const *)thumbnails->classic_names, name);
  JobOutcome failure = {0};
  if (!thumbnails->scene) thumbnails->scene = thumbnail_scene(&failure.error);
  bool planned = thumbnails->scene;
  for (int i = 0; planned && i <= has_twin; i++)
    planned = (thumbnails->plans[i] = plan_preset(thumbnails->scene, derived, name, i, &failure.error)) != NULL;
  if (!planned) thumbnails_finish(thumbnails, mailbox, &failure);
  *job = (RenderJob){.run = draw_plans, .data = thumbnails};
  return planned;
}

void thumbnails_finish(Thumbnails *thumbnails, Mailbox *mailbox, const JobOutcome *outcome) {
  Picture *const *pictures = thumbnails->pictures;
  if (outcome->succeeded) {
    mailbox_reply(mailbox, (Reply){.kind = REPLY_THUMBNAIL,
                                   .text = thumbnails->names[thumbnails->done++],
                                   .image = pictures[0]->display,
                                   .twin = pictures[1] ? pictures[1]->display : NULL});
  } else if (!outcome->was_cancelled) {
    mailbox_notice_error(mailbox, &outcome->error);
    thumbnails->done++;
  }
  drop_job(thumbnails);
}

void thumbnails_clear(Thumbnails *thumbnails) {
  drop_job(thumbnails);
  g_strfreev(thumbnails->names);
  g_strfreev(thumbnails->classic_names);
  scene_free(thumbnails->scene);
}
