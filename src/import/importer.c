#include "import/importer.h"

#include "base/file.h"
#include "base/path.h"
#include "base/suggest.h"
#include "image/codec.h"
#include "image/ies.h"
#include "image/panorama.h"
#include "image/patterns.h"
#include "import/material_file.h"
#include "import/model_file.h"

Image *import_image_file(const char *path, Sources *sources, Error *error) {
  sources_note(sources, path, SOURCE_ASSET);
  g_autofree char *absolute = g_canonicalize_filename(path, NULL);
  g_autofree char *key = g_strdup_printf("image %" G_GINT64_MODIFIER "x %s", file_stamp(path), absolute);
  Image *image = cache_find(key);
  if (image) return image;
  image = cache_add(key, path_has_extension(path, ".ies") ? ies_read(path, error) : image_load(path, error));
  if (image) image->source = g_steal_pointer(&absolute);
  return image;
}

static Image *generated_image(const char *const *names, int index, Error *error) {
  g_autofree char *key = g_strconcat("generated ", names[index], NULL);
  Image *image = cache_find(key);
  if (image) return image;
  image = cache_add(key, names == panorama_names ? panorama_make(index, error) : pattern_make(index, error));
  if (image) image->source = g_strdup(names[index]);
  return image;
}

static Image *import_image(Scene *scene, const char *name, const char *const *generated, const Origin *origin,
                           Error *error) {
  int index = choice_index(generated, name);
  if (index >= 0) return generated_image(generated, index, error);
  g_autofree char *path = path_beside(origin->file, name);
  if (path_extension(name)[0] || file_exists(path)) return import_image_file(path, scene->sources, error);
  fail(error, "'%s' is neither an image file nor a generated one", name);
  suggest_among(name, generated, error);
  return NULL;
}

const Importer file_importer = {import_image, import_material, import_model};
