// The preset browser's pictures, drawn one at a time between frames.
#include "base/value_text.h"
#include "import/importer.h"
#include "import/presets.h"
#include "viewer/engine_state.h"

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

bool engine_next_thumbnail(Engine *engine) {
  if (!engine->thumbnail_names || !engine->thumbnail_names[engine->thumbnails_done]) return false;
  const char *name = engine->thumbnail_names[engine->thumbnails_done++];
  Error error;
  if (!engine->thumbnail_scene) engine->thumbnail_scene = thumbnail_scene(&error);
  const Scene *scene = engine->thumbnail_scene;
  g_autofree char *path = preset_path(name);
  Value reference = value_string(path);
  bool dressed = scene && scene_set(scene->objects.head->data, &object_types[0].fields[OBJECT_MATERIAL], &reference,
                                    &(Origin){0}, &error);
  g_autoptr(Picture) picture =
      dressed
          ? renderer_draw(engine->session->renderer, &(RenderRequest){scene, scene->settings, false, true}, &error)
          : NULL;
  if (picture) engine_reply(engine, (Reply){REPLY_THUMBNAIL, name, picture->display});
  if (!picture) engine_notice_error(engine, &error);
  return true;
}
