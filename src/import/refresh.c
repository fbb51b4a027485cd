// Live reload of what can change under a running script.
#include "import/importer.h"
#include "import/material_file.h"

static Image *reload_image(Image *image, Sources *sources, Error *error) {
  return image->source && g_path_is_absolute(image->source) ? import_image_file(image->source, sources, error)
                                                            : resource_ref(image);
}

static bool reload_maps_and_shader(Material *material, Sources *sources, Error *error) {
  for (MapRole role = 0; role < MAP_ROLE_COUNT; role++) {
    Map *old = material->maps[role];
    if (!old) continue;
    g_autoptr(Image) image = reload_image(old->file, sources, error);
    if (!image) return false;
    material->maps[role] = map_with_image(old, image);
    resource_unref(old);
  }
  if (!material->shader) return true;
  Shader *shader = shader_load(material->shader->path, sources, error);
  if (!shader) return false;
  resource_unref(material->shader);
  material->shader = shader;
  return shader_check_uniforms(shader, material->uniforms, error);
}

typedef struct Refresh {
  Material *material;
  Material *from_files;  // NULL if it has none
  Material *trial;       // what it will become
} Refresh;

static void refresh_clear(void *item) {
  resource_unref(((Refresh *)item)->from_files);
  resource_unref(((Refresh *)item)->trial);
}

static bool prepare(Refresh *refresh, Scene *scene, Error *error) {
  const Material *material = refresh->material;
  refresh->trial = material_copy(material, NULL);
  if (material->reference) {
    refresh->from_files = material_load(scene, material->reference, material->referrer, error);
    if (!refresh->from_files) return false;
    material_rebase(refresh->trial, refresh->from_files);
  }
  return reload_maps_and_shader(refresh->trial, scene->sources, error);
}

static void commit(const Refresh *refresh) {
  FieldMask maps = FIELD_BIT(MATERIAL_MAPS + MAP_ROLE_COUNT) - FIELD_BIT(MATERIAL_MAPS);
  if (refresh->from_files) material_rebase(refresh->material, refresh->from_files);
  scene_index_thing(refresh->material->thing.owner, &refresh->material->thing);
  thing_copy_fields(&refresh->material->thing, &refresh->trial->thing, maps | FIELD_BIT(MATERIAL_SHADER));
}

bool import_refresh(Scene *scene, Error *error) {
  g_autoptr(GArray) refreshes = g_array_new(false, false, sizeof(Refresh));
  g_array_set_clear_func(refreshes, refresh_clear);
  EACH (Material, material, scene->materials) {
    Refresh refresh = {.material = material};
    bool prepared = prepare(&refresh, scene, error);
    g_array_append_val(refreshes, refresh);
    if (!prepared) return error_at(error, material->thing.file, material->thing.line);
  }
  Environment *environment = scene->environment;
  if (environment->map) {
    Image *map = reload_image(environment->map, scene->sources, error);
    if (!map) return error_at(error, environment->thing.file, environment->thing.line);
    resource_unref(environment->map);
    environment->map = map;
  }
  for (guint i = 0; i < refreshes->len; i++) commit(&g_array_index(refreshes, Refresh, i));
  return true;
}
