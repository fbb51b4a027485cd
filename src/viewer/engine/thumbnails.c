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

void thumbnails_begin(Thumbnails *thumbnails) {
  if (thumbnails->names) return;
  thumbnails->names = preset_names(false);
  thumbnails->classic_names = preset_names(true);
}

static Picture *draw_preset(const Scene *scene, Renderer *renderer, const char *name, bool as_twin, Error *error) {
  g_auto(Arena) arena = {0};
  g_autofree char *path = preset_path(name);
  Value material = value_table();
  value_put(&arena, &material, "extends", value_string(path));
  if (as_twin) value_put(&arena, &material, "shading", value_string("pbr"));
  if (!scene_set(scene->objects.head->data, &object_types[0].fields[OBJECT_MATERIAL], &material, &(Origin){0},
                 error))
    return NULL;
  return renderer_draw(renderer,
                       &(RenderRequest){.scene = scene, .settings = scene->settings, .wants_display = true}, error);
}

bool thumbnails_draw_next(Thumbnails *thumbnails, Renderer *renderer, Mailbox *mailbox) {
  if (!thumbnails_are_due(thumbnails)) return false;
  const char *name = thumbnails->names[thumbnails->done++];
  bool has_twin = g_strv_contains((const char *const *)thumbnails->classic_names, name);
  Error error;
  if (!thumbnails->scene) thumbnails->scene = thumbnail_scene(&error);
  g_autoptr(Picture) picture =
      thumbnails->scene ? draw_preset(thumbnails->scene, renderer, name, false, &error) : NULL;
  g_autoptr(Picture) twin =
      picture && has_twin ? draw_preset(thumbnails->scene, renderer, name, true, &error) : NULL;
  if (picture)
    mailbox_reply(
        mailbox,
        (Reply){
            .kind = REPLY_THUMBNAIL, .text = name, .image = picture->display, .twin = twin ? twin->display : NULL});
  if (!picture) mailbox_notice_error(mailbox, &error);
  return true;
}

void thumbnails_clear(Thumbnails *thumbnails) {
  g_strfreev(thumbnails->names);
  g_strfreev(thumbnails->classic_names);
  scene_free(thumbnails->scene);
}
